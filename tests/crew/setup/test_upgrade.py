"""Real installers, offline, on a stand-in distribution that has our name."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from groundcrew.foundation.errors import CrewError
from groundcrew.setup.upgrade import plan_for

INFO = "groundcrew-1.0.dist-info"


def build_wheel(folder, says):
    wheel = folder / "groundcrew-1.0-py3-none-any.whl"
    members = {
        "stand_in.py": f"def main(): print({says!r})",
        f"{INFO}/METADATA": "Metadata-Version: 2.1\nName: groundcrew\nVersion: 1.0\n",
        f"{INFO}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{INFO}/entry_points.txt": "[console_scripts]\ncrew = stand_in:main\n",
    }
    members[f"{INFO}/RECORD"] = "".join(f"{name},,\n" for name in [*members, f"{INFO}/RECORD"])
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return wheel


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for name in ("HOME", "XDG_DATA_HOME", "XDG_BIN_HOME", "UV_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    for name in ("UV_OFFLINE", "PIP_NO_INDEX", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("UV_PYTHON", sys.executable)
    monkeypatch.setenv("UV_TOOL_DIR", str(tmp_path))


def run(*argv):
    return subprocess.run(argv, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "installer", [pytest.param("pip", marks=pytest.mark.long), "uv pip", "uv tool"]
)
def test_a_new_build_of_the_same_version_is_installed(tmp_path, installer):
    wheel, environment = build_wheel(tmp_path / "my wheels", "old"), tmp_path / "groundcrew"
    python = environment / "bin" / "python"
    if installer == "pip":
        run(sys.executable, "-m", "venv", environment)
        run(python, "-m", "pip", "install", wheel)
    elif installer == "uv pip":
        run("uv", "venv", environment)
        run("uv", "pip", "install", "--python", python, wheel)
    else:
        run("uv", "tool", "install", wheel)
    [info] = environment.glob(f"lib/*/site-packages/{INFO}")
    build_wheel(wheel.parent, "newer")

    recorded = (info / "direct_url.json").read_text(), (info / "INSTALLER").read_text().strip()
    command = plan_for(*recorded, python).command
    run(*command)

    assert installer in " ".join(command)
    assert run(environment / "bin" / "crew") == "newer\n"


@pytest.mark.parametrize(
    ("origin", "arguments"),
    [
        (
            {"url": "ssh://git@forge.example/crew", "vcs_info": {"vcs": "git", "commit_id": "ab"}},
            ["git+ssh://git@forge.example/crew"],
        ),
        (
            {
                "url": "https://forge.example/all",
                "vcs_info": {"vcs": "git", "requested_revision": "stable"},
                "subdirectory": "crew",
            },
            ["git+https://forge.example/all@stable#subdirectory=crew"],
        ),
        ({"url": "file:///usr", "dir_info": {}}, ["/usr"]),
        ({"url": "file:///usr", "dir_info": {"editable": True}}, ["--editable", "/usr"]),
    ],
)
def test_each_kind_of_origin(origin, arguments):
    command = plan_for(json.dumps(origin), "pip", Path(sys.executable)).command
    assert command[-len(arguments) :] == arguments


@pytest.mark.parametrize(
    ("direct_url", "installer", "message"),
    [
        (None, "pip", "never installs itself by name"),
        (
            '{"url": "file:///no/such/clone", "dir_info": {}}',
            "pip",
            "/no/such/clone, which is gone",
        ),
        ('{"url": "https://forge.example/a.whl"}', "conda", "installed by conda"),
    ],
)
def test_refusals(direct_url, installer, message):
    with pytest.raises(CrewError, match=message):
        plan_for(direct_url, installer, Path(sys.executable))
