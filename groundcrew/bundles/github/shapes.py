"""The parts of GitHub's answers that we read."""

import msgspec


class User(msgspec.Struct):
    login: str


class Label(msgspec.Struct):
    name: str = ""


class Dependencies(msgspec.Struct):
    blocked_by: int
    """The open blockers; `total_blocked_by` counts closed ones too."""


class GitHubIssue(msgspec.Struct):
    number: int
    title: str
    state: str
    html_url: str
    labels: list[Label | str]
    body: str | None = None
    assignees: list[User] | None = None
    comments: int | None = None
    pull_request: dict[str, object] | None = None
    issue_dependencies_summary: Dependencies | None = None


class PostedComment(msgspec.Struct):
    id: int
    body: str = ""
    user: User | None = None
    author_association: str = ""
