"""Asks each forge about all of its pull requests, in one call, and notes the answers."""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from groundcrew.bundling.answers import BundleError
from groundcrew.config.model import Config
from groundcrew.dispatch.pull_requests import arriving, events
from groundcrew.dispatch.pull_requests.forges import Forges
from groundcrew.dispatch.pull_requests.notes import Notes, RepoNotes, Sighting, reference_of
from groundcrew.dispatch.pull_requests.remotes import Remote
from groundcrew.forges.forge import Poll
from groundcrew.forges.protocol import PullRequest, Reference
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import map_parallel
from groundcrew.run.record import Record

_Wanted = list[tuple[Reference, Record, str]]


def look(config: Config, records: Sequence[Record], notes: Notes) -> None:
    forges = Forges(config, notes)
    wanted: dict[str, _Wanted] = defaultdict(list)
    for record in records:
        for repo, published in record.following.published.items() if record.following else ():
            last = notes.of(record.slug).of(repo).sighting_of(published)
            if (reference := reference_of(published)) and not (
                last and last.pull.state == "merged"
            ):
                wanted[published.forge].append((reference, record, repo))

    def look_at(name: str) -> None:
        began, poll = time.time(), _poll(forges, name, [entry[0] for entry in wanted[name]])
        for reference, record, repo in wanted[name]:
            repo_notes = notes.of(record.slug).of(repo)
            repo_notes.unknown = poll.unknown.get(reference)
            if pull := poll.found.get(reference):
                if _is_new_conflict(pull, repo_notes.sighting):
                    pull = _borne_out(config, record, repo, pull)
                _note(repo_notes, Sighting(reference, began, pull, poll.account))

    map_parallel(look_at, list(wanted))
    for record in records:
        for repo, published in record.following.published.items() if record.following else ():
            seen = notes.of(record.slug).of(repo).sighting_of(published)
            if seen and seen.pull.state == "merged" and not seen.on_default:
                seen.arrival = arriving.of(config, record, repo, seen.pull, records)


def _poll(forges: Forges, name: str, references: list[Reference]) -> Poll:
    try:
        with forges.calling(name) as forge:
            poll = forge.poll(list(dict.fromkeys(references)))
            if poll.error:
                raise BundleError(poll.error, poll.retry_at)
            return poll
    except (CrewError, OSError) as error:
        why = describe(error)
        Log("acquisition").warn("forge_failed", f"forge {name} is unavailable: {why}", forge=name)
        return Poll(name, "", unknown=dict.fromkeys(references, why))


def _is_new_conflict(pull: PullRequest, last: Sighting | None) -> bool:
    is_known = last is not None and (last.pull.conflict, last.pull.head) == ("yes", pull.head)
    return pull.conflict == "yes" and pull.state == "open" and not is_known


def _borne_out(config: Config, record: Record, repo: str, pull: PullRequest) -> PullRequest:
    """A forge works conflicts out in the background, and meanwhile may show that of an old head."""
    with suppress(CrewError):
        if Remote(config, record, repo).merges_cleanly(pull.head, pull.base):
            return msgspec.structs.replace(pull, conflict="unknown")
    return pull


def _note(notes: RepoNotes, sighting: Sighting) -> None:
    if _remarks(sighting) - _remarks(notes.sighting):
        notes.remarked_at = sighting.at
    notes.sighting = sighting


def _remarks(sighting: Sighting | None) -> set[str]:
    found = events.of_remarks("", sighting, ungated=False) if sighting else ()
    return {event.key for event in found}
