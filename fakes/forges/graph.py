"""Repos and pull requests as GitHub's GraphQL API shows them. A function is a field's resolver."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..trackers.base import Json
from .pulls import ME, CheckRun, Comment, Pull, Repo, Review, Status, Thread

T = TypeVar("T")


class Refusal(Exception):
    """An entry of an answer's `errors`."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass
class Graph:
    url: str
    repos: Mapping[str, Repo]
    page_limit: int
    may_read_check_runs: bool

    def root(self) -> Json:
        return {
            "viewer": _actor(ME),
            "repository": lambda _, owner, name, **defaults: self._repo(
                self._named(f"{owner}/{name}")
            ),
            "node": lambda _, id: self._node(id),
            "createPullRequest": lambda _, input: {"pullRequest": self._create(input)},
            "updatePullRequest": lambda _, input: {"pullRequest": self._update(input)},
        }

    def _named(self, name: str) -> Repo:
        if name.casefold() not in self.repos:
            raise Refusal("NOT_FOUND", f"Could not resolve to a Repository with the name '{name}'.")
        return self.repos[name.casefold()]

    def _node(self, node_id: str) -> Json:
        match node_id.split(":"):
            case ["pull", repo, number]:
                return self._pull(self._named(repo).pulls[int(number)])
            case ["checks", repo, commit]:
                return self._commit(self._named(repo), commit)["statusCheckRollup"]
            case ["thread", repo, number, thread]:
                pull = self._named(repo).pulls[int(number)]
                return self._thread(pull, next(it for it in pull.threads if it.id == int(thread)))
        raise Refusal("NOT_FOUND", f"Could not resolve to a node with the global id of '{node_id}'")

    def _create(self, wanted: Json) -> Json:
        repo = self._named(wanted["repositoryId"].removeprefix("repo:"))
        fork = self._named(wanted.get("headRepositoryId", repo.name).removeprefix("repo:"))
        branch = wanted["headRefName"].rpartition(":")[2]
        title, body = wanted["title"], wanted.get("body", "")
        try:
            if len(title) > 256 or len(body) > 65_536:
                raise ValueError("Title or body is too long")
            return self._pull(repo.open_pull(branch, wanted["baseRefName"], title, body, fork=fork))
        except ValueError as error:
            raise Refusal("UNPROCESSABLE", str(error)) from None

    def _update(self, wanted: Json) -> Json:
        _, repo, number = wanted["pullRequestId"].split(":")
        pull = self._named(repo).pulls[int(number)]
        if wanted["baseRefName"] not in pull.repo.bare.branches():
            raise Refusal("UNPROCESSABLE", "Proposed base branch was not found")
        pull.base = wanted["baseRefName"]
        return self._pull(pull)

    def _repo(self, repo: Repo) -> Json:
        def pull_request(_: object, number: int) -> Json:
            if number not in repo.pulls:
                message = f"Could not resolve to a PullRequest with the number of {number}."
                raise Refusal("NOT_FOUND", message)
            return self._pull(repo.pulls[number])

        def pull_requests(_: object, first: int, **how: Json) -> Json:
            found = [
                it for it in repo.pulls.values() if how.get("headRefName") in (None, it.branch)
            ]
            if how.get("orderBy", {}).get("direction") == "DESC":
                found.reverse()
            return {"nodes": list(map(self._pull, found[:first])), "totalCount": len(found)}

        def collaborators(_: object, login: str, **page: Json) -> Json:
            if not repo.can_write(ME):
                message = "You do not have permission to view repository collaborators."
                raise Refusal("FORBIDDEN", message)
            role = repo.roles.get(login)
            return {"edges": [{"permission": role, "node": _actor(login)}] if role else []}

        def default_branch(_: object) -> Json:
            tip = repo.bare.branches().get("main")
            return tip and {"target": self._commit(repo, tip)}

        return {
            "id": f"repo:{repo.name}",
            "nameWithOwner": repo.name,
            "isArchived": repo.archived,
            "viewerPermission": repo.roles.get(ME, "READ"),
            "defaultBranchRef": default_branch,
            "collaborators": collaborators,
            "pullRequest": pull_request,
            "pullRequests": pull_requests,
        }

    def _pull(self, pull: Pull) -> Json:
        reviews = [it for it in pull.reviews if _is_shown(it)]
        threads = [it for it in pull.threads if _is_shown(it.comments[0].review)]
        return {
            "__typename": "PullRequest",
            "id": f"pull:{pull.repo.name}:{pull.number}",
            "number": pull.number,
            "url": self._address(pull),
            "state": pull.state,
            "isDraft": pull.draft,
            "mergeable": lambda _: pull.mergeable(),
            "headRefOid": pull.head,
            "headRepository": lambda _: self._repo(pull.source),
            "baseRefName": pull.base,
            "mergeCommit": pull.merge_commit and self._commit(pull.repo, pull.merge_commit),
            "commits": {"nodes": [{"commit": self._commit(pull.repo, pull.head)}]},
            "reviews": self._paged(reviews, lambda it: self._review(pull, it)),
            "reviewThreads": self._paged(threads, lambda it: self._thread(pull, it)),
            "comments": self._paged(pull.comments, lambda it: self._comment(pull, it)),
        }

    def _commit(self, repo: Repo, commit: str) -> Json:
        checks = repo.checks.get(commit, [])
        rollup = {
            "__typename": "StatusCheckRollup",
            "id": f"checks:{repo.name}:{commit}",
            "contexts": self._paged(checks, lambda it: self._check(repo, it)),
        }
        return {
            "__typename": "Commit",
            "oid": commit,
            "statusCheckRollup": rollup if checks else None,
        }

    def _check(self, repo: Repo, check: CheckRun | Status) -> Json:
        if isinstance(check, Status):
            return {
                "__typename": "StatusContext",
                "id": f"status:{check.id}",
                "context": check.context,
                "state": check.state,
                "targetUrl": check.url,
                "description": check.description,
                "createdAt": check.at,
            }
        if not self.may_read_check_runs:
            return Refusal("FORBIDDEN", "Resource not accessible by personal access token")
        workflow = {"id": f"workflow:{check.workflow}", "name": check.workflow}
        return {
            "__typename": "CheckRun",
            "databaseId": check.id,
            "name": check.name,
            "conclusion": check.conclusion,
            "permalink": f"{self.url}/{repo.name}/runs/{check.id}",
            "title": check.title,
            "startedAt": check.at,
            "completedAt": check.conclusion and (check.ended_at or check.at),
            "checkSuite": {
                "app": {"slug": "github-actions" if check.workflow else "another-app"},
                "workflowRun": check.workflow and {"event": check.event, "workflow": workflow},
            },
        }

    def _review(self, pull: Pull, review: Review) -> Json:
        return self._remark(pull, review) | {
            "authorCanPushToRepository": pull.repo.can_write(review.author),
            "state": review.state,
            "submittedAt": None if review.state == "PENDING" else review.at,
            "commit": {"oid": review.commit},
        }

    def _thread(self, pull: Pull, thread: Thread) -> Json:
        comments = [it for it in thread.comments if _is_shown(it.review)]
        return {
            "__typename": "PullRequestReviewThread",
            "id": f"thread:{pull.repo.name}:{pull.number}:{thread.id}",
            "isResolved": thread.resolved,
            "isOutdated": thread.outdated,
            "path": thread.path,
            "line": None if thread.outdated else thread.line,
            "originalLine": thread.line,
            "comments": self._paged(comments, lambda it: self._comment(pull, it)),
        }

    def _comment(self, pull: Pull, comment: Comment) -> Json:
        is_draft = comment.review is not None and comment.review.state == "PENDING"
        return self._remark(pull, comment) | {
            "createdAt": comment.at,
            "publishedAt": None if is_draft else comment.at,
            "isMinimized": comment.hidden,
            "state": "PENDING" if is_draft else "SUBMITTED",
            "pullRequestReview": comment.review and self._review(pull, comment.review),
        }

    def _remark(self, pull: Pull, remark: Review | Comment) -> Json:
        return {
            "id": f"remark:{remark.id}",
            "url": f"{self._address(pull)}#{remark.id}",
            "body": remark.body,
            "author": _actor(remark.author),
        }

    def _address(self, pull: Pull) -> str:
        return f"{self.url}/{pull.repo.name}/pull/{pull.number}"

    def _paged(self, items: Sequence[T], show: Callable[[T], Json]) -> Json:
        def page(_: object, first: int, after: str = "0", **defaults: Json) -> Json:
            end = int(after) + min(first, self.page_limit)
            return {
                "nodes": list(map(show, items[int(after) : end])),
                "pageInfo": {"hasNextPage": end < len(items), "endCursor": str(end)},
            }

        return page


def _is_shown(review: Review | None) -> bool:
    return review is None or review.state != "PENDING" or review.author == ME


def _actor(author: str | None) -> Json:
    if author is None:
        return None
    kind = "Bot" if author.endswith("[bot]") else "User"
    return {"__typename": kind, "login": author.removesuffix("[bot]")}
