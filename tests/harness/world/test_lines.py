import psutil
import pytest
from crewspec.world.capture import MOST_KEPT
from crewspec.world.matchers import CONTAINS_ANY
from crewspec.world.polling import Expect, Mismatch

AWKWARD = """it's "$(touch harm)" `touch harm` \\ * ${HOME}"""


@pytest.mark.parametrize(
    "script",
    [
        "printf '%s\\n' ${value}",
        "printf '%s\\n' '${value}'",
        'printf "%s\\n" "${value}"',
        ": \\' # it's\nprintf '%s\\n' ${value}",
        """printf '%s\\n' "$(printf %s ${value})\"""",
        """printf '%s\\n' "$( (printf %s "${value}") )\"""",
        """printf '%s%s\\n' "$(true)" "${value}\"""",
        "cat <<END; printf '%s\\n' ${value}\nEND",
        "cat <<END\n$(printf %s ${value})\nEND",
        "cat <<END\n${value}\nEND",
        "cat <<'END'\n${value}\nEND",
        "cat >/dev/null <<END\nit's\nEND\nprintf '%s\\n' ${value}",
    ],
)
def test_a_value_stays_text_wherever_it_is_put(world, script):
    world.names["value"] = AWKWARD
    assert world.lines.run(script).stdout == AWKWARD + "\n"
    assert not world.path("harm").exists()


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("wc", "wc x"),
        ("wc", "true && wc x | cat"),
        ("wc", "env wc x"),
        ("echo", "echo x"),
        ("echo", "true && echo x"),
    ],
)
def test_a_program_under_test_is_what_its_name_runs(world, name, line):
    world.add_program(name, [world.real("printf"), "mine %s"]).start_through(world.real("env"))
    assert world.lines.run(line).stdout == "mine x"
    assert world.shell(line, world.home).stdout == "mine x"


def test_a_command_past_its_limit_is_killed(world):
    with pytest.raises(Mismatch, match=r"(?s)to end within 0.05 s.*sleep 600"):
        world.lines.run("sleep 600", seconds=0.05)
    assert world.commands.last.exit_code == 137


def test_endless_output_ends_at_the_limit(world):
    with pytest.raises(Mismatch, match="to end within") as failure:
        world.lines.run("yes", seconds=0.1)
    assert len(str(failure.value)) < 1_000_000


def test_what_was_not_kept_is_never_taken_to_be_absent(world, monkeypatch):
    result = world.lines.run(f"head -c {MOST_KEPT} /dev/zero; echo needle")
    assert len(result.stdout) == MOST_KEPT
    assert world.output.text() == "\0" * MOST_KEPT + "needle\n"
    monkeypatch.setattr("crewspec.world.capture.MOST_SAVED_MB", 17)
    world.lines.run(f"head -c {18 << 20} /dev/zero; echo needle")
    world.output.subject("stderr").equals("")
    with pytest.raises(Mismatch, match="more is not kept"):
        world.output.subject().lacks(CONTAINS_ANY, ["needle"])


def test_line_ends_are_kept_as_they_were_printed(world):
    assert world.lines.run(r"printf 'a\r\n'").stdout == "a\r\n"


def test_a_program_under_test_comes_before_a_built_in_at_the_terminal(world):
    world.add_program("echo", [world.real("printf"), "mine %s\n"])
    world.terminal.type("echo x\n")
    world.expect.eventually("its output", world.terminal.screen, lambda seen: "mine x" in seen)


def test_a_program_under_test_stays_first_on_a_path_that_is_set(world):
    world.add_program("wc", [world.real("printf"), "mine"])
    world.set_variable("PATH", "/usr/bin:/bin")
    assert world.lines.run("env wc").stdout == "mine"


def test_a_value_that_cannot_be_quoted_is_refused(world):
    world.names["value"] = AWKWARD
    with pytest.raises(Mismatch, match="cannot be quoted"):
        world.lines.run("echo `echo ${value}`")
    assert world.lines.run("echo `echo ${HOME}`").stdout == f"{world.home}\n"


def test_nothing_stays_open_once_a_world_is_closed(world):
    process = psutil.Process()
    before = process.num_fds()
    world.lines.run("sleep 600 & true", stdin=b"x" * 1_000_000)
    world.lines.start("cat", takes_input=True)
    world.terminal.start("cat")
    world.terminal.type("unread\n" * 10_000)
    world.close()
    Expect(30).eventually("as few files as before", process.num_fds, lambda now: now <= before)
