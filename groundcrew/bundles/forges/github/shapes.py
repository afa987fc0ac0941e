"""The parts of GitHub's answers that we read. A class of GraphQL's has the name of its type."""

from typing import Generic, Literal, TypeVar

import msgspec

T = TypeVar("T")


class Shape(msgspec.Struct, rename="camel"):
    pass


class PageInfo(Shape):
    has_next_page: bool = False
    end_cursor: str | None = None


class Page(Shape, Generic[T]):
    """An entry that the token may not read is None."""

    nodes: list[T | None]
    page_info: PageInfo = msgspec.field(default_factory=PageInfo)

    @property
    def entries(self) -> list[T]:
        return [node for node in self.nodes if node is not None]


class NextPage(Shape):
    page: Page[object]


class Node(Shape):
    id: str


class GitObject(Shape):
    oid: str


class Actor(Shape):
    login: str
    kind: str = msgspec.field(name="__typename", default="User")


class App(Shape):
    slug: str


class Workflow(Node):
    name: str


class WorkflowRun(Shape):
    event: str
    workflow: Workflow


class CheckSuite(Shape):
    app: App | None
    workflow_run: WorkflowRun | None


class CheckRun(Shape, tag=True, tag_field="__typename"):
    database_id: int | None
    name: str
    conclusion: str | None
    details_url: str | None
    permalink: str
    title: str | None
    started_at: str | None
    completed_at: str | None
    check_suite: CheckSuite


class StatusContext(Node, tag=True, tag_field="__typename"):
    context: str
    state: str
    target_url: str | None
    description: str | None
    created_at: str


class StatusCheckRollup(Node):
    contexts: Page[CheckRun | StatusContext]


class Commit(GitObject):
    status_check_rollup: StatusCheckRollup | None


class PullRequestCommit(Shape):
    commit: Commit


class Remark(Node):
    url: str
    body: str
    author: Actor | None


class IssueComment(Remark):
    created_at: str
    published_at: str | None
    is_minimized: bool


class PullRequestReviewComment(IssueComment):
    state: str
    pull_request_review: Node | None


class PullRequestReview(Remark):
    state: str
    submitted_at: str | None
    author_can_push_to_repository: bool
    commit: GitObject | None


class PullRequestReviewThread(Node):
    is_resolved: bool
    is_outdated: bool
    path: str
    line: int | None
    original_line: int | None
    comments: Page[PullRequestReviewComment]


class PullRequest(Node):
    url: str
    state: Literal["OPEN", "MERGED", "CLOSED"]
    is_draft: bool
    mergeable: str
    head_ref_oid: str
    base_ref_name: str
    merge_commit: GitObject | None
    commits: Page[PullRequestCommit]
    reviews: Page[PullRequestReview] | None
    review_threads: Page[PullRequestReviewThread]
    comments: Page[IssueComment]

    @property
    def rollup(self) -> StatusCheckRollup | None:
        """Just after a push, the last of `commits` may not be the head yet."""
        heads = (it.commit for it in self.commits.entries if it.commit.oid == self.head_ref_oid)
        return next((commit.status_check_rollup for commit in heads), None)

    @property
    def submitted_reviews(self) -> list[PullRequestReview]:
        """The token's own account is also shown the review that it is still writing."""
        everything = self.reviews.entries if self.reviews else []
        return [review for review in everything if review.submitted_at]


class OnePullRequest(Shape):
    pull_request: PullRequest | None


class RepositoryCollaboratorEdge(Shape):
    permission: str
    node: Actor


class RepositoryCollaboratorConnection(Shape):
    edges: list[RepositoryCollaboratorEdge]


class Collaborators(Shape):
    collaborators: RepositoryCollaboratorConnection | None


class Address(Shape):
    number: int
    url: str


class Candidate(Address):
    id: str
    state: str
    base_ref_name: str
    head_ref_oid: str
    head_repository: Node | None


class OfBranch(Node):
    name_with_owner: str
    pull_requests: Page[Candidate]


class Changed(Shape):
    pull_request: Address


class Repository(Shape):
    is_archived: bool
    viewer_permission: str | None


class Output(msgspec.Struct):
    """This and those below are of the REST API."""

    title: str | None = None
    summary: str | None = None
    text: str | None = None


class ReportedRun(msgspec.Struct):
    output: Output


class Annotation(msgspec.Struct):
    path: str
    start_line: int
    annotation_level: str | None = None
    message: str | None = None
