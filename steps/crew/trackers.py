"""Linear, Jira and GitHub"""

from functools import partial

from .. import given, rows, then, when
from . import CrewWorld, Fault, Tracker, matchers


@given(
    "the only source is a {vendor:Linear|Jira|GitHub} stand-in",
    example="the only source is a Linear stand-in",
)
def connect(tracker: Tracker, vendor: str) -> None:
    """Issue 1 is `linear:ENG-1`, `jira:ENG-1` or `github:acme/alpha#1`; `${TOKEN}` its secret."""
    tracker.connect(vendor)


@given(
    "the tracker has the issues:",
    columns=("title", "description", "labels", "state", "assignee", "priority", "blockers"),
    choices={"priority": ("urgent", "high", "medium", "low")},
    example="the tracker has the issues:\n| title | priority |\n| Fix it | urgent |",
)
def issues(tracker: Tracker, datatable: list[list[str]]) -> None:
    """Numbered from 1. By default each is in Todo, is mine, and has the label agent-scripted."""
    for row in rows(datatable):
        tracker.add(row)


@given("the tracker has {count:d} [more ]issue[s]", example="the tracker has 1000 issues")
def many_issues(tracker: Tracker, count: int) -> None:
    for _ in range(count):
        tracker.add({})


@given('the tracker has no state "{state}"', example='the tracker has no state "In Review"')
def no_state(tracker: Tracker, state: str) -> None:
    tracker.check_state(state)
    tracker.site.states.remove(state)


@given(
    "the tracker has one {fault:rate limit|outage|lost answer} coming",
    example="the tracker has one rate limit coming",
)
def misbehave(tracker: Tracker, fault: Fault) -> None:
    """A rate limit lasts ten minutes. The answer that is lost is to a comment that it kept."""
    tracker.site.faults.append(fault)


@when('a person moves issue {number:d} to "{state}"', example='a person moves issue 1 to "Done"')
def move(tracker: Tracker, number: int, state: str) -> None:
    tracker.check_state(state)
    tracker.issue(number).state = state


@given(
    'the machine "{machine}" has claimed issue {number:d}',
    example='the machine "attic-0badcafe" has claimed issue 1',
)
def claim_elsewhere(tracker: Tracker, machine: str, number: int) -> None:
    """From "Todo", in the round after any that the issue has had."""
    issue, later = tracker.issue(number), len(tracker.site.claims(number)) + 1
    mark = f"crew claim of round {later} by {machine} from Todo"
    tracker.site.post(issue, f"**crew: claimed**\n\n`{mark}`", "me")
    issue.state = "In Progress"


@then('issue {number:d} is in "{state}"', example='issue 1 is in "In Review"')
def in_state(world: CrewWorld, tracker: Tracker, number: int, state: str) -> None:
    """On GitHub, the label that stands for that state."""
    tracker.check_state(state)
    world.expect.equal(f"the state of issue {number}", lambda: tracker.issue(number).state, state)


@then(
    "issue {number:d} has {count:d} comment[s][, the last with {texts:list}]",
    example='issue 1 has 1 comment, the last with "delivered"',
)
def comments(
    world: CrewWorld, tracker: Tracker, number: int, count: int, texts: list[str] | None
) -> None:
    """The comments by which machines claim the issue are not counted."""
    tracker.issue(number)
    comments = partial(tracker.site.comments, number)
    world.expect.eventually(
        f"{count} comment(s) on issue {number}", comments, lambda seen: len(seen) == count
    )
    if texts:
        last = world.subject("the last comment", lambda: next(reversed(comments()[:count]), None))
        last.has(matchers.CONTAINS_ALL, texts)


@then("the tracker had {count:d} request[s]", example="the tracker had 1 request")
def requests(world: CrewWorld, tracker: Tracker, count: int) -> None:
    seen = [f"{request.method} {request.path}" for request, _ in tracker.site.exchanges]
    world.expect.now(f"{count} request(s)", seen, len(seen) == count)
