"""The parts of Gitea's answers that we read."""

from datetime import datetime

import msgspec


class User(msgspec.Struct):
    id: int
    login: str


class Branch(msgspec.Struct):
    label: str
    """Its name. `ref` becomes refs/pull/N/head once the branch is deleted."""
    sha: str
    repo_id: int


class Pull(msgspec.Struct):
    number: int
    html_url: str
    state: str
    head: Branch
    base: Branch
    updated_at: datetime
    mergeable: bool
    merged: bool
    merge_base: str = ""
    merge_commit_sha: str | None = None
    draft: bool = False
    comments: int = 0
    review_comments: int = 0


class Status(msgspec.Struct):
    id: int
    """It counts from 1 for each commit."""
    context: str
    status: str
    description: str = ""
    target_url: str = ""


class CombinedStatus(msgspec.Struct):
    statuses: list[Status] | None = None


class Review(msgspec.Struct):
    id: int
    state: str
    submitted_at: datetime
    """When its draft was begun."""
    updated_at: datetime
    """When it was submitted or dismissed."""
    user: User | None = None
    body: str = ""
    commit_id: str = ""
    dismissed: bool = False
    comments_count: int = 0
    html_url: str = ""


class Comment(msgspec.Struct):
    id: int
    created_at: datetime
    user: User | None = None
    body: str = ""
    html_url: str = ""
    path: str = ""
    position: int = 0
    """The line of the new file, and not a position in the diff as on GitHub."""
    original_position: int = 0
    """The line of the old file, for a comment on one that was removed."""
    resolver: User | None = None


class Permission(msgspec.Struct):
    permission: str


class Team(msgspec.Struct):
    id: int
    permission: str
    units_map: dict[str, str] | None = None


class Rights(msgspec.Struct):
    push: bool


class Repo(msgspec.Struct):
    permissions: Rights
    has_pull_requests: bool
    archived: bool


class Run(msgspec.Struct):
    id: int
    html_url: str


class Runs(msgspec.Struct):
    workflow_runs: list[Run]


class Job(msgspec.Struct):
    id: int
    html_url: str


class Jobs(msgspec.Struct):
    jobs: list[Job]
