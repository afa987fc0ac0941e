"""What changes at a tracker"""

from .. import given, when
from . import Quirk, Tracker


@when("a person deletes issue {number:d}", example="a person deletes issue 1")
def delete(tracker: Tracker, number: int) -> None:
    """For good: it is not in a bin. On GitHub, a later issue has to exist."""
    del tracker.site.issues[tracker.issue(number).number]


@given(
    "the tracker has {quirk:a retired API version|issues turned off|a scoped token}",
    example="the tracker has a scoped token",
)
def have(tracker: Tracker, quirk: Quirk) -> None:
    """The first two are GitHub's, which retires 2022-11-28. The token is Jira's."""
    tracker.site.quirks.add(quirk)
