"""aruba: the summaries of Cucumber, RSpec and Minitest."""

from . import Aruba, output, then

SHOULD_PASS = "should {failing?not }[all ]pass"


def _summary(aruba: Aruba, failing: bool, words: str, *, there: bool) -> None:
    output.contains(aruba, "output", None, not there, False, words)
    output.exit_status(aruba, False, int(failing))


def _shows(aruba: Aruba, regex: bool, text: str) -> None:
    if regex:
        output.matches(aruba, False, text)
    else:
        output.contains(aruba, "output", None, False, False, text)


@then("the feature[s] " + SHOULD_PASS, example="the features should all pass")
def features(aruba: Aruba, failing: bool) -> None:
    _summary(aruba, failing, " failed)", there=failing)
    if not failing:
        _summary(aruba, failing, " undefined)", there=False)


@then("the {kind:spec|tests}[s] should all pass", example="the specs should all pass")
def all_pass(aruba: Aruba, kind: str) -> None:
    _summary(aruba, False, _counted(kind, 0), there=True)


@then(
    "the {kind:spec|tests}[s] should not[ all] pass[ with {failures:digits} failure[s]]",
    example="the specs should not pass with 2 failures",
)
def some_fail(aruba: Aruba, kind: str, failures: int | None) -> None:
    _summary(aruba, True, _counted(kind, failures or 0), there=failures is not None)


@then(
    f"the {{kind:feature|spec|test}}[s] {SHOULD_PASS} with{{regex? regex}}:",
    example="the specs should all pass with:\n2 examples",
    doc="text",
)
def summary_with(aruba: Aruba, kind: str, failing: bool, regex: bool, docstring: str) -> None:
    """For tests, aruba wants "0 errors" in the output only if they fail."""
    if kind == "feature":
        features(aruba, failing)
    else:
        _summary(aruba, failing, _counted(kind, 0), there=failing == (kind == "test"))
    _shows(aruba, regex, docstring)


def _counted(kind: str, count: int) -> str:
    return f"{count} {'failures' if kind == 'spec' else 'errors'}"
