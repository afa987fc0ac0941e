"""A pull request in words, for every face of status."""

from collections import Counter
from collections.abc import Iterator

from groundcrew.foundation.clock import age
from groundcrew.foundation.text import one_line, some_of
from groundcrew.status.model import Account, PullView, RunView

_VERDICTS = {
    "approved": "approved",
    "changes-requested": "asks for changes",
    "commented": "commented",
    "dismissed": "was dismissed",
}
_MOST_REVIEWS = 5


def lines(run: RunView | Account) -> list[str]:
    found = [line for pull in run.pull_requests for line in _of(pull)]
    return [one_line(line) for line in (*found, run.follow_up) if line]


def _of(pull: PullView) -> Iterator[str]:
    if pull.url is None:
        why = ", since no forge in the config serves its remote"
        yield f"{pull.repo}: no pull request{why if pull.state == 'no-forge' else ' yet'}"
        return
    name = f"{pull.repo}: pull request {pull.url}"
    if pull.unknown:
        # Its checks are left out, since an old green is worse than none.
        before = f"; it was {pull.state} {age(pull.seen_at)} ago" if pull.seen_at else ""
        yield f"{name} is in an unknown state ({pull.unknown}){before}"
    elif pull.seen_at is None:
        yield (
            f"{name} was merged" if pull.state == "merged" else f"{name}; how it stands is unknown"
        )
    elif pull.not_yet_on:
        yield f"{name} is merged into {pull.base}, and not seen on {pull.not_yet_on} yet"
    else:
        conflict = f", in conflict with {pull.base}" if pull.conflict == "yes" else ""
        lacking = ", without the latest delivery" if pull.lacks_delivery else ""
        facts = f"{pull.state} at {(pull.head or '')[:7]}{lacking}{conflict}"
        yield f"{name} is {facts} (seen {age(pull.seen_at)} ago)"
        earlier = f" (seen {age(pull.checks_seen_at)} ago)" if pull.checks_seen_at else ""
        whose = " of that earlier commit" if pull.lacks_delivery else ""
        yield f"checks{whose}: {_checks(pull)}{earlier}"
        if pull.reviews:
            yield f"reviews: {_reviews(pull)}"


def _checks(pull: PullView) -> str:
    failed = [check.name for check in pull.checks if check.state == "failed"]
    others = Counter(check.state for check in pull.checks if check.state != "failed")
    parts = [f"{some_of(failed)} failed"] if failed else []
    return ", ".join([*parts, *(f"{n} {state}" for state, n in others.items())]) or "none"


def _reviews(pull: PullView) -> str:
    said = (
        f"{it.author or 'a deleted account'} {_VERDICTS[it.verdict]}"
        + (f" (not passed on: {it.withheld})" if it.withheld else "")
        for it in reversed(pull.reviews)
    )
    return some_of(list(dict.fromkeys(said)), _MOST_REVIEWS)
