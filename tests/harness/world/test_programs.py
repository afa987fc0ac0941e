import shlex
import signal

import pytest
from crewspec.world.polling import Mismatch
from crewspec.world.programs import interpreters_of, resolve


def test_every_command_is_recorded_however_it_was_run(world, sh):
    sh.run(["-c", "echo out; echo err >&2"])
    # Each waits for the other, so they finish only if they run at the same time.
    meet = "touch {}; until [ -e {} ]; do sleep 0.01; done; exit {}"
    sh.run_at_once([["-c", meet.format("a", "b", 1)], ["-c", meet.format("b", "a", 2)]])
    background = sh.in_background(["-c", "echo up; sleep 600"])
    world.expect.equal("its output so far", world.output.text, "up\n")
    background.send(signal.SIGKILL)
    background.wait()
    terminal = sh.on_terminal(["-c", 'test -t 0 && printf "Name? " && read n && echo "$n!"'])
    terminal.answer("Name? ", "Jo")
    terminal.wait()

    history = sh.history
    assert [result.exit_code for result in history] == [0, 1, 2, -signal.SIGKILL, 0]
    assert (history[0].stdout, history[0].stderr) == ("out\n", "err\n")
    assert history[-1].stdout == "Name? Jo\nJo!\n"
    assert all(result.started <= result.finished for result in history)


def test_a_command_has_to_succeed_unless_it_is_only_tried(sh):
    with pytest.raises(Mismatch, match=r"exit 7\)\s+why"):
        sh.run(["-c", "echo why; exit 7"])


def test_defaults_are_accepted_on_a_terminal(sh):
    terminal = sh.on_terminal(["-c", 'read a; read b; echo "[$a$b]"'])
    assert terminal.wait(accept_defaults=True).succeeded().stdout.strip() == "[]"


def test_enter_is_the_key_that_a_keyboard_sends(sh):
    prompt = "stty raw -echo; printf 'Name? '; head -c 3 | od -An -c"
    terminal = sh.on_terminal(["-c", prompt])
    terminal.answer("Name? ", "Jo")
    assert terminal.wait().stdout.split()[1:] == ["J", "o", "\\r"]


def test_a_program_in_another_language_is_found_from_anywhere(tmp_path):
    script = tmp_path / "my build" / "crew.js"
    script.parent.mkdir()
    script.write_text("#!/usr/bin/env -S node --no-warnings\n")
    script.chmod(0o755)
    assert resolve(shlex.quote("my build/crew.js"), tmp_path) == [str(script)]
    assert resolve("sh -e 'my build/crew.js' run", tmp_path)[1:] == ["-e", str(script), "run"]
    assert interpreters_of([str(script)]) == ["node"]
    with pytest.raises(ValueError, match="no executable 'missing'"):
        resolve("missing", tmp_path)


def test_what_a_command_printed_just_before_it_ended_is_not_lost(sh):
    terminal = sh.on_terminal(["-c", "echo last words"])
    terminal.process.wait()
    assert terminal.so_far().stdout == "last words\n"


def test_the_output_is_that_of_the_latest_command_of_any_program(world, sh):
    echo = world.add_program("echo", [world.real("echo")])
    sh.run(["-c", "echo first"])
    echo.run(["second"])
    assert world.output.text() == "second\n"
    assert [result.argv[0] for result in world.commands.history] == ["sh", "echo"]
    assert [result.stdout for result in sh.history] == ["first\n"]


def test_a_program_is_called_by_its_name_at_the_terminal(world):
    greet = world.add_program("greet", [world.real("printf"), "hello %s\n"])
    world.terminal.run(greet, ["there"])
    world.expect.eventually("a greeting", world.terminal.screen, lambda seen: "hello there" in seen)
