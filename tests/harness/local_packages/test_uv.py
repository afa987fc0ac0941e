"""`crewspec local-packages` on a Python app, with the real uv."""

import pytest


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_an_indirect_dependency_follows_each_rebuild_and_goes_back_to_its_locked_version(uv_app):
    app = uv_app
    app.run("git", "init", "-q")
    app.run("uv", "sync")
    before = app.files()
    app.wheel(app.published, "leaf", "1.5", "published later")

    for mark in ("first", "second"):
        app.wheel(app.built, "leaf", "1.0", mark)
        assert "leaf 1.0: installed from .packs/" in app.local_packages(app.built)
        assert app.python_mark("leaf") == mark
    assert len(list((app / ".packs").rglob("*.whl"))) == 1
    assert ".packs" not in app.run("git", "status", "--porcelain", "-uall")

    app.local_packages("--off")
    assert app.python_mark("leaf") == "published"
    assert app.files() == before


def test_the_app_installs_from_a_copy_of_its_folder(uv_app):
    app = uv_app
    app.wheel(app.built, "leaf", "2.0", "local")
    app.local_packages(app.built)
    app.move_to_an_image("pyproject.toml", "uv.lock", ".packs")
    app.run("uv", "sync", "--locked", "--no-install-project")
    assert app.python_mark("leaf") == "local"


def test_a_direct_dependency_that_the_user_pins_overrides_and_sources(uv_app):
    app = uv_app
    theirs = app.wheel(app / "vendor", "leaf", "1.0", "vendored")
    edit(app / "pyproject.toml", '"middle"]', '"middle", "Leaf==1.0"]')
    text = (app / "pyproject.toml").read_text() + (
        '\n[tool.uv]\noverride-dependencies = [\n\t"leaf==1.0", # mine\n]\n'
        f"[tool.uv.sources]\nLeaf   = {{ path = 'vendor/{theirs.name}' }} # also mine"
    )
    (app / "pyproject.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    app.run("uv", "sync")
    before = app.files()

    app.wheel(app.built, "leaf", "3.0.dev1", "local")
    app.local_packages(app.built)
    first = app.files()
    app.local_packages(app.built)
    assert app.python_mark("leaf") == "local"
    assert app.files() == first

    app.local_packages("--off")
    assert app.python_mark("leaf") == "vendored"
    assert app.files() == before


@pytest.mark.parametrize("asked_by", ["app", "middle"])
def test_the_extras_asked_of_a_local_build_are_installed(uv_app, asked_by):
    app = uv_app
    if asked_by == "app":
        edit(app / "pyproject.toml", '"middle"', '"leaf[fast]"')
    else:
        app.wheel(app.published, "middle", "1.1", "published", ["leaf[fast]"])
    app.wheel(app.built, "leaf", "2.0", "local", ["speedup; extra == 'fast'"], ["fast"])
    app.local_packages(app.built)
    assert app.python_mark("speedup") == "published"


def test_a_second_run_replaces_the_first_and_names_what_it_does_not_use(uv_app):
    app = uv_app
    leaf = app.wheel(app.built, "leaf", "1.0", "local")
    app.local_packages(app.built)
    leaf.unlink()
    app.wheel(app.built, "middle", "1.0", "local", ["leaf"])
    app.wheel(app.built, "Un_Wanted", "1.0", "local")
    (app.built / "middle-1.0.tar.gz").touch()

    said = app.local_packages(app.built)
    assert (app.python_mark("middle"), app.python_mark("leaf")) == ("local", "published")
    assert "un-wanted 1.0: not installed" in said
    assert "middle-1.0.tar.gz: not a kind of package" in said


def test_a_skipped_file_is_named_even_if_the_install_fails(uv_app):
    uv_app.wheel(uv_app.built, "leaf", "1.0", "local", ["absent"])
    (uv_app.built / "absent-1.0.tar.gz").touch()
    assert "absent-1.0.tar.gz: not a kind" in uv_app.local_packages(uv_app.built, status=1)


def test_off_keeps_later_edits_and_needs_no_packs_folder(uv_app):
    app = uv_app
    original = (app / "pyproject.toml").read_text()
    app.wheel(app.built, "leaf", "1.0", "local")
    app.local_packages(app.built)
    edit(app / "pyproject.toml", 'version = "1"', 'version = "2"')
    app.run("rm", "-r", ".packs")

    app.local_packages("--off")
    assert app.python_mark("leaf") == "published"
    assert (app / "pyproject.toml").read_text() == original.replace('"1"', '"2"')
    assert ".packs" not in (app / "uv.lock").read_text()


def test_off_uninstalls_local_builds_only(uv_app):
    app = uv_app
    app.run("uv", "sync")
    app.run("uv", "pip", "install", "--python", ".venv", "speedup")
    app.wheel(app.built, "middle", "1.0", "local", ["unpublished"])
    app.wheel(app.built, "unpublished", "1.0", "local")
    app.local_packages(app.built)
    assert app.python_mark("unpublished") == "local"

    app.local_packages("--off")
    installed = app.run("uv", "pip", "freeze", "--python", ".venv").split()
    assert installed == ["leaf==1.0", "middle==1.0", "speedup==1.0"]


def test_a_published_copy_that_stays_installed_is_reported(uv_app):
    app = uv_app
    app.run("uv", "sync")
    app.run("uv", "pip", "install", "--python", ".venv", "speedup")
    app.wheel(app.built, "speedup", "2.0", "local")
    assert "speedup 2.0: ANOTHER COPY" in app.local_packages(app.built, status=1)


@pytest.mark.parametrize("already_on", [False, True])
def test_a_failed_install_puts_every_file_back(uv_app, already_on):
    app = uv_app
    if already_on:
        app.wheel(app.built, "leaf", "1.0", "local")
        app.local_packages(app.built)
    before = app.files()
    app.wheel(app.built, "leaf", "1.0", "broken", ["nowhere"])
    said = app.local_packages(app.built, status=1)
    assert "`uv sync --inexact` failed" in said
    assert "are as they were" in said
    assert app.files() == before


def test_a_manifest_that_is_a_link_keeps_its_link_its_mode_and_an_odd_layout(uv_app):
    app = uv_app
    real = (app / "pyproject.toml").rename(app / "real.toml")
    (app / "pyproject.toml").symlink_to("real.toml")
    original = real.read_bytes() + b'\r\n[tool.uv]\noverride-dependencies = [\r\n "other"\n]'
    real.write_bytes(original)
    real.chmod(0o600)
    app.wheel(app.built, "leaf", "1.0", "local")
    for argument in (app.built, app.built, "--off"):
        app.local_packages(argument)
        assert (app / "pyproject.toml").is_symlink()
        assert real.stat().st_mode & 0o777 == 0o600
    assert real.read_bytes() == original
