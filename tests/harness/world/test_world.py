import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from crewspec.world import host
from crewspec.world.polling import Mismatch


@pytest.mark.parametrize("path", ["/etc/motd", "../../elsewhere", "${ROOT}/.."])
def test_a_path_outside_the_world_is_refused(world, path):
    with pytest.raises(Mismatch, match="inside the scenario's world"):
        world.path(path)


def test_a_path_with_a_misspelt_name_is_refused(world):
    with pytest.raises(Mismatch, match=r"(?s)a known name.*\$\{WORKSPCE:T-1}"):
        world.path("${WORKSPCE:T-1}/notes.md")


def test_an_agent_cli_among_the_systems_programs_is_out_of_reach(tmp_path, monkeypatch, request):
    for name in ("claude", "codex", "harmless"):
        (tmp_path / name).symlink_to(shutil.which("true"))
    monkeypatch.setattr(host, "SYSTEM_PATH", (str(tmp_path), *host.SYSTEM_PATH))
    monkeypatch.setattr(host.Host, "SEALED", True)
    sh = request.getfixturevalue("sh")
    look = "for name in claude codex harmless git; do command -v $name; done"
    found = sh.run(["-c", look]).stdout.split()
    assert [Path(path).name for path in found] == ["harmless", "git"]


def test_it_holds_nothing_of_crew(world):
    assert sorted(path.name for path in world.root.rglob("*")) == ["gitconfig", "home", "tmp"]
    assert [name for name in world.env if "CREW" in name] == []
    assert world.expand("${HOME} ${STATE}") == f"{world.home} ${{STATE}}"


def test_another_program_is_tested_without_crews_plugins(author):
    author.write(
        "steps/counting.py",
        """
        from crewspec.steps import when

        @when('I count "{path}"', example='I count "a.txt"')
        def count(world, path):
            assert not hasattr(world, "crew")
            world.add_program("wc", [world.real("wc")]).run(["-l", path])
        """,
    )
    start = (
        'Given a file "a.txt" with "one\\ntwo\\n"\nWhen I count "a.txt"\nThen the output mentions'
    )
    author.write(
        "wc.feature", f'Feature: f\nScenario: two\n{start} "2"\nScenario: six\n{start} "6"'
    )
    plugins = ["-p", "crewspec.gherkin.collection", "-p", "crewspec.world.plugin"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", *plugins],
        cwd=author.path,
        capture_output=True,
        text=True,
    )
    assert "::two PASSED" in done.stdout
    assert "::six FAILED" in done.stdout
    assert "seen:     2 a.txt" in done.stdout


def test_a_scenario_is_skipped_for_what_it_needs(author):
    needs = ['"sh" and "no-such-program"', "macOS" if sys.platform == "linux" else "Linux", '"sh"']
    steps = 'Given this scenario needs {}\nWhen I run "echo hi"\nThen the output is "hi"\n'
    scenarios = [f"Scenario: s{n}\n{steps.format(need)}" for n, need in enumerate(needs)]
    author.write("crewspec.yaml", "packs: [cli]")
    author.write("my.feature", "Feature: f\n" + "".join(scenarios))
    output = author.crewspec("run").stdout
    assert "1 passed, 2 skipped" in output
    assert "not installed: no-such-program" in output


def test_the_users_path_is_there_unless_the_world_is_sealed(tmp_path, monkeypatch):
    (tmp_path / "mine").symlink_to(shutil.which("true"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert shutil.which("mine", path=host.Host(tmp_path / "open", 1).env["PATH"])
    monkeypatch.setattr(host.Host, "SEALED", True)
    sealed = host.Host(tmp_path / "sealed", 1)
    assert not shutil.which("mine", path=sealed.env["PATH"])
    assert sealed.offer("mine")
    assert not sealed.offer("claude")
