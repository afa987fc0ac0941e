"""The page, in a real Chromium that is offline."""

import shutil

import pytest
from crewspec.gherkin.vocabulary import packaged_scenarios
from crewspec.report.page import render
from crewspec.report.results import Mutation, SaboteurResult, Trial
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file. Any error in the page, or request for another file, fails the test."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    errors, requested, opened = [], set(), set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requested.add(request.url))

    def open_(path, fragment=""):
        opened.add(path.as_uri())
        page.goto(path.as_uri() + fragment)
        return page

    yield open_
    context.close()
    assert not errors
    assert requested == opened


@pytest.fixture
def page(visit, mixed_reports):
    return visit(mixed_reports / "index.html")


@pytest.fixture
def page_of(visit, tmp_path):
    def show(results):
        (tmp_path / "index.html").write_text(render(results), "utf-8")
        return visit(tmp_path / "index.html")

    return show


def test_it_opens_on_the_matrix_and_a_cell_leads_to_the_failure(page):
    expect(page.locator("h1")).to_contain_text("3 of 6 scenarios passed")
    expect(page.locator("#matrix")).to_be_in_viewport()
    page.locator(".cell", has_text="MIX-02").click()
    row = page.locator("#MIX-02")
    expect(row.locator(".step.failed")).to_contain_text("expected: no record of TASK-1")
    expect(row.locator(".step.skipped")).to_contain_text("not run")
    expect(row.locator(".exhibit.screen")).to_contain_text("Pondering <u>deeply</u>")
    assert set(row.locator(".channel").all_inner_texts()) == {"crew", "source", "agent", "log"}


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
    page.keyboard.type("no such thing")
    expect(page.get_by_text("No scenario matches")).to_be_visible()
    page.locator(".cell", has_text="MIX-01").click()
    expect(shown).to_have_count(6)
    for words, count in (("DRAFT.md pondering", 1), ("cafe\u0301", 2), ("update completed", 1)):
        page.get_by_role("searchbox").fill(words)
        expect(shown).to_have_count(count)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_and_fits_a_phone(visit, mixed_reports, scheme):
    page = visit(mixed_reports / "index.html", "#MIX-02")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 375, "height": 700})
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
    for selector in ("h1", ".facts", ".cell.passed", ".cell.skipped", ".why", ".channel"):
        ink = luminance(selector, "color")
        assert max(ink, paper) / min(ink, paper) >= 4.5, selector


def test_a_thousand_scenarios_are_searched_and_built_only_when_opened(page_of, results_of):
    page = page_of(results_of({f"S{n // 50}-{n}": "passed" for n in range(1000)}))
    page.get_by_role("searchbox").fill("s19-999")
    expect(page.locator("#shown")).to_have_text("1 of 1000")
    expect(page.locator(".step")).to_have_count(0)
    page.locator(".scenario:visible > summary").click()
    expect(page.locator(".step")).to_have_count(1)


def test_a_cell_leads_to_a_scenario_far_down_a_long_page(page_of, results_of):
    page = page_of(results_of({f"S{n // 50}-{n}": "passed" for n in range(1000)}))
    page.locator(".cell", has_text="777").click()
    expect(page.locator("#S15-777 .step")).to_be_in_viewport()


def test_a_run_with_nothing_but_a_problem_is_not_green(page_of, results_of):
    results = results_of({})
    results.problems = ["my.feature:3: undefined step <x>"]
    page = page_of(results)
    expect(page.locator("h1.failed")).to_contain_text("No scenario ran")
    expect(page.get_by_role("alert")).to_have_text(results.problems[0])


def test_the_saboteur_matrix_shows_a_survivor(page_of, results_of):
    results = results_of({"X-1": "passed", "X-2": "passed", "X-3": "passed"})
    trials = [Trial("X-1", "caught", "Then it holds", "seen: <no>"), Trial("X-3", "survived")]
    saboteur = SaboteurResult("lies", "Truth", trials)
    results.mutation = Mutation(["X-1", "X-2", "X-3"], [saboteur], ["lies survived X-3"])
    page = page_of(results)
    expect(page.locator(".trials tbody td")).to_have_text(["●", "", "✕"])
    expect(page.locator("h1.failed")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_text("lies survived X-3")


def test_a_conversation_shows_its_transcript(author, visit):
    author.crewspec("run", str(packaged_scenarios() / "conversations"))
    page = visit(author.path / "reports" / "index.html")
    page.locator(".cell").first.click()
    expect(page.locator(".scenario[open] .talk-run[open] .talk-answer").first).to_be_visible()
