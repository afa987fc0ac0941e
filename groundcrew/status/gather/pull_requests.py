"""The pull requests of runs, as the last tick saw them. No forge is asked."""

import re
from collections.abc import Iterator, Sequence

from groundcrew.config.model import Config
from groundcrew.dispatch.pull_requests import concerns, events, hearing, notes, outlook
from groundcrew.dispatch.pull_requests.decide import MOST_ROUNDS, repos_of
from groundcrew.dispatch.pull_requests.notes import RepoNotes, Sighting
from groundcrew.dispatch.pull_requests.outlook import Outlook
from groundcrew.foundation import clock
from groundcrew.foundation.text import some_of
from groundcrew.run.following import Following
from groundcrew.run.snapshot import Snapshot
from groundcrew.status.model import ForgeCheck, Problem, PullView, ReviewView, RunView, crew

_LIKE_A_PULL_REQUEST = re.compile(r"https?://\S+/(pulls?|merge_requests)/\d+")


def add_to(
    runs: Sequence[RunView], problems: list[Problem], config: Config, snapshot: Snapshot
) -> int:
    """Says how many slots the next tick gives to follow-ups."""
    by_task, known = {run.task_id: run for run in runs}, notes.load()
    failing: dict[str, list[str]] = {}
    tasks = outlook.of(config, outlook.followed(snapshot), known, snapshot)
    for task in tasks:
        if (run := by_task.get(task.record.task_id)) is None:
            continue
        run.pull_requests = [_view(task, repo) for repo in repos_of(task.record)]
        run.follow_up = _follow_up(task)
        if task.follows_up or _is_at_a_follow_up(task):
            # No person is needed for what a follow-up sees to.
            problems[:] = [
                p for p in problems if (p.kind, p.task_ids) != ("conflict", [run.task_id])
            ]
        problems += (
            Problem(
                kind="pull-request",
                message=it.message,
                command=crew(*it.command),
                task_ids=[run.task_id],
            )
            for it in concerns.of(task.record, task.notes, task.decision)
        )
        problems += _unconfirmed(run)
        for view in run.pull_requests:
            if view.unknown and view.forge not in known.limited_until:
                failing.setdefault(f"{view.forge} does not say: {view.unknown}", []).append(
                    run.task_id
                )
    for why, task_ids in failing.items():
        message = f"how pull requests stand is unknown, since {why}"
        problems.append(
            Problem(kind="forge", message=message, command=crew("doctor"), task_ids=task_ids)
        )
    return outlook.slots_wanted(tasks)


def _view(task: Outlook, repo: str) -> PullView:
    following, found = task.record.following or Following(), task.notes.repos.get(repo, RepoNotes())
    published, delivered = following.published.get(repo), (task.record.commits or {}).get(repo)
    if published is None:
        return PullView(repo=repo, state="no-forge" if found.unserved else "unpublished")
    view = PullView(
        repo=repo,
        state="unpublished" if published.number is None else "unknown",
        forge=published.forge,
        number=published.number,
        url=published.url,
        unknown=found.unknown,
    )
    if sighting := found.sighting_of(published):
        _add_sighting(view, sighting, following)
        head = sighting.pull.head
        is_unpushed = delivered not in (None, published.commit, head)
        view.lacks_delivery = is_unpushed or head == published.replaced
    return view


def _add_sighting(view: PullView, sighting: Sighting, following: Following) -> None:
    pull = sighting.pull
    view.state, view.seen_at = pull.state, clock.stamp(sighting.at)
    view.head, view.base, view.conflict = pull.head, pull.base, pull.conflict
    if sighting.arrival and not sighting.on_default:
        view.not_yet_on = sighting.arrival.default
    view.checks = [ForgeCheck(name=it.name, state=it.state, url=it.url) for it in pull.checks]
    if pull.checks_seen_at:
        view.checks_seen_at = clock.stamp(pull.checks_seen_at.timestamp())
    for review in sorted(pull.reviews, key=lambda it: it.at):
        if not (review.superseded or hearing.is_agents(review)):
            why = hearing.why_unheard(review, sighting, ungated=following.ungated)
            at = clock.stamp(review.at.timestamp())
            view.reviews.append(
                ReviewView(author=review.author, verdict=review.verdict, ts=at, withheld=why)
            )


def _is_at_a_follow_up(task: Outlook) -> bool:
    following = task.record.following
    return following is not None and following.rounds > 0 and not task.record.is_complete


def _follow_up(task: Outlook) -> str | None:
    decision, rounds = task.decision, (task.record.following or Following()).rounds
    if task.follows_up:
        when = f"waits, since {task.wait}" if task.wait else "begins at the next tick"
        return f"a follow-up {when}: {task.occasion}"
    if any(task.notes.of(repo).checking is not None for repo in decision.publish):
        return "crew has rebased it, so it is checked again before it is pushed"
    if decision.settles_at:
        review = events.in_brief(decision.settling)
        return f"a follow-up waits until {clock.local(decision.settles_at)} for {review} to settle"
    if _is_at_a_follow_up(task):
        return f"this run is a follow-up: {task.occasion}"
    return f"{rounds} of {MOST_ROUNDS} rounds used" if rounds else None


def _unconfirmed(run: RunView) -> Iterator[Problem]:
    """Only once the pull request of each of its repos is known."""
    pulls = run.pull_requests
    if not (pulls and all(it.url for it in pulls) and run.is_complete):
        return
    for artifact in run.reported.artifacts:
        is_one = artifact.kind == "pr" or _LIKE_A_PULL_REQUEST.match(artifact.locator)
        if is_one and not any(_names(artifact.locator, it) for it in pulls):
            yield Problem(
                kind="unconfirmed",
                message=f"it reported {artifact.locator}, but for its branch the forge has "
                + some_of([it.url or "" for it in pulls]),
                command=crew("log", run.task_id),
                task_ids=[run.task_id],
            )


def _names(locator: str, pull: PullView) -> bool:
    """A link may lead to one of its tabs or comments, and people also write `#12`."""
    spellings = rf"{re.escape(pull.url or '')}([/#?].*)?|(\S*#)?{pull.number}"
    return re.fullmatch(spellings, locator.strip(), re.IGNORECASE) is not None
