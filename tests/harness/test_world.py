import shlex
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest
from crewspec import host
from crewspec.implementation import interpreters_of, resolve
from crewspec.polling import Mismatch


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


@pytest.mark.parametrize("path", ["/etc/motd", "../../elsewhere", "${ROOT}/.."])
def test_a_path_outside_the_world_is_refused(bare, path):
    with pytest.raises(Mismatch, match="inside the scenario's world"):
        bare.path(path)


def test_a_path_with_a_misspelt_name_is_refused(bare):
    with pytest.raises(Mismatch, match=r"(?s)a known name.*\$\{WORKSPCE:T-1}"):
        bare.path("${WORKSPCE:T-1}/notes.md")


def test_an_agent_cli_among_the_systems_programs_is_out_of_reach(tmp_path, monkeypatch, request):
    for name in ("claude", "codex", "harmless"):
        (tmp_path / name).symlink_to(shutil.which("true"))
    monkeypatch.setattr(host, "SYSTEM_PATH", (str(tmp_path), *host.SYSTEM_PATH))
    world = request.getfixturevalue("bare")
    look = "for name in claude codex harmless git; do command -v $name; done"
    found = world.crew.run(["-c", look]).stdout.split()
    assert [Path(path).name for path in found] == ["harmless", "git"]


def test_a_claim_of_absence_needs_crew_to_have_run(bare):
    with pytest.raises(Mismatch, match="crew to have run"):
        bare.absent("no record", None)
    bare.crew.run(["-c", "true"])
    bare.absent("no record", None)
    with pytest.raises(Mismatch, match="a record after all"):
        bare.absent("no record", "a record after all")


def test_every_command_is_recorded_however_it_was_run(bare):
    bare.crew.run(["-c", "echo out; echo err >&2"])
    # Each waits for the other, so they finish only if they run at the same time.
    meet = "touch {}; until [ -e {} ]; do sleep 0.01; done; exit {}"
    bare.crew.run_at_once([["-c", meet.format("a", "b", 1)], ["-c", meet.format("b", "a", 2)]])
    background = bare.crew.in_background(["-c", "echo up; sleep 600"])
    bare.expect.equal("its output so far", bare.output.text, "up\n")
    background.send(signal.SIGKILL)
    background.wait()
    terminal = bare.crew.on_terminal(["-c", 'test -t 0 && printf "Name? " && read n && echo "$n!"'])
    terminal.answer("Name? ", "Jo")
    terminal.wait()

    history = bare.crew.history
    assert [result.exit_code for result in history] == [0, 1, 2, -signal.SIGKILL, 0]
    assert (history[0].stdout, history[0].stderr) == ("out\n", "err\n")
    assert history[-1].stdout == "Name? Jo\nJo!\n"
    assert all(result.started <= result.finished for result in history)


def test_a_command_has_to_succeed_unless_it_is_only_tried(bare):
    with pytest.raises(Mismatch, match=r"exit 7\)\s+why"):
        bare.crew.run(["-c", "echo why; exit 7"])


def test_defaults_are_accepted_on_a_terminal(bare):
    terminal = bare.crew.on_terminal(["-c", 'read a; read b; echo "[$a$b]"'])
    assert terminal.wait(accept_defaults=True).succeeded().stdout.strip() == "[]"


def test_enter_is_the_key_that_a_keyboard_sends(bare):
    prompt = "stty raw -echo; printf 'Name? '; head -c 3 | od -An -c"
    terminal = bare.crew.on_terminal(["-c", prompt])
    terminal.answer("Name? ", "Jo")
    assert terminal.wait().stdout.split()[1:] == ["J", "o", "\\r"]


def test_a_crew_in_another_language_is_found_from_anywhere(tmp_path):
    script = tmp_path / "my build" / "crew.js"
    script.parent.mkdir()
    script.write_text("#!/usr/bin/env -S node --no-warnings\n")
    script.chmod(0o755)
    assert resolve(shlex.quote("my build/crew.js"), tmp_path) == [str(script)]
    assert resolve("sh -e 'my build/crew.js' run", tmp_path)[1:] == ["-e", str(script), "run"]
    assert interpreters_of([str(script)]) == ["node"]
    with pytest.raises(ValueError, match="no executable 'missing'"):
        resolve("missing", tmp_path)


def test_what_a_command_printed_just_before_it_ended_is_not_lost(bare):
    terminal = bare.crew.on_terminal(["-c", "echo last words"])
    terminal.child.wait()
    assert terminal.so_far().stdout == "last words\n"
