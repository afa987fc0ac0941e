import pytest
from crewspec.conversation.config import find_agent, read_agents
from crewspec.conversation.errors import Mistake
from crewspec.conversation.tags import read_tags

CLEAN = "agents:\n  bot:\n    driver: repl\n    command: python3 bôt.py\n"
HTTP = "agents:\n  bot:\n    driver: http\n    url: http://127.0.0.1:1/v1\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace("repl", "REPL").encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
    ],
)
def test_the_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "crewspec.yaml").write_bytes(saved)
    assert read_agents(tmp_path / "crewspec.yaml")["bot"].command == "python3 bôt.py"


def test_the_nearest_file_above_the_feature_wins_and_then_the_current_folder(tmp_path):
    for folder in ("project", "project/inner", "here"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "crewspec.yaml").write_text(CLEAN)
    here = tmp_path / "here"
    inner = tmp_path / "project/inner"
    assert find_agent("bot", inner / "deep/a.feature", here).folder == inner
    assert find_agent(None, tmp_path / "packaged/a.feature", here).folder == here


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected `agents:`"),
        ("agent: {}", 'unknown key "agent"; did you mean "agents"'),
        ("agents:\n  bot: [", r"crewspec.yaml:2: expected"),
        ("agents: {bot: {command: x}}", "agents.bot: needs a `driver`"),
        ("agents: {bot: {driver: cluade}}", 'did you mean "claude"'),
        ("agents: {bot: {driver: repl}}", "missing required field `command`"),
        (CLEAN + "    dump_folder: x", 'did you mean "dump-folder"'),
        (CLEAN.replace("python3 ", "python3\xa0"), "`command` has a no-break space"),
        (CLEAN + "    timeout: 0", "> 0.0 - at `timeout`"),
        (CLEAN + "    prompt: '('", "not a regular expression"),
        (CLEAN + "    prompt: '>*'", "matches before anything"),
        (CLEAN + "    dump-folder-inside: /x", "needs `dump-folder`"),
        (HTTP.replace("http://", ""), "`url` has to be like"),
        (HTTP + "    command: x", 'unknown key "command"'),
        (HTTP + "    api-key: ${KEY", "write a variable as"),
        (HTTP + "    tools: {find: {}}", "either a `command` or a `result`"),
        (HTTP + "    tools: {today: {result: 2027-01-02}}", "such as a date; quote it"),
        (HTTP + "    parameters: {stream: false}", "cannot have `stream`"),
        (CLEAN + "  bot: {driver: codex}", ':5: "bot" is given twice'),
        (CLEAN + "  other: {driver: codex}", "with --agent: bot, other"),
    ],
)
def test_a_bad_file_says_what_to_change(tmp_path, text, message):
    (tmp_path / "crewspec.yaml").write_text(text)
    with pytest.raises(Mistake, match=message):
        find_agent(None, tmp_path / "a.feature", tmp_path)


@pytest.mark.parametrize(
    ("levels", "option", "expected"),
    [
        ([[]], None, (1, 1)),
        ([["repeat:3"]], None, (3, 3)),
        ([["repeat:3"]], 5, (5, 5)),
        ([["repeat:3", "min-passes:2"]], 5, (5, 4)),
        ([["repeat:3", "min-passes:2"]], 1, (1, 1)),
        ([["repeat:3", "min-passes:2"], ["Repeat:5"]], None, (5, 2)),
    ],
)
def test_runs_and_passes(levels, option, expected):
    assert read_tags(levels, option)[:2] == expected
