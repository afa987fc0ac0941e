"""The forge protocol's commands, on Gitea."""

from ...kit.forge import Access, Listed, Opened, Proposal, Reference
from ...kit.http import Refused
from .api import PAGE_SIZE, Api
from .checks import log_of
from .poll import Poll
from .shapes import Pull, Repo, User
from .site import site


class Gitea:
    def __init__(self) -> None:
        self._api, self._site = Api(), site()

    def open(self, proposal: Proposal) -> Opened:
        path = f"/repos/{self._site.repo(proposal.remote)}/pulls"
        if pull := self._existing(path, proposal):
            if proposal.retarget and pull.state == "open" and pull.base.label != proposal.base:
                change = {"base": proposal.base}
                self._api.request("PATCH", f"{path}/{pull.number}", body=change, repeatable=True)
            return Opened(pull.number, pull.html_url)
        new = {
            "head": proposal.branch,
            "base": proposal.base,
            "title": proposal.title,
            "body": proposal.body,
        }
        pull = self._api.decode(self._api.request("POST", path, body=new, repeatable=False), Pull)
        return Opened(pull.number, pull.html_url, created=True)

    def _existing(self, path: str, proposal: Proposal) -> Pull | None:
        """The branch's open one, or else one that has ended at this very commit."""

        def is_of_branch(pull: Pull) -> bool:
            return pull.head.label == proposal.branch and pull.head.repo_id == pull.base.repo_id

        if own := list(filter(is_of_branch, self._api.every(path, list[Pull], state="open"))):
            return next((pull for pull in own if pull.base.label == proposal.base), own[0])
        latest = self._api.get(
            path, list[Pull], state="closed", sort="recentupdate", limit=PAGE_SIZE
        )
        ended = (pull for pull in latest if pull.head.sha == proposal.commit)
        return next(filter(is_of_branch, ended), None)

    def look_at(self, wanted: list[Reference]) -> Listed:
        return Poll(self._api).of(wanted)

    def log(self, pull_request: Reference, check_id: str) -> str:
        return log_of(self._api, self._site.repo(pull_request.remote), check_id)

    def probe(self, remotes: list[str]) -> Access:
        account = self._api.get("/user", User).login
        problems = {remote: self._problem(self._site.repo(remote)) for remote in remotes}
        return Access(account, {remote: text for remote, text in problems.items() if text})

    def _problem(self, name: str) -> str | None:
        try:
            repo = self._api.get(f"/repos/{name}", Repo)
            if repo.archived or not repo.has_pull_requests:
                return f"{name} takes no pull requests"
            self._api.get(f"/repos/{name}/issues/comments", list[object], limit=1)
        except Refused as refusal:
            return f"the token cannot read {name}: {refusal}"
        return None if repo.permissions.push else f"the token's account cannot write to {name}"
