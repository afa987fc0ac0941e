import sys

import psutil
import pytest
from crewspec.world.polling import Mismatch


def test_nothing_of_the_hosts_environment_gets_in(monkeypatch, request):
    for name in ("GIT_DIR", "TMUX", "GROUNDCREW_CONFIG", "GH_TOKEN"):
        monkeypatch.setenv(name, "from-the-host")
    world = request.getfixturevalue("bare")
    assert "from-the-host" not in world.crew.run(["-c", "env"]).stdout
    origins = world.run("git", "config", "--list", "--show-origin").stdout.splitlines()
    assert {line.split()[0] for line in origins} == {f"file:{world.home}/.gitconfig"}


def test_closing_ends_detached_processes_and_no_others(bare, world):
    detach = "import subprocess as s; print(s.Popen(['sleep', '600'], start_new_session=1).pid)"
    daemon = int(bare.crew.run(["-c", '"$0" -c "$1"', sys.executable, detach]).stdout)
    bare.tmux.start_for("T")
    world.tmux.start_for("T")
    assert daemon in [process.pid for process in bare.processes()]
    bare.close()
    assert bare.tmux.sessions() == {}
    assert not psutil.pid_exists(daemon) or psutil.Process(daemon).status() == "zombie"
    assert world.tmux.state_of("T") == "alive"


def test_processes_are_ended_even_if_a_clean_up_fails(bare):
    bare.tmux.start_for("T")
    bare.cleanup.callback(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bare.close()
    assert bare.processes() == []


def test_names_are_filled_in_and_others_left_for_the_shell(bare):
    bare.names["api"] = "127.0.0.1:1"
    assert bare.expand("${api} ${WORKSPACE:T-1} ${PWD} ${X:-y} $HOME") == (
        f"127.0.0.1:1 {bare.places.workspaces}/fixture-t-1 ${{PWD}} ${{X:-y}} $HOME"
    )


def test_a_claim_of_absence_needs_crew_to_have_run(bare):
    with pytest.raises(Mismatch, match="crew to have run"):
        bare.absent("no record", None)
    bare.crew.run(["-c", "true"])
    bare.absent("no record", None)
    with pytest.raises(Mismatch, match="a record after all"):
        bare.absent("no record", "a record after all")


def test_a_misspelt_name_is_answered_with_crews_own(bare):
    with pytest.raises(Mismatch, match=r"(?s)a known name.*WORKSPACE:TASK-1.*\$\{WORKSPCE:T-1}"):
        bare.path("${WORKSPCE:T-1}/notes.md")
