"""Pushes a delivery and opens its pull request. Any step of it may be taken twice."""

from msgspec.structs import replace

from groundcrew.config.model import Config
from groundcrew.dispatch.pull_requests import rechecking
from groundcrew.dispatch.pull_requests.decide import parent_branch, repos_of
from groundcrew.dispatch.pull_requests.forges import Forges
from groundcrew.dispatch.pull_requests.notes import Divergence, RepoNotes
from groundcrew.dispatch.pull_requests.overwriting import others_commits
from groundcrew.dispatch.pull_requests.remotes import Remote
from groundcrew.forges.protocol import Proposal
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.foundation.text import one_line, printable
from groundcrew.run import store, writeback
from groundcrew.run.following import Following, Published
from groundcrew.run.record import Artifact, Record

_LONGEST_TITLE = 250
_LONGEST_BODY = 20_000


class Publisher:
    """For one repo of a run, whose lock the caller holds."""

    def __init__(
        self, config: Config, forges: Forges, send: writeback.Send, record: Record, repo: str
    ) -> None:
        self._forges, self._send, self._record, self._repo = forges, send, record, repo
        self._config, self._remote = config, Remote(config, record, repo)

    def publish(self, notes: RepoNotes) -> None:
        published = _published(self._record, self._repo)
        delivered = (self._record.commits or {}).get(self._repo)
        if delivered and not (published and published.commit == delivered):
            urls = [] if published else self._remote.urls()
            home = (published.forge, published.remote) if published else self._forges.serving(urls)
            notes.unserved = home is None
            if home is None or not self._is_checked(delivered, notes):
                return
            notes.divergence = self._push(published or Published(*home, delivered), delivered)
            if notes.divergence:
                return
            published = _published(self._record, self._repo)
        if published is None:
            return
        if published.number is None:
            self._open(published, self._stack())
        elif published.stacked_on and not parent_branch(self._record, self._repo):
            self._open(published, None)

    def _is_checked(self, delivered: str, notes: RepoNotes) -> bool:
        """`crew done` has seen to that, unless crew has rebased it since."""
        record, repo = self._record, self._repo
        if repo not in record.left_behind:
            return True
        return rechecking.has_passed(self._config, record, repo, delivered, notes)

    def _push(self, earlier: Published, delivered: str) -> Divergence | None:
        remote, clone = self._remote, self._remote.clone
        tip, replaced = remote.tip(remote.branch), earlier.commit
        if tip != delivered:
            others = (
                others_commits(clone, remote.branch, tip, delivered, earlier.commit) if tip else []
            )
            if not (tip and others):
                remote.push(delivered, lease=tip)
                replaced = tip or replaced
            elif not clone.contains(tip, delivered):
                return Divergence(delivered, tip, len(others))
        later = replace(
            earlier, commit=delivered, replaced=None if replaced == delivered else replaced
        )
        self._save(later, "pushed", f"{remote.branch} is pushed at {delivered[:7]}")
        return None

    def _stack(self) -> str | None:
        """The branch to base it on, if that is an earlier task's."""
        branch = parent_branch(self._record, self._repo)
        if branch is None or self._remote.tip(branch):
            return branch
        parent = store.load(names.slug_of(self._record.after or ""))
        is_coming = parent and parent.following and self._repo in repos_of(parent)
        if parent and is_coming and not _published(parent, self._repo):
            raise CrewError(f"it is to be based on {branch}, which has yet to be pushed")
        return None

    def _open(self, published: Published, stacked_on: str | None) -> None:
        record, base = self._record, stacked_on or self._remote.default_branch()
        said = f"\n\nThe agent reports:\n\n{printable(record.message)}" if record.message else ""
        proposal = Proposal(
            remote=published.remote,
            branch=self._remote.branch,
            commit=published.commit,
            base=base,
            title=one_line(record.title or record.task_id)[:_LONGEST_TITLE],
            body=f"Opened by crew for the task {one_line(record.task_id)}.{said}"[:_LONGEST_BODY],
            retarget=published.number is not None,
        )
        with self._forges.calling(published.forge) as forge:
            opened = forge.open(proposal)
        is_news = not proposal.retarget and all(it.locator != opened.url for it in record.artifacts)
        link = Artifact("pr", opened.url, repo=self._repo)
        # Before the save, after which a crash would not lead here again.
        owed = writeback.queue_link(record, link) if is_news else None
        how = "opened" if opened.created else "found"
        self._save(
            replace(published, number=opened.number, url=opened.url, stacked_on=stacked_on),
            "pull_request",
            f"{opened.url} is now based on {base}" if proposal.retarget else f"{how} {opened.url}",
        )
        if owed:
            writeback.flush(owed, self._send)

    def _save(self, published: Published, event: str, what: str) -> None:
        record, following = self._record, self._record.following or Following()
        record.following = replace(
            following, published=following.published | {self._repo: published}
        )
        record.note(event, f"{self._repo}: {what}")
        store.save(record)
        message = f"{record.task_id}: {self._repo}: {what}"
        Log("dispatch").info(event, message, **record.log_fields, repo=self._repo)


def _published(record: Record, repo: str) -> Published | None:
    return record.following.published.get(repo) if record.following else None
