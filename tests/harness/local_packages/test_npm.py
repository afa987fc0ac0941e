"""`crewspec local-packages` on a JavaScript app, with the real npm."""

import json

import pytest

LEAF = "@acme/leaf"


def add(app, **keys):
    manifest = json.loads((app / "package.json").read_text()) | keys
    (app / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")


def test_an_indirect_dependency_follows_each_rebuild_and_goes_back_to_its_locked_version(npm_app):
    app = npm_app
    app.run("npm", "install")
    before = app.files()
    app.tarball(app.published, LEAF, "1.5.0", "later")

    for mark in ("first", "second"):
        app.tarball(app.built, LEAF, "1.0.0", mark).replace(app.built / "any name #1.TGZ")
        assert f"{LEAF} 1.0.0: installed from .packs/" in app.local_packages(app.built)
        assert app.node_marks("middle") == ["middle", mark]
    assert len(list((app / ".packs").rglob("*.tgz"))) == 1

    app.local_packages("--off")
    assert app.node_marks("middle") == ["middle", "published"]
    assert app.files() == before


@pytest.mark.long
def test_the_app_installs_from_a_copy_of_its_folder(npm_app):
    app = npm_app
    app.tarball(app.published, "direct", "1.0.0", "published")
    add(app, dependencies={"middle": "^1.0.0", "direct": "^1.0.0"})
    app.tarball(app.built, "direct", "2.0.0", "direct", {LEAF: "^1.0.0"})
    app.tarball(app.built, LEAF, "2.0.0", "local")
    app.tarball(app.built, "unused", "1.0.0", "unused")
    assert "unused 1.0.0: not installed" in app.local_packages(app.built)

    app.move_to_an_image("package.json", "package-lock.json", ".packs")
    for command in ("npm ci --omit=dev", "rm -r node_modules package-lock.json && npm install"):
        app.run("sh", "-c", command)
        assert app.node_marks("middle") == ["middle", "local"]
        assert app.node_marks("direct") == ["direct", "local"]
        assert not (app / "node_modules/unused").exists()


@pytest.mark.long
def test_off_finds_a_build_that_only_node_modules_still_holds(npm_app):
    """As after `git restore . && git clean -fdx -e node_modules`."""
    app = npm_app
    app.run("npm", "install")
    before = app.files()
    app.tarball(app.built, LEAF, "1.0.0", "local")
    app.local_packages(app.built)
    app.run("rm", "-r", ".packs")
    for name, content in before.items():
        (app / name).write_bytes(content)

    app.local_packages("--off")
    assert app.node_marks("middle") == ["middle", "published"]
    assert app.files() == before


@pytest.mark.long
def test_a_direct_dependency_that_the_user_overrides_too(npm_app):
    app = npm_app
    add(app, devDependencies={LEAF: "1.0.0"}, overrides={"middle": {LEAF: "1.0.0"}, "x": "1"})
    text = (app / "package.json").read_text().replace("  ", "\t").replace("\n", "\r\n").strip()
    (app / "package.json").write_bytes(text.encode("utf-8-sig"))
    app.run("npm", "install")
    before = app.files()

    app.tarball(app.built, LEAF, "2.0.0-next.1", "local")
    app.local_packages(app.built)
    first = app.files()
    app.local_packages(app.built)
    assert app.node_marks(LEAF) + app.node_marks("middle") == ["local", "middle", "local"]
    assert app.files() == first

    app.local_packages("--off")
    assert app.node_marks(LEAF) == ["published"]
    assert app.files() == before


@pytest.mark.long
def test_off_keeps_a_dependency_added_meanwhile(npm_app):
    app = npm_app
    app.tarball(app.published, "other", "1.0.0", "other")
    app.tarball(app.built, LEAF, "1.0.0", "local")
    app.local_packages(app.built)
    app.run("npm", "install", "other")

    app.local_packages("--off")
    assert app.node_marks("middle") + app.node_marks("other") == ["middle", "published", "other"]
    assert json.loads((app / "package.json").read_text()) == {
        "name": "app",
        "dependencies": {"middle": "^1.0.0", "other": "^1.0.0"},
    }
    assert ".packs" not in (app / "package-lock.json").read_text()


@pytest.mark.long
@pytest.mark.parametrize("lock_file", ["true", "false"])
def test_a_second_run_replaces_the_first(npm_app, lock_file):
    app = npm_app
    app.env["npm_config_package_lock"] = lock_file
    leaf = app.tarball(app.built, LEAF, "1.0.0", "local")
    app.local_packages(app.built)
    leaf.unlink()
    app.tarball(app.built, "middle", "1.0.0", "local-middle", {LEAF: "^1.0.0"})
    app.local_packages(app.built)
    assert app.node_marks("middle") == ["local-middle", "published"]


@pytest.mark.long
def test_a_workspace_is_switched_at_its_root(npm_app):
    app = npm_app
    add(app, workspaces=["apps/*"])
    (app / "apps/web").mkdir(parents=True)
    member = {"name": "web", "dependencies": {LEAF: "^1.0.0"}}
    (app / "apps/web/package.json").write_text(json.dumps(member))
    app.tarball(app.built, LEAF, "2.0.0", "local")

    assert f"workspace in {app.folder}" in app.local_packages(app.built, cwd="apps/web", status=1)
    app.local_packages(app.built)
    app.move_to_an_image("package.json", "package-lock.json", ".packs", "apps")
    app.run("npm", "ci", "--omit=dev")
    assert app.node_marks(LEAF, cwd="apps/web") == ["local"]


def test_a_failed_install_puts_every_file_back(npm_app):
    app = npm_app
    app.run("npm", "install")
    before = app.files()
    app.tarball(app.built, LEAF, "1.0.0", "broken", {"nowhere": "1"})
    assert "`npm install` failed" in app.local_packages(app.built, status=1)
    assert app.files() == before
    assert app.node_marks("middle") == ["middle", "published"]


def test_an_off_that_cannot_install_removes_the_overrides_and_can_be_finished(npm_app):
    app = npm_app
    original = (app / "package.json").read_bytes()
    app.tarball(app.built, LEAF, "1.0.0", "local")
    app.local_packages(app.built)

    app.env["npm_config_offline"] = "true"
    assert "run --off again" in app.local_packages("--off", status=1)
    assert (app / "package.json").read_bytes() == original

    del app.env["npm_config_offline"]
    app.local_packages("--off")
    assert app.node_marks("middle") == ["middle", "published"]
    assert not (app / ".packs").exists()
