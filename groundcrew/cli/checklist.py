"""Prints the findings of `crew doctor` and `crew source doctor`."""

from groundcrew.foundation.terminal import UNWRAPPED, Page, Style, print_json
from groundcrew.foundation.text import count
from groundcrew.setup.checks import Check, passed

_STYLES: dict[str, Style] = {"ok": "green", "warn": "yellow", "fail": "red"}


def report(checks: list[Check], *, as_json: bool) -> int:
    """Returns the exit code."""
    if as_json:
        print_json({"version": 1, "ok": passed(checks), "checks": checks})
    else:
        page = Page.for_stdout(UNWRAPPED)
        for check in checks:
            text, lead = f"{check.name}: {check.detail}", f"{check.status:6}"
            page.paragraph(text, lead=lead, lead_style=_STYLES[check.status])
        statuses = [check.status for check in checks]
        problems, warnings = statuses.count("fail"), statuses.count("warn")
        verdict = f"{count(problems, 'problem')} to fix" if problems else "All checks passed"
        page.heading(
            f"{verdict}, with {count(warnings, 'warning')}." if warnings else f"{verdict}."
        )
        page.show()
    return 0 if passed(checks) else 1
