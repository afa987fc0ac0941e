"""What the page shows, in a real Chromium."""

import re
import shlex

import msgspec
import pytest
from crewspec.conversation import Call, Command, Turn
from crewspec.conversation.transcript import CheckResult, ConversationResult, Run, RunProblem
from crewspec.conversation.turns import Usage
from crewspec.gherkin.vocabulary import packaged_scenarios
from crewspec.report.page import render
from crewspec.report.results import Event, Mutation, SaboteurResult, Subject, Trial, load
from playwright.sync_api import expect

PHONE = {"width": 375, "height": 700}


@pytest.fixture
def talk(results_of):
    """Results with one conversation, whose runs have these events."""

    def results(*runs):
        numbered = [Run.of(number, 1.0, events) for number, events in enumerate(runs, 1)]
        found = results_of({"TALK-1": "passed"})
        conversation = ConversationResult.of("bot", 1, numbered)
        found.scenarios[0].conversation = msgspec.to_builtins(conversation)
        return found

    return results


def test_it_opens_on_the_matrix_and_a_cell_leads_to_the_failure(page):
    expect(page.locator("h1")).to_contain_text("3 of 7 scenarios passed")
    expect(page.locator("#matrix")).to_be_in_viewport()
    page.locator(".cell", has_text="MIX-02").click()
    row = page.locator("#MIX-02")
    expect(row.locator(".step.failed")).to_contain_text("expected: no record of TASK-1")
    expect(row.locator(".step.skipped")).to_contain_text("not run")
    expect(row.locator(".exhibit.screen")).to_contain_text("Pondering <u>deeply</u>")
    assert set(row.locator(".channel").all_inner_texts()) >= {"crew", "source", "agent", "log"}
    expect(row.locator(".step.failed .last-command").first).to_contain_text("(exit 0)")


def test_the_header_says_what_was_tested_and_selected(page):
    facts = page.locator("#facts dd")
    expect(facts.nth(0)).to_have_text("crew, started as './my crew'")
    expect(facts.nth(1)).to_contain_text("crewspec run . -n 2 --report-dir out/today")
    expect(facts.nth(1)).to_contain_text("7 scenarios")


def test_a_worlds_home_is_shortened(visit, mixed_reports):
    row = visit(mixed_reports / "index.html", "#MIX-02").locator("#MIX-02")
    expect(row.locator(".exhibit.record").first).to_contain_text('"workspaceDirectory": "~/dev/')


def test_the_copied_command_runs_just_that_row_with_the_same_crew(page, mixed_reports, author):
    page.locator(".scenario", has_text="café two").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    program, *arguments = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    author.write("mixed.feature", (mixed_reports / "../../mixed.feature").read_text())
    author.write("conftest.py", (mixed_reports / "../../conftest.py").read_text())
    author.write("my crew", "#!/bin/sh").chmod(0o755)
    author.crewspec(*arguments)
    again = load(author.path / "reports")
    assert (program, again.crew) == ("crewspec", "'./my crew'")
    assert [scenario.name for scenario in again.scenarios] == ["No ID, café two"]


def test_a_stopped_run_shows_what_did_not_run(page_of, results_of):
    results = results_of({"A-1": "passed"})
    results.not_run = results_of({"A-2": "not run", "B-1": "not run"}).scenarios
    results.stopped, results.problems = True, ["The run was stopped by SIGTERM."]
    page = page_of(results)
    expect(page.locator("h1.failed")).to_contain_text("Stopped: 1 of 3 scenarios passed")
    expect(page.locator(".score")).to_have_text(["1/2", "0/1"])
    page.get_by_role("link", name="2 not run").click()
    expect(page.locator(".scenario:visible > summary > code")).to_have_text(["A-2", "B-1"])


def test_without_javascript_the_verdict_and_the_failures_are_there(browser, mixed_reports):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((mixed_reports / "index.html").as_uri())
        assert re.search(r"3 of 7.*MIX-02.*no record of TASK-1", page.inner_text("body"), re.S)


def test_the_page_of_another_program_does_not_speak_of_crew(results_of):
    results = results_of({"X-1": "failed"}, crew="")
    results.tested = [Subject("program", "wc", "/usr/bin/wc")]
    assert not re.search(r"\bcrew\b", render(results))


def test_skipped_never_looks_passed(page_of, results_of):
    page = page_of(results_of({"X-1": "passed", "X-2": "skipped"}))
    expect(page.locator("h1.skipped")).to_contain_text("1 of 2 scenarios passed")
    looks = page.locator(".cell").evaluate_all("all => all.map(c => getComputedStyle(c).color)")
    assert len(set(looks)) == 2
    expect(page.locator("#X-2 > summary").get_by_role("img", name="skipped")).to_be_visible()


def test_markup_in_a_task_title_stays_text(visit, mixed_reports):
    page = visit(mixed_reports / "index.html", "#MIX-01")
    title = "</script><img src=x onerror=document.body.remove()>"
    expect(page.locator("#MIX-01 td", has_text=title)).to_be_visible()
    page.locator("#MIX-01 .event summary", has_text="starts").click()
    expect(page.locator("#MIX-01 .event[open] pre")).to_contain_text(title)
    expect(page.locator("#MIX-02 .name")).to_contain_text("A check <b>fails</b>")
    expect(page.locator("img, u, h2 i")).to_have_count(0)


def test_filters_and_search_combine(page):
    shown = page.locator(".scenario:visible")
    page.locator("label", has_text="Failed").click()
    expect(shown).to_have_count(2)
    page.get_by_label("Tag").select_option("wrong")
    expect(shown).to_contain_text(["MIX-02"])
    page.keyboard.press("/")
    page.keyboard.type('"no such thing"')
    expect(page.get_by_text("No scenario matches")).to_be_visible()
    page.locator(".cell", has_text="MIX-01").click()
    expect(shown).to_have_count(7)
    for words, count in (
        ("DRAFT.md pondering", 1),
        ("cafe\u0301", 3),
        ('"update TASK-1 completed"', 1),
    ):
        page.get_by_role("searchbox").fill(words)
        expect(shown).to_have_count(count)


def test_search_finds_output_and_says_where_but_nothing_that_is_never_shown(page_of, results_of):
    results = results_of({"X-1": "failed", "X-2": "passed"})
    results.scenarios[0].message = "the terminal's own heading"
    results.scenarios[1].timeline = [Event(1, "wc", "wc -l", detail="first\n12 Needles\nlast")]
    page = page_of(results)
    page.get_by_role("searchbox").fill("heading")
    expect(page.get_by_text("No scenario matches")).to_be_visible()
    page.get_by_role("searchbox").fill("needle")
    expect(page.locator(".scenario:visible .found")).to_have_text("in the output: 12 Needles")
    page.locator("#X-2 > summary").click()
    expect(page.locator("#X-2 .event pre")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_and_fits_a_phone(visit, mixed_reports, scheme):
    page = visit(mixed_reports / "index.html", "#MIX-02")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    def luminance(selector, key):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{key}")
        parts = [int(part) / 255 for part in colour[4:-1].split(",")]
        linear = [((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.05 + sum(
            w * part for w, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True)
        )

    paper = luminance("body", "backgroundColor")
    assert (paper > 0.5) == (scheme == "light")
    for selector in ("h1", "#facts", ".cell.passed", ".cell.skipped", ".why", ".channel"):
        ink = luminance(selector, "color")
        assert max(ink, paper) / min(ink, paper) >= 4.5, selector


def test_a_thousand_scenarios_are_searched_and_built_only_when_opened(page_of, results_of):
    page = page_of(results_of({f"S{n // 50}-{n}": "passed" for n in range(1000)}))
    page.get_by_role("searchbox").fill("s19-999")
    expect(page.locator("#shown")).to_have_text("1 of 1,000")
    expect(page.locator(".step")).to_have_count(0)
    page.locator(".scenario:visible > summary").click()
    expect(page.locator(".step")).to_have_count(1)


def test_a_cell_leads_to_a_scenario_far_down_a_long_page(page_of, results_of):
    page = page_of(results_of({f"S{n // 50}-{n}": "passed" for n in range(1000)}))
    page.get_by_role("link", name="S15-777 ").click()
    expect(page.locator("#S15-777 .step")).to_be_in_viewport()


def test_a_run_with_nothing_but_a_problem_is_not_green(page_of, results_of):
    results = results_of({})
    results.problems = ["my.feature:3: undefined step <x>"]
    page = page_of(results)
    expect(page.locator("h1.failed")).to_contain_text("No scenario ran")
    expect(page.get_by_role("alert")).to_have_text(results.problems[0])
    results.scenarios = results_of({"X-1": "passed"}).scenarios  # under xdist, the rest still run
    expect(page_of(results).locator("h1.failed")).to_contain_text("Incomplete: 1 of 1")


def test_the_saboteur_matrix_shows_a_survivor_even_of_one_row(page_of, results_of):
    results = results_of({"X-1": "passed", "X-2": "passed", "X-3": "passed"})
    rows = [Trial("X-3", "caught"), Trial("X-3", "survived"), Trial("X-3", "caught")]
    saboteur = SaboteurResult("lies", "Truth", [Trial("X-1", "caught", "Then", "<no>"), *rows])
    results.mutation = Mutation(["X-1", "X-2", "X-3"], [saboteur], ["lies survived X-3"])
    page = page_of(results)
    expect(page.locator(".trials tbody td")).to_have_text(["●", "", "✕"])
    expect(page.locator("td.survived")).to_have_attribute("title", "X-3: survived in 1 of 3 rows")
    expect(page.locator("h1.failed")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_text("lies survived X-3")


def test_a_conversation_shows_its_transcript(author, visit):
    author.crewspec("run", str(packaged_scenarios() / "conversations"))
    page = visit(author.path / "reports" / "index.html")
    page.locator(".cell").first.click()
    expect(page.locator(".scenario[open] .transcript[open] .answer").first).to_be_visible()
    tested = page.locator("#facts dd").first
    expect(tested).to_contain_text("the agent support-bot, started as python3")
    expect(tested).not_to_contain_text("crew")
    expect(page.locator(".rerun code")).to_have_text(
        "crewspec run conversations/support-bot.feature:6"
    )


def test_pass_rates_stay_on_a_phone_beside_a_long_check(page_of, talk):
    turn, label = Turn("Hello", usage=Usage(1200, 30, 0.25)), "matches /" + "x" * 200 + "/"
    page = page_of(talk(*([turn, CheckResult(5, label, each)] for each in ("passed", "failed"))))
    page.set_viewport_size(PHONE)
    expect(page.locator(".conversation h3")).to_contain_text(
        "1/2 runs passed (needs 1), rate 50% (1 to 99%) · 2,400 tokens in, 60 out · $0.5000"
    )
    rate = page.locator(".rates td", has_text="1/2")
    expect(rate).to_contain_text("50% (1 to 99%)")
    rate.evaluate("cell => scrollBy(0, Math.floor(cell.getBoundingClientRect().top))")
    expect(rate).to_be_in_viewport(ratio=1)


def test_markup_from_an_agent_stays_text(page_of, talk):
    text = "<img src=x>"
    turn = Turn(text, [Call(text, {text: text}, text)], text)
    others = [Command(text, 1, text), CheckResult(5, text, "failed", text)]
    page = page_of(talk([turn, *others, RunProblem(6, "agent", text, text)]))
    expect(page.locator("img")).to_have_count(0)
    assert page.locator(".conversation").text_content().count(text) >= 13
