import json
import re
import shlex
import sys

import psutil
import pytest
from crewspec.conversation import Call, Turn, child_process
from crewspec.conversation.config import Price
from crewspec.conversation.drivers import start_driver, terminal_child
from crewspec.conversation.errors import Breakdown
from crewspec.conversation.turns import Usage

#: The terminal edits the line, or the program does.
EDITING = pytest.mark.parametrize("options", ["", "--readline"])


def say(driver, text):
    turn = Turn(text)
    driver.take(turn)
    return turn


def replay(driver, *steps):
    return say(driver, "Replay " + json.dumps([{"content": parts} for parts in steps]))


def part(kind, key="1", **fields):
    return {"type": kind, "toolCallId": key, **fields}


def is_gone(pid):
    return not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


CALL = part("tool-call", toolName="jira", input={"q": 1})


@pytest.mark.parametrize(
    ("results", "output", "ok", "pending"),
    [
        ([part("tool-result", output={"hits": 1})], {"hits": 1}, True, False),
        ([part("tool-result", output={"ok": False})], {"ok": False}, False, False),
        ([part("tool-error", error="denied")], "denied", False, False),
        ([part("tool-error", error="denied"), part("tool-result")], "denied", False, False),
        ([], None, False, False),
        ([part("tool-result", "2", output=1)], None, False, False),
        (
            [part("tool-result", output={"ok": False, "pendingConfirmation": True})],
            {"ok": False, "pendingConfirmation": True},
            True,
            True,
        ),
    ],
)
def test_what_becomes_of_a_call(context_for, results, output, ok, pending):
    turn = replay(start_driver(context_for()), [CALL], results)
    assert turn.calls == [Call("jira", {"q": 1}, output, ok, pending)]


def test_a_turn_costs_what_its_steps_say_or_else_what_its_tokens_come_to(context_for):
    driver = start_driver(context_for(price=Price(input=2, output=10)))

    def spent(*usages):
        steps = [{"content": [], "usage": usage} for usage in usages]
        return say(driver, "Replay " + json.dumps(steps)).usage

    tokens = {"inputTokens": 1000, "outputTokens": 50}
    assert spent(tokens, None, tokens) == Usage(2000, 100, 0.005)
    assert spent(tokens | {"costUsd": 0.25}) == Usage(1000, 50, 0.25)
    assert spent({"inputTokens": {"total": 3}, "outputTokens": -1}, "much") == Usage()
    silent = {"content": [{"type": "text", "text": "Hi"}]}
    assert (
        say(driver, "Replay " + json.dumps([{**silent, "usage": tokens}, silent])).usage == Usage()
    )


def test_the_answer_is_the_last_steps_text(context_for):
    thinking = [{"type": "text", "text": "Let me see."}, CALL]
    last = [{"type": "reasoning", "text": "hm"}, *({"type": "text", "text": t} for t in "CS")]
    driver = start_driver(context_for())
    assert replay(driver, thinking, last).answer == "CS"
    assert replay(driver, thinking, []).answer == ""
    assert replay(driver, [{**CALL, "text": None}, {"type": "text", "text": None}]).answer == ""


def test_half_an_emoji_is_no_obstacle(context_for):
    turn = replay(start_driver(context_for()), [CALL, part("tool-result", output="cut \ud83d")])
    assert turn.calls[0].output == "cut ?"


@EDITING
@pytest.mark.parametrize("dump", [True, False])
def test_a_long_line_arrives_whole_and_the_answer_has_no_colour_or_prompt(
    context_for, options, dump
):
    driver = start_driver(context_for(options + " --prompt 'my bot> '", dump=dump))
    assert say(driver, "Count " + "é" * 20_000).answer == "20000 characters"
    assert say(driver, "Count two").answer == "3 characters"


@pytest.mark.parametrize("dump", [True, False])
def test_a_repl_that_echoes_what_is_typed(context_for, dump):
    """node's readline does, as does any program behind `docker exec -t`."""
    program = """
        const lines = require("readline").createInterface(process.stdin, process.stdout);
        lines.on("line", line => {
            if (line.startsWith("/dump ")) {
                require("fs").writeFileSync(line.slice(6), "[]");
                console.log("wrote 0 steps to " + line.slice(6));
            } else console.log(line.length);
            lines.prompt();
        }).prompt();
    """
    context = context_for(command=f"node -e '{program}'", dump=dump)
    driver = start_driver(context)
    assert [say(driver, "x" * size).answer for size in (5, 12_000, 6)] == ["5", "12000", "6"]


@pytest.mark.parametrize("size", [5, 6000])
def test_a_repl_that_takes_the_terminal_over_after_its_prompt(context_for, monkeypatch, size):
    """prompt_toolkit does, and echoes."""
    monkeypatch.setattr(terminal_child, "TAKE_OVER_SECONDS", 60)
    program = r"""
import sys, termios, time, tty
print("> ", end="", flush=True)
time.sleep(0.1)
tty.setcbreak(0, termios.TCSANOW)
while line := sys.stdin.readline():
    print(f"{line}{len(line) - 1}\n> ", end="", flush=True)
"""
    context = context_for(command=shlex.join([sys.executable, "-c", program]), dump=False)
    assert say(start_driver(context), "x" * size).answer == str(size)


@pytest.mark.parametrize(("options", "dump"), [("", True), ("", False), ("--readline", True)])
def test_a_bot_that_repeats_the_line_is_heard(context_for, options, dump):
    assert say(start_driver(context_for(options, dump=dump)), "hello").answer == "hello"


@pytest.mark.parametrize(
    ("printed", "answer"),
    [
        (r"| thinking\r/ thinking\r\033[2KDone\n", "Done"),
        (r"One\n| thinking\033[2K\033[1GTwo\r\n", "One\nTwo"),
        ("I wrote a poem", "I wrote a poem"),
    ],
)
def test_the_answer_is_what_stays_on_the_screen(context_for, printed, answer):
    dump = 'read dump file; echo [] >$file; echo "> wrote 0 steps to $file"'
    script = f"printf '> '; read line; printf '{printed}'; {dump}; cat"
    assert say(start_driver(context_for(command=script)), "hello").answer == answer


@pytest.mark.parametrize(("environment", "kind"), [({}, "dumb"), ({"TERM": "vt100"}, "vt100")])
def test_the_terminal_is_not_taken_for_the_users_own(context_for, monkeypatch, environment, kind):
    """On an xterm, prompt_toolkit draws its prompt with the cursor, and asks where that is."""
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "40")
    script = "printf '> '; read line; printf '%s\\n> ' \"$TERM $COLUMNS\"; cat"
    context = context_for(command=script, dump=False, environment=environment)
    assert say(start_driver(context), "hello").answer == f"{kind} 10000"


def test_something_like_a_prompt_does_not_end_the_turn(context_for):
    assert say(start_driver(context_for()), "Quote").answer == "it works"


def test_a_line_break_is_refused(context_for):
    with pytest.raises(Breakdown, match="line break"):
        say(start_driver(context_for()), "one\ntwo")


def test_the_dump_folder_may_have_another_path_and_user_inside(context_for, tmp_path):
    context = context_for(
        "--mount shared /mnt/in", dump_folder="shared", dump_folder_inside="/mnt/in"
    )
    driver = start_driver(context)
    assert [say(driver, "What is the key?").answer for _ in range(2)] == ["The key is CS."] * 2
    [folder] = (tmp_path / "shared").iterdir()
    assert (folder.stat().st_mode & 0o777, len(list(folder.iterdir()))) == (0o733, 2)
    context.close()
    assert not folder.exists()


@pytest.mark.parametrize(
    ("writes", "message"), [("true", "cannot be read"), ("echo {} >$file", "not a JSON list")]
)
def test_a_bad_dump(context_for, writes, message):
    script = f'printf "> "; read line; read dump file; {writes}; echo "wrote it to $file"; cat'
    with pytest.raises(Breakdown, match=message):
        say(start_driver(context_for(command=script)), "hello")


def test_an_agent_that_will_not_start(context_for):
    with pytest.raises(Breakdown, match="exited with 127 before its first prompt") as raised:
        start_driver(context_for(command="no-such-bot"))
    assert "no-such-bot" in raised.value.output


def test_an_agent_that_exits(context_for):
    with pytest.raises(Breakdown, match="exited with 1") as raised:
        say(start_driver(context_for()), "Crash")
    assert raised.value.output.endswith("out of memory")


def test_an_agent_that_floods_is_cut_off(context_for, monkeypatch):
    monkeypatch.setattr(child_process, "OUTPUT_LIMIT", 1 << 20)
    with pytest.raises(Breakdown, match="printed over 1 MB"):
        say(start_driver(context_for()), "Flood")


def test_an_agent_that_hangs_leaves_no_process_behind(context_for):
    context = context_for(timeout=3)
    with pytest.raises(Breakdown, match="timed out after 3 s") as raised:
        say(start_driver(context), "Hang")
    daemon = int(re.search(r"daemon (\d+)", raised.value.output)[1])
    assert not is_gone(daemon)
    context.close()
    assert is_gone(daemon)


@EDITING
def test_it_is_closed_with_the_end_of_input(context_for, tmp_path, options):
    driver = start_driver(context_for(options, environment={"FAREWELL_FILE": "farewell"}))
    say(driver, "hello")
    driver.close(30)
    assert (tmp_path / "farewell").exists()


def test_one_that_stays_is_killed(context_for, project, tmp_path):
    driver = start_driver(context_for(command=f"echo $$ >pid; exec {project.bot} --stubborn"))
    driver.close(0.5)
    assert is_gone(int((tmp_path / "pid").read_text()))
