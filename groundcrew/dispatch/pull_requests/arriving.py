"""Finds out whether the work of a merged pull request has reached the default branch.

One that was merged into another branch, such as an earlier task's, may never get there.
"""

from collections.abc import Sequence

from groundcrew.config.model import Config
from groundcrew.dispatch.pull_requests.notes import Arrival
from groundcrew.dispatch.pull_requests.remotes import Remote
from groundcrew.forges.protocol import PullRequest
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.run.record import Record
from groundcrew.run.stacking import Merged


def of(
    config: Config, record: Record, repo: str, pull: PullRequest, followed: Sequence[Record]
) -> Arrival:
    is_carried = any(it.branch == pull.base and it.merged is None for it in followed)
    arrival = Arrival(is_carried=is_carried)
    try:
        remote = Remote(config, record, repo)
        arrival.default = remote.default_branch()
        if pull.base == arrival.default:
            arrival.merged = Merged(pull.head, pull.merge_commit)
        elif (tip := remote.tip(arrival.default)) and _is_in(tip, remote, record, repo, pull):
            arrival.merged = Merged(pull.head, tip)
    except (CrewError, OSError) as error:
        arrival.unknown = describe(error)
    return arrival


def _is_in(tip: str, remote: Remote, record: Record, repo: str, pull: PullRequest) -> bool:
    remote.tip(pull.base)  # for its commits, while that branch is still there
    if remote.has_work(tip, pull.head, record.defaults.get(repo)):
        return True
    # If the earlier task rewrote these lines and was then squashed, only its own commits tell.
    base = record.bases.get(repo)
    return bool(base and base.merged and remote.has_work(base.merged.head, pull.head, base.commit))
