import msgspec
from crewspec.conversation import Call, Command, Turn
from crewspec.conversation.transcript import CheckResult, ConversationResult, Run, RunProblem
from crewspec.conversation.turns import Usage
from crewspec.report.page import render
from crewspec.report.results import FORMAT, VERSION, Results, Scenario


def page_of(*runs):
    numbered = [Run.of(number, 1.0, events) for number, events in enumerate(runs, 1)]
    conversation = msgspec.to_builtins(ConversationResult.of("bot", 1, numbered))
    scenario = Scenario("a", "a", "Talk", "a.feature", 1, "passed", 1.0, conversation=conversation)
    return render(Results(FORMAT, VERSION, "crew", "Linux", 0.0, 1.0, [scenario]))


def test_it_shows_pass_rates_and_what_was_spent():
    turn = Turn("Hello", usage=Usage(1200, 30, 0.25))
    page = page_of(
        [turn, CheckResult(5, "polite", "passed")], [turn, CheckResult(5, "polite", "failed")]
    )
    assert "1/2 runs passed (needs 1) · 2,400 tokens in, 60 out · $0.5000" in page
    assert "<td>1/2</td>" in page


def test_markup_from_an_agent_stays_text():
    text = "<img src=x>"
    page = page_of(
        [
            Turn(text, [Call(text, {text: text}, text)], text),
            Command(text, 1, text),
            CheckResult(5, text, "failed", text),
            RunProblem(6, "agent", text, text),
        ]
    )
    assert "<img" not in page
    assert page.count("&lt;img src=x&gt;") >= 13
