"""What the user docs offer to Python code works from a wheel, with no source tree in reach."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGED = ("groundcrew", "harness", "steps", "fakes", "scenarios")

# Each name here is in the docs of a release, so none may be taken out.
STEPS = '''
"""Mine"""

from operator import attrgetter

from crewspec.conversation import Seen
from crewspec.steps import check, given, rows, then, when

ON_WORLD = """
    crew.run crew.run_at_once crew.in_background crew.on_terminal crew.history operations
    expect.eventually expect.equal expect.includes expect.now absent
    git state tmux log output forge config repos source agents serve
    places places.worktree path expand env install cleanup
"""
ON_SEEN = "turns calls answer commands remembered folder"


@given("the programs:", columns=("name",), example="the programs:\\n| name |\\n| hi |")
def programs(world, datatable):
    for row in rows(datatable):
        world.install(row["name"], "#!/bin/sh\\n")


@when("I look at the status", example="I look at the status")
def status(world):
    world.crew.run(world.operations.status())


@then("the world is as documented", example="the world is as documented")
def world_is_whole(world):
    attrgetter(*ON_WORLD.split())(world)
    assert [result.stdout for result in world.crew.history] == ["status\\n"]
    assert world.source().journal.calls() == []
    assert world.path("${ROOT}/bin/hi").exists()
    assert world.path("${WORKSPACE:T}/alpha") == world.places.worktree("T", "alpha")


@check("the answer has at most {limit:d} words")
def is_brief(seen: Seen, limit: int) -> None:
    attrgetter(*ON_SEEN.split())(seen)
    assert 0 < len(seen.answer.split()) <= limit
'''
FEATURE = """
Feature: Mine
  Scenario: A world
    Given the programs:
      | name |
      | hi   |
    When I look at the status
    Then the world is as documented

  Scenario: A conversation
    Given a conversation with "bot"
    When I say "What is the key?"
    Then the answer has at most 4 words
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the wheel unpacked in it. It is built from a copy, to leave no litter here."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in PACKAGED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True)
    [wheel] = (source / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    return site


def run_python(site, folder, *arguments, stdin=None):
    """With -S no .pth file is read, so the editable install cannot fill a gap in the wheel."""
    return subprocess.run(
        [sys.executable, "-S", *arguments],
        cwd=folder,
        input=stdin,
        env={
            "PATH": os.environ["PATH"],
            "PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")]),
        },
        capture_output=True,
        encoding="utf-8",
    )


def test_documented_imports_and_attributes_work(site, author):
    author.write("steps/mine.py", STEPS)
    author.write("mine.feature", FEATURE)
    bot = f"{sys.executable} {site}/crewspec/fakes/repl.py"
    author.write("crewspec.yaml", f"agents: {{bot: {{driver: repl, command: {bot}}}}}")
    pytest_options = ["-p", "crewspec.plugin", "--crew=echo"]
    done = run_python(site, author.path, "-m", "pytest", *pytest_options, "mine.feature")
    assert " 2 passed " in done.stdout, done.stdout + done.stderr


def test_the_contract_is_printed_as_the_docs_have_it(site, tmp_path):
    done = run_python(site, tmp_path, "-m", "crewspec.cli", "contract")
    assert done.stdout == (ROOT / "docs/contract.md").read_text("utf-8"), "run `make docs`"


@pytest.mark.parametrize("noun", ["source", "forge"])
def test_it_has_every_shipped_bundle(site, noun):
    manifests = list((ROOT / "groundcrew/bundles").rglob(f"{noun}.json"))
    assert manifests
    for manifest in manifests:
        folder = site / manifest.parent.relative_to(ROOT)
        commands = json.loads((folder / manifest.name).read_text())["commands"]
        assert all((folder / path).is_file() for path in commands.values())


def test_a_shipped_forge_runs(site, tmp_path):
    serves = site / "groundcrew/bundles/forges/github/serves"
    remotes = {"remotes": ["git@github.com:acme/api.git"]}
    done = run_python(site, tmp_path, serves, stdin=json.dumps(remotes))
    assert json.loads(done.stdout) == {"ok": True, "data": remotes}, done.stderr


def test_it_adds_two_packages_and_crewspec_is_typed(site):
    packages = [path.name for path in site.iterdir() if path.suffix != ".dist-info"]
    assert sorted(packages) == ["crewspec", "groundcrew"]
    assert (site / "crewspec" / "py.typed").is_file()
