"""`crewspec next`, from an implementer's own folder."""

import os
import signal

import pytest
from crewspec.crew.plugin import default_command
from crewspec.world.polling import Expect


def test_an_empty_stub_is_shown_the_first_scenario_and_where_to_read(author):
    author.write("pytest.ini", "[pytest]\naddopts = --no-such-option")
    result = author.crewspec("next", "--crew", "true")
    assert result.returncode == 1
    assert result.stdout.startswith("Next is DISPATCH-01. Before it, 0 of 54 scenarios pass.\n")
    assert "No source has recorded a call." in result.stdout
    assert "crewspec contract\n" in result.stdout
    assert len(result.stdout.splitlines()) < 40


def test_it_stops_at_the_first_red_and_shows_what_led_there(author):
    has_a_limit = 'grep -qr maximumInProgress "$XDG_CONFIG_HOME"'
    author.write("crew.sh", f'{default_command()} "$@" && ! {has_a_limit}')
    output = author.crewspec("next", "--crew", "sh crew.sh", "--wait", "60").stdout
    assert output.startswith("Next is DISPATCH-02. Before it, 1 of 54 scenarios pass.\n")
    assert "fixture update TASK-1 claimed" in output
    assert "crewspec run catalog -m DISPATCH-02 --crew 'sh crew.sh'\n" in output
    assert "DISPATCH-01" not in output


def test_ctrl_c_ends_it_without_a_word(author):
    author.write("crew.sh", f"touch {author.path}/started; sleep 600")
    with author.start("next", "--crew", "sh crew.sh") as process:
        try:
            Expect(120).eventually("crew to start", (author.path / "started").exists)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        output = process.stdout.read()
    assert (process.returncode, output) == (130, "")


def test_a_missing_crew_is_named(author):
    result = author.crewspec("next", "--crew", "./nothing")
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert result.stdout.strip() == "ERROR: --crew: there is no executable './nothing'"
