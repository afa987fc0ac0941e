"""Which repos on one GitHub host a task may read and change."""

import re
from collections.abc import Collection, Iterator
from typing import Any, Protocol

import msgspec

from groundcrew.sandbox.gh import mark
from groundcrew.sandbox.gh.site import TaskRepo

WHAT_IS_ALLOWED = "an agent may only read, and open, edit and comment on pull requests"
_REPO_NAME = re.compile(r"[\w.-]+/[\w.-]+", re.ASCII)
_BEFORE_A_BRANCH = re.compile(r"^(.*:)?(refs/)?(heads/)?")
_PHRASE = re.compile(r'(?<![^\s:(-])"[^"\\]*"')
# A word that starts with @ is short for `user:`.
_WIDENING = re.compile(r"""["\\|]|(?<![^\s()])(@|(or|not)(?![^\s()]))|[-!]\s*\(""", re.IGNORECASE)
_PLACE = re.compile(r"\b(repo|org|user|owner|enterprise)\s*:(\S*)", re.IGNORECASE)


class Refused(Exception):
    """Its text is the reason, as the agent and the user are told it."""

    # The field at the top of a GraphQL operation that it is about.
    subject = ""


class Repo(msgspec.Struct, frozen=True, rename={"name": "nameWithOwner", "number": "databaseId"}):
    name: str
    number: int
    visibility: str


class Node(msgspec.Struct, frozen=True, rename="camel"):
    kind: str = msgspec.field(name="__typename")
    repository: Repo | None = None
    body: str = ""
    head_ref_name: str = ""
    head_repository: Repo | None = None


class Facts(Protocol):
    """What GitHub itself says. Each gives None for what is not there."""

    def repo(self, name: str) -> Repo | None: ...

    def node(self, node_id: str) -> Node | None: ...

    def resource(self, path: str) -> dict[str, Any] | None: ...


class Scope:
    """Each method returns only if the answer is yes."""

    def __init__(self, own: Collection[TaskRepo], facts: Facts, *, has_public_repos: bool) -> None:
        """On a company's own server, even a repo that is called public is the company's alone."""
        self._own = {repo.name.lower() for repo in own}
        self._branches = {(repo.name, branch) for repo in own for branch in repo.branches}
        self._has_public_repos = has_public_repos
        self.facts = facts

    def may_read(self, name: str) -> None:
        if name.lower() not in self._own:
            self._may_read(self._repo(name), name)

    def may_change(self, name: str) -> None:
        if name.lower() not in self._own:
            self._may_change(self._repo(name), name)

    def may_read_node(self, node_id: object, kinds: Collection[str]) -> None:
        node = self._node(node_id)
        self._may_read(node.repository, f"the repo of {node_id}")
        _require_kind(node, kinds)

    def may_change_node(self, node_id: object, kind: str, *, base: object = None) -> None:
        """`base` is the one that a pull request is to have: this one, or a new one in this repo."""
        node = self._node(node_id)
        self._may_change(node.repository, f"the repo of {node_id}")
        _require_kind(node, [kind])
        if kind.endswith("Comment"):
            may_edit_comment(node.body)
        if base is None:
            return
        if kind == "PullRequest" and node.head_ref_name not in self._pushable(node.head_repository):
            raise Refused("an agent may change the base only for a branch of this task's")
        self._may_be_base(node.repository, base)

    def may_open(self, name: str, base: object) -> None:
        self._may_be_base(self._repo(name), base)

    def may_search(self, text: object) -> None:
        """Terms only narrow a search, except for those that name a further place or negate one."""
        text = text if isinstance(text, str) else ""
        terms = _PHRASE.sub("phrase", text)
        places = _PLACE.findall(text)
        is_placed = any(term.startswith("repo:") for term in terms.split())
        if _WIDENING.search(terms) or not is_placed or any(key != "repo" for key, _ in places):
            raise Refused("a search must name its repos with repo:, and quote any OR, NOT or @name")
        for _, name in places:
            self.may_read(name)

    def name_of(self, number: str) -> str:
        """GitHub's own links to a next page, or to a renamed repo, give the repo's number."""
        found = self.facts.resource(f"/repositories/{number}") or {}
        name = str(found.get("full_name", ""))
        self._may_read(self._repo(name), f"repo number {number}")
        return name

    def _may_read(self, repo: Repo | None, called: str) -> None:
        is_public = repo and self._has_public_repos and repo.visibility == "PUBLIC"
        if not (is_public or self._is_own(repo)):
            others = "neither public nor" if self._has_public_repos else "not"
            raise Refused(f"{called} is {others} one of this task's repos")

    def _may_change(self, repo: Repo | None, called: str) -> None:
        if not self._is_own(repo):
            raise Refused(f"{called} is not one of this task's repos")

    def _may_be_base(self, repo: Repo | None, base: object) -> None:
        """GitHub counts a pull request as merged once its commits are pushed to its base."""
        if repo is None or not isinstance(base, str):
            raise Refused("its base is not a branch of one of this task's repos")
        if _BEFORE_A_BRANCH.sub("", base.strip()) in self._pushable(repo):
            raise Refused(f"this task can push to {base}, which would merge the pull request")

    def _pushable(self, repo: Repo | None) -> set[str]:
        return {branch for name, branch in self._branches if repo and self._repo(name) == repo}

    def _is_own(self, repo: Repo | None) -> bool:
        return repo is not None and (repo.name.lower() in self._own or repo in self._own_repos())

    def _own_repos(self) -> Iterator[Repo | None]:
        """A remote may still have the name from before its repo was renamed."""
        return map(self._repo, self._own)

    def _repo(self, name: str) -> Repo | None:
        return self.facts.repo(name.lower()) if _REPO_NAME.fullmatch(name) else None

    def _node(self, node_id: object) -> Node:
        return (self.facts.node(node_id) if isinstance(node_id, str) else None) or Node("")


def may_edit_comment(body: str) -> None:
    """Else an agent could reword a review, or have crew take it for the agent's own."""
    if not mark.is_marked(body):
        raise Refused("an agent may edit only comments that an agent wrote")


def _require_kind(node: Node, kinds: Collection[str]) -> None:
    if node.kind not in kinds:
        raise Refused(f"its target is of the type {node.kind}, and {WHAT_IS_ALLOWED}")
