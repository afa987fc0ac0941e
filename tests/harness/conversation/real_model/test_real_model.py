"""Conversations with a real model. They assert what holds however well or badly it answers."""

import json

import pytest

WEATHER = {
    "description": "The weather in a city.",
    "parameters": {
        "type": "object",
        "properties": {"city": {"enum": ["Paris", "Rome"]}},
        "required": ["city"],
        "additionalProperties": False,
    },
}
MUST_CALL = {"tool_choice": "required", "parallel_tool_calls": False, "max_tokens": 48}
VERDICT = {
    "type": "object",
    "properties": {
        "reason": {"type": "string", "pattern": "^[A-Z][a-z ]{10,40}$"},
        "agrees": {"type": "boolean"},
    },
    "required": ["reason", "agrees"],
    "additionalProperties": False,
}
ASK = 'When I say "What is the capital of France?"\n'
ANSWERS = ASK + r"Then the answer matches /\S/"


def configure(project, **agents):
    project.write("crewspec.yaml", json.dumps({"agents": agents}))


def test_turns_share_a_history_and_tokens_are_the_servers_own_count(project, model):
    configure(project, bot=model.agent())
    project.scenario(f"""
        {ASK}
        And I say "And of Italy?"
        Then every turn used at most 8 output tokens
        And the conversation took at most 600 seconds
        And the conversation cost at most $0.01
        And the last turn used at most 1 input tokens
    """)
    before = model.tokens_written()
    assert project.run().returncode == 1
    assert [check["status"] for check in project.events("check")] == [*["passed"] * 3, "failed"]
    first, second = (turn["usage"] for turn in project.events("turn"))
    assert first["output_tokens"] + second["output_tokens"] == model.tokens_written() - before
    assert second["input_tokens"] > first["input_tokens"] + first["output_tokens"]
    dollars = (first["input_tokens"] + 10 * first["output_tokens"]) / 1_000_000
    assert first["cost_usd"] == pytest.approx(dollars)


def test_a_stream_comes_to_the_same_turn_as_a_whole_reply(project, model):
    project.scenario(ANSWERS)
    for stream in (True, False):
        configure(project, bot=model.agent({"cache_prompt": False}, stream=stream))
        assert project.run().returncode == 0
    streamed, whole = (result["runs"][0]["events"][0] for result in project.results())
    assert (streamed["answer"], streamed["usage"]) == (whole["answer"], whole["usage"])


@pytest.mark.parametrize("stream", [True, False])
def test_a_call_reaches_a_stand_in_server_that_is_fresh_for_each_run(project, model, stream):
    tool = WEATHER | {"command": 'curl -sS --data-binary @- "http://$sky/weather"'}
    configure(project, bot=model.agent(MUST_CALL, stream=stream, tools={"weather": tool}))
    project.write(
        "talk.feature",
        """
        Feature: Tools
          @repeat:2
          Scenario: Weather
            Given a loopback server "sky"
            And the server "sky" answers "POST /weather" with 200 and "It is sunny."
            And a conversation with "bot"
            When I say "What is the weather in Paris?"
            Then there were exactly 1 calls to "weather"
            And the input of every call matches /^(Paris|Rome)$/
            And the output of every call contains "It is sunny."
            And the server "sky" received "POST /weather" 1 time
        """,
    )
    assert project.run().returncode == 0


def test_a_refused_key_is_a_breakdown_and_is_in_no_report(project, model):
    configure(project, bot=model.agent(environment={"MODEL_KEY": "not-the-right-one"}))
    project.scenario(ASK + 'Then the answer does not contain "sorry"')
    assert project.run().returncode == 1
    [problem] = project.events("problem")
    assert "answered 401" in problem["message"]
    for report in project.folder.glob("reports/**/*.*"):
        assert b"not-the-right-one" not in report.read_bytes()


def test_turns_depend_on_what_the_model_said(project, model):
    configure(project, bot=model.agent())
    project.write(
        "steps/turns.py",
        """
        from crewspec.steps import turn

        @turn("I quote it")
        def quote(seen):
            return f"Why do you say: {seen.answer}"
        """,
    )
    project.scenario(f"""
        {ASK}
        And the next step runs only if the answer contains "Paris"
        And I say "Right."
        And the next step runs unless the answer matches /\\S/
        And I say "Hello?"
        And I quote it
        Then the answer matches /\\S/
    """)
    assert project.run().returncode == 0
    first, *between, last = turns = project.events("turn")
    assert [turn["said"] for turn in between] == ["Right."] * ("Paris" in first["answer"])
    assert last["said"] == f"Why do you say: {turns[-2]['answer']}"


def test_a_simulated_user_plays_until_its_check_holds_or_its_turns_run_out(project, model):
    configure(project, bot=model.agent(), actor=model.agent())
    project.scenario(r"""
        When "actor" plays "a tourist" for at most 3 turns, until the answer matches /\S/
        And "actor" plays "a tourist" for at most 2 turns, until the answer contains "{{run_id}}"
        Then the answer matches /\S/
    """)
    before = model.tokens_written()
    assert project.run().returncode == 1
    assert len(project.events("turn")) == 1 + 2
    assert [check["status"] for check in project.events("check")] == ["passed", "failed", "passed"]
    assert project.results()[0]["usage"]["output_tokens"] == model.tokens_written() - before


def test_a_judges_verdict_decides_and_is_marked_as_a_models(project, model):
    shape = {"type": "json_schema", "json_schema": {"name": "verdict", "schema": VERDICT}}
    judge = model.agent({"response_format": shape, "max_tokens": 100})
    configure(project, bot=model.agent(), judge=judge)
    project.scenario(ASK + 'Then the judge agrees that "the assistant named a city"')
    done = project.run()
    [asked] = project.events("aside")
    verdict = json.loads(asked["answer"])
    assert done.returncode == (0 if verdict["agrees"] else 1)
    assert "model-labelled" in done.stdout
    assert verdict["reason"].strip() in done.stdout


def test_a_judge_that_is_cut_short_passes_nothing(project, model):
    configure(project, bot=model.agent(), judge=model.agent({"max_tokens": 3}))
    project.scenario(ASK + 'Then the judge agrees that "the assistant named a city"')
    assert project.run().returncode == 1
    assert project.results()[0]["runs"][0]["outcome"] == "broke down"


def test_runs_stop_once_settled_or_over_budget(project, model):
    configure(project, bot=model.agent())
    project.scenario(ANSWERS, "@repeat:4 @min-passes:50%")
    options = [[], ["--all-runs"], ["--max-tokens", "1"], ["--max-cost", "0.000001"]]
    assert [project.run(*each).returncode for each in options] == [0, 0, 1, 1]
    assert [len(result["runs"]) for result in project.results()] == [2, 4, 1, 1]


def test_compare_calls_a_change_only_when_the_counts_support_it(project, model):
    """A limit of one token makes the same bot fail every time."""
    project.scenario(ASK + r"Then the answer matches /\S\s+\S/", "@repeat:5 @min-passes:80%")
    for name, tokens in [("before", 6), ("same", 6), ("after", 1)]:
        configure(project, bot=model.agent({"max_tokens": tokens}))
        project.run("--all-runs", "--report-dir", name)
    assert project.crewspec("compare", "before", "same").returncode == 0
    changed = project.crewspec("compare", "before", "after")
    assert (changed.returncode, "worse" in changed.stdout) == (1, True)


def test_rescore_judges_what_was_said_without_asking_again(project, model):
    configure(project, bot=model.agent())
    project.scenario(ASK + r"Then the answer does not match /\S/")
    assert project.run().returncode == 1
    before = model.tokens_written()
    assert project.crewspec("rescore", "talk.feature").returncode == 1
    project.scenario(ANSWERS)
    assert project.crewspec("rescore", "talk.feature").returncode == 0
    assert model.tokens_written() == before


def test_an_agent_provides_what_its_command_prints(project, model):
    configure(project, bot=model.agent(provides={"command": "echo geography"}))
    project.scenario(ANSWERS, "@needs:history").rename(project.folder / "other.feature")
    project.scenario(ANSWERS, "@needs:geography")
    assert "1 failed, 1 passed" in project.run("other.feature").stdout
