"""The address, the history and the keyboard, in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect

FAILING = ("S1-25", "S2-50")


@pytest.fixture
def long_run(results_of):
    ids = [f"S{n // 20}-{n}" for n in range(60)]
    return results_of({id: "failed" if id in FAILING else "passed" for id in ids})


def test_the_address_follows_and_back_and_reload_keep_the_place(page_of, long_run):
    page = page_of(long_run)
    opened, search = page.locator(".scenario[open] > summary > code"), page.get_by_role("searchbox")
    page.locator("label", has_text="Passed").click()
    search.press_sequentially("name s2")
    page.locator("#S2-55 > summary").click()
    page.locator("#S2-57 > summary").click()
    expect(page).to_have_url(re.compile(r"#S2-57\?status=passed&q=name\+s2$"))
    scrolled = page.evaluate("scrollBy(0, -30), scrollY")

    page.reload()
    expect(opened).to_have_text(["S2-55", "S2-57"])
    expect(search).to_have_value("name s2")
    page.wait_for_function(f"() => scrollY === {scrolled}")

    page.go_back()
    expect(opened).to_have_text(["S2-55"])
    page.go_back()
    page.go_back()  # over the whole search, not one key of it
    expect(search).to_have_value("")
    expect(page.locator("#shown")).to_have_text("58 of 60")
    page.go_back()
    expect(page.get_by_role("radio", name="All")).to_be_checked()


def test_back_from_a_cell_returns_to_the_grid(page_of, long_run):
    page = page_of(long_run)
    page.locator(".cell.failed").last.click()
    expect(page.locator("#S2-50 .step")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("h1")).to_be_in_viewport()


def test_a_link_leads_to_the_same_scenario_after_others_have_come(page_of, results_of):
    def results(*names):
        found = results_of({f"X-{n}": "passed" for n in range(len(names))})
        for scenario, name in zip(found.scenarios, names, strict=True):
            scenario.id, scenario.name, scenario.label = None, name, name
        return found

    odd = "100% sure? #1 & a+b, café"
    page = page_of(results("First", odd))
    page.locator(".cell").last.click()
    link = page.evaluate("location.hash")
    page = page_of(results("New", "First", "Newer", odd), link)
    expect(page.locator(".scenario[open] .name")).to_have_text(odd)
    page = page_of(results("First", "Last"), link)
    expect(page.locator("#missing")).to_contain_text(f"no scenario X.feature::{odd}")


def test_a_link_to_a_filter_that_this_run_lacks_shows_nothing(page_of, results_of):
    page = page_of(results_of({"X-1": "passed", "X-2": "passed"}), "#?status=failed&tag=gone")
    page.get_by_role("link", name="Show all").click()
    expect(page.locator(".scenario:visible")).to_have_count(2)


def test_focus_never_hides_under_the_filter_bar(page_of, long_run):
    page = page_of(long_run)
    page.set_viewport_size({"width": 660, "height": 300})
    page.locator("#S2-59 > summary").focus()
    clear = """() => document.activeElement.getBoundingClientRect().top
        >= document.getElementById("filters").getBoundingClientRect().bottom"""
    for key in ["Shift+Tab"] * 10 + ["k"] * 10:
        page.keyboard.press(key)
        assert page.evaluate(clear)
    expect(page.locator("#S1-39 > summary")).to_be_focused()


def test_the_keyboard_alone_gets_from_the_top_to_each_failure(page_of, long_run):
    page = page_of(long_run)
    for key in ("Tab", "Tab", "ArrowRight", "Tab"):  # the count, the grid, and out of it
        page.keyboard.press(key)
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#S1-26[open] > summary")).to_be_focused()
    for failure in reversed(FAILING):
        page.keyboard.press("f")
        expect(page.locator(f"#{failure}[open] > summary")).to_be_focused()
    page.keyboard.press("c")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.keyboard.type("/of s0-7\n\n")
    expect(page.locator("#S0-7[open] > summary")).to_be_focused()
