"""The parts of Jira's answers that we read."""

from datetime import datetime

import msgspec

from .document import Node


class Shape(msgspec.Struct, rename="camel"):
    pass


class Tenant(Shape):
    cloud_id: str


class ServerInfo(Shape):
    base_url: str


class User(Shape):
    account_id: str
    display_name: str = "someone else"
    account_type: str = ""


class Category(Shape):
    key: str


class Status(Shape):
    name: str
    status_category: Category | None = None

    @property
    def category(self) -> str:
        """`new`, `indeterminate` or `done`, whatever the site's language."""
        return self.status_category.key if self.status_category else ""


class Priority(Shape):
    id: str


class LinkType(Shape):
    name: str = ""
    inward: str = ""


class Link(Shape):
    type: LinkType
    inward_issue: "JiraIssue | None" = None


class Fields(Shape):
    status: Status
    summary: str = ""
    description: Node | None = None
    labels: list[str] | None = None
    assignee: User | None = None
    priority: Priority | None = None
    issuelinks: list[Link] | None = None


class JiraIssue(Shape):
    id: str
    key: str
    fields: Fields


class Issues(Shape):
    issues: list[JiraIssue] = msgspec.field(default_factory=list)
    next_page_token: str | None = None


class Priorities(Shape):
    values: list[Priority]
    is_last: bool = True


class Transition(Shape):
    id: str
    to: Status


class Transitions(Shape):
    transitions: list[Transition]


class PostedComment(Shape):
    id: str
    created: datetime
    body: Node
    author: User | None = None


class Comments(Shape):
    comments: list[PostedComment]
    total: int
