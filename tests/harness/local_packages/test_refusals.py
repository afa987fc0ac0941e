"""Whatever is wrong is named before anything is written."""

import tarfile
import zipfile

import pytest


@pytest.fixture
def refused(app):
    """Run the command on an app of both kinds, and give its complaint."""
    (app / "pyproject.toml").write_text("[project]\n")
    (app / "package.json").write_text("{}")

    def run(argument=app.built, **options):
        before = app.files()
        said = app.local_packages(argument, status=1, **options)
        assert app.files() == before
        return said

    return run


def test_a_missing_or_empty_folder(app, refused):
    assert "nowhere does not exist" in refused("nowhere")
    assert "package.json is not a folder" in refused("package.json")
    assert f"{app.built} has no .whl or .tgz file." in refused()


def test_packs_itself_by_any_name(app, refused):
    app.wheel(app / ".packs", "leaf", "1", "local")
    (app / "link").symlink_to(".packs")
    assert ".packs holds this command's own copies" in refused(".packs")
    assert "link holds this command's own copies" in refused("link")


def test_a_packs_folder_of_the_users_own(app, refused):
    app.wheel(app / ".packs", "precious", "1", "theirs")
    app.wheel(app.built, "leaf", "1", "local")
    assert ".packs was not made by this command" in refused()
    assert ".packs was not made by this command" in refused("--off")


def test_every_file_that_is_no_package(app, refused):
    app.wheel(app.built, "good", "1", "local")
    app.wheel(app.built, "leaf", "1", "local").rename(app.built / "renamed-1-py3-none-any.whl")
    app.tarball(app.built, "a b", "1", "local")
    cut = app.tarball(app.built, "cut", "1", "local")
    cut.write_bytes(cut.read_bytes()[:60])
    (app.built / "text.whl").write_text("hello")
    (app.built / "text\x1b.tgz").write_text("hello")
    zipfile.ZipFile(app.built / "bare.whl", "w").close()
    tarfile.open(app.built / "bare.tgz", "w:gz").close()

    named = [line.partition(" is not a package: ")[0] for line in refused().splitlines()]
    assert [name.removeprefix(f"{app.built}/") for name in named] == [
        "a b-1.tgz",
        "bare.tgz",
        "bare.whl",
        "cut-1.tgz",
        "renamed-1-py3-none-any.whl",
        "text\\x1b.tgz",
        "text.whl",
    ]


def test_two_builds_of_one_package(app, refused):
    old, new = (app.wheel(app.built, "leaf", version, "local") for version in "12")
    assert f"{old} and {new} are both leaf" in refused()


def test_packages_of_the_other_kind(app, refused):
    (app / "package.json").unlink()
    app.tarball(app.built, "leaf", "1", "local")
    assert "has no .whl file, only leaf-1.tgz" in refused()


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("package.json", "{,}", "Cannot edit package.json: Expecting property name"),
        ("package.json", '{"overrides": []}', '"overrides" must be an object'),
        ("package.json", '{"crewspecLocalPackages": {"version": 2}}', "Cannot edit package.json"),
        ("pyproject.toml", "[project", "Cannot edit pyproject.toml: Expected ']'"),
        ("pyproject.toml", "tool.uv.sources = 1", "tool.uv.sources must be a table"),
        ("yarn.lock", "", "locked by yarn.lock"),
        ("poetry.lock", "", "locked by poetry.lock"),
    ],
)
def test_an_app_that_cannot_take_overrides(app, refused, file, text, complaint):
    app.wheel(app.built, "leaf", "1", "local")
    app.tarball(app.built, "leaf", "1", "local")
    (app / file).write_text(text)
    assert complaint in refused()


@pytest.mark.parametrize(
    ("lock", "program"), [("bun.lock", "bun"), ("bun.lockb", "bun"), ("package-lock.json", "npm")]
)
def test_the_installer_that_the_lock_file_names_is_missing(app, refused, lock, program):
    app.tarball(app.built, "leaf", "1", "local")
    (app / lock).touch()
    app.env["PATH"] = app.env["HOME"]
    assert f"{program} installs this app, but is not on PATH" in refused()


def test_a_member_of_a_uv_workspace(app, refused):
    app.wheel(app.built, "leaf", "1", "local")
    (app / "pyproject.toml").write_text("[tool.uv.workspace]\nmembers = ['./a*']\n")
    (app / "api").mkdir()
    assert "has no pyproject.toml or package.json" in refused(cwd="api")
    (app / "api/pyproject.toml").write_text("[project]\n")
    assert f"workspace in {app.folder}" in refused(cwd="api")


def test_off_with_nothing_to_undo(uv_app):
    before = uv_app.files()
    assert uv_app.local_packages("--off") == "This app uses no local packages.\n"
    assert uv_app.files() == before
