from pathlib import Path

import pytest

from groundcrew.foundation.recent import Recent
from groundcrew.sandbox.grants import machine, roots_secrets
from groundcrew.sandbox.policy import lay_out, read


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path.resolve() / "home"


def make(path, text="#!/bin/sh\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def can_read(file, *folders, **options):
    layout = lay_out(machine.readable({"PATH": ":".join(map(str, folders))}, **options))
    grant = layout.grants.get(str(file)) or layout.above(str(file))
    return grant is not None and grant.access == "read"


@pytest.mark.parametrize(
    ("on_path", "file", "expected"),
    [
        (".nvm/versions/node/v22/bin", ".nvm/alias/default", True),
        (".pyenv/shims", ".pyenv/versions/3.12/bin/python", True),
        ("app/node_modules/.bin", "app/node_modules/left-pad/index.js", True),
        ("app/node_modules/.bin", "app/.env", False),
        ("bin", "lib/helper.sh", True),
        ("bin", "diary.txt", False),
        (".local/bin", ".local/share/keyrings/login", False),
        (".", "diary.txt", False),
        ("..", "diary.txt", False),
    ],
)
def test_what_a_folder_on_path_opens(home, on_path, file, expected):
    make(home / on_path / "tool")
    make(home / ".local/lib/library")
    assert can_read(make(home / file), home / on_path) is expected


def test_a_project_with_a_bin_and_a_lib_is_not_an_installation(home):
    for name in ("bin/tool", "lib/code", ".git/config", ".env"):
        make(home / "app" / name)
    assert can_read(home / "app/lib/code", home / "app/bin")
    assert not can_read(home / "app/.env", home / "app/bin")


def test_a_script_brings_its_interpreters_installation(home):
    make(home / "bin/tool", f"#!{make(home / 'venv/bin/python')}\n")
    assert can_read(make(home / "venv/lib/module.py"), home / "bin")


def test_a_link_into_dotfiles_brings_that_file_alone(home):
    (home / "bin").mkdir()
    (home / "bin/tool").symlink_to(make(home / "dotfiles/tool"))
    assert can_read(home / "dotfiles/tool", home / "bin")
    assert not can_read(make(home / "dotfiles/tokens"), home / "bin")


def test_links_that_an_agent_could_have_made_bring_nothing(home):
    folder = home / "workspaces/task/bin"
    folder.mkdir(parents=True)
    (folder / "tool").symlink_to(make(home / "private.sh"))
    assert not can_read(home / "private.sh", folder, untrusted=str(home / "workspaces"))


def test_a_loop_of_links_is_passed_over(home):
    make(home / "bin/tool")
    Path(home / "bin/loop").symlink_to("loop")
    assert can_read(home / "bin/tool", home / "bin")


def test_a_virtual_environments_python_brings_that_environment_and_not_its_project(home):
    for name in (".venv/pyvenv.cfg", ".venv/lib/module.py", ".venv/bin/tool", ".env"):
        make(home / "app" / name)
    (home / "app/.venv/bin/python").symlink_to(make(home / "sdk/bin/python"))
    layout = lay_out(machine.program(str(home / "app/.venv/bin/python")))
    assert layout.above(str(home / "app/.venv/lib/module.py"))
    assert not layout.above(str(home / "app/.env"))


def shown(file, grants):
    layout = lay_out(grants)
    return (layout.grants.get(str(file)) or layout.above(str(file))).access == "read"


def test_root_is_not_shown_what_others_may_not_read(tmp_path, monkeypatch):
    opt = tmp_path.resolve() / "opt"
    public, key, inner, tool = (make(opt / it) for it in ("a/x", "a/key", "b/x", "tool/bin/x"))
    for private in (key, inner.parent, opt / "tool"):
        private.chmod(0o750)
    monkeypatch.setattr(roots_secrets, "SEARCHED", {str(opt): 3})
    monkeypatch.setattr(roots_secrets, "_found", Recent(seconds=0))
    monkeypatch.setattr("os.getuid", lambda: 0)
    grants = read(opt) + roots_secrets.hidden([str(tool.parent)])
    assert [it for it in (public, key, inner, tool) if shown(it, grants)] == [public, tool]


def test_clones_in_a_system_folder_are_hidden_but_for_their_programs(tmp_path, monkeypatch):
    opt = tmp_path.resolve() / "opt"
    monkeypatch.setattr(machine, "_SYSTEM_PREFIXES", (f"{opt}/",))
    names = (".env", ".git/config", "bin/tool", ".venv/bin/python", ".venv/pyvenv.cfg")
    files = {name: make(opt / "src/api" / name) for name in names}
    (opt / "src/work").mkdir()
    (opt / "src/work/bin").symlink_to(opt / "src/api")
    path = {"PATH": f"{opt}/src/api/bin:{opt}/src/work/bin"}
    grants = read(opt) + machine.set_apart(f"{opt}/src", path, untrusted=f"{opt}/src/work")
    grants += machine.program(str(files[".venv/bin/python"]))
    assert tuple(name for name in names if shown(files[name], grants)) == names[2:]


def test_a_program_of_the_system_brings_nothing_along():
    assert machine.program("/bin/sh") == read("/bin/sh")
