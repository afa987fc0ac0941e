"""Linear's GraphQL API: the operations that we send and the shapes that come back."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import msgspec

from ..kit import http
from ..kit.protocol import Gone, SourceError

T = TypeVar("T")

_PAGE = "pageInfo { hasNextPage endCursor }"
_RELATIONS = f"nodes {{ type issue {{ identifier trashed state {{ name type }} }} }} {_PAGE}"
# Linear prices a query by the most that it could return, so nested pages are kept small.
_ISSUE = f"""
  id identifier title description url priority archivedAt trashed
  state {{ name type }}
  team {{ id }}
  assignee {{ name isMe }}
  labels(first: 3, filter: {{name: {{startsWithIgnoreCase: $prefix}}}}) {{ nodes {{ name }} }}
  children(first: 1) {{ nodes {{ id }} }}
  inverseRelations(first: 5) {{ {_RELATIONS} }}
"""
OPERATIONS = {
    "Issues": f"""query Issues(
        $filter: IssueFilter!, $prefix: String!, $archived: Boolean!, $after: String) {{
      result: issues(filter: $filter, includeArchived: $archived, first: 100, after: $after) {{
        nodes {{ {_ISSUE} }} {_PAGE} }} }}""",
    "Issue": f"""query Issue($id: String!, $prefix: String!) {{
      result: issue(id: $id) {{ {_ISSUE} }} }}""",
    "Relations": f"""query Relations($id: String!, $after: String) {{
      result: issue(id: $id) {{
        inverseRelations(first: 100, after: $after) {{ {_RELATIONS} }} }} }}""",
    "States": f"""query States($team: ID!, $after: String) {{
      result: workflowStates(filter: {{team: {{id: {{eq: $team}}}}}}, first: 100, after: $after) {{
        nodes {{ id name }} {_PAGE} }} }}""",
    "Comments": f"""query Comments($id: String!, $after: String) {{
      result: issue(id: $id) {{
        comments(first: 100, after: $after, filter: {{body: {{contains: "crew: "}}}}) {{
          nodes {{ id body createdAt user {{ id }} }} {_PAGE} }} }} }}""",
    "Withdraw": """mutation Withdraw($comment: String!) {
      result: commentDelete(id: $comment) { success } }""",
    "Move": """mutation Move($id: String!, $state: String!) {
      result: issueUpdate(id: $id, input: {stateId: $state}) { success } }""",
    "Comment": """mutation Comment($id: String!, $body: String!) {
      result: commentCreate(input: {issueId: $id, body: $body}) { success } }""",
}

# The quota refills gradually, so there is no need to wait until it is full again.
_LONGEST_WAIT_SECONDS = 300
_NO_SUCH_ISSUE = "Could not find referenced Issue."


class Shape(msgspec.Struct, rename="camel"):
    pass


class PageInfo(Shape):
    has_next_page: bool = False
    end_cursor: str | None = None


class Page(Shape, Generic[T]):
    nodes: list[T]
    page_info: PageInfo = msgspec.field(default_factory=PageInfo)


class Node(Shape):
    id: str = ""
    name: str = ""


class State(Shape):
    name: str
    type: str


class User(Shape):
    name: str
    is_me: bool


class RelatedIssue(Shape):
    identifier: str
    trashed: bool | None
    state: State


class Relation(Shape):
    type: str
    issue: RelatedIssue


class Relations(Shape):
    inverse_relations: Page[Relation]


class PostedComment(Shape):
    id: str
    body: str
    created_at: str
    user: Node | None


class Comments(Shape):
    comments: Page[PostedComment]


class LinearIssue(RelatedIssue):
    id: str
    title: str
    description: str | None
    url: str
    priority: float
    archived_at: str | None
    team: Node
    assignee: User | None
    labels: Page[Node]
    children: Page[Node]
    inverse_relations: Page[Relation]


class Payload(Shape):
    success: bool


class _Error(Shape):
    message: str = ""
    extensions: dict[str, Any] = {}

    @property
    def kind(self) -> str:
        """Linear says it twice: `code` is RATELIMITED where `type` is "ratelimited"."""
        return str(self.extensions.get("code") or self.extensions.get("type")).upper()

    @property
    def is_missing_issue(self) -> bool:
        """No code sets it apart from other bad input, such as a state that does not exist."""
        explanation = self.extensions.get("userPresentableMessage")
        return self.message == "Entity not found: Issue" or explanation == _NO_SUCH_ISSUE


class _Failure(Shape):
    errors: list[_Error]


class _Data(Shape, Generic[T]):
    result: T


class _Success(Shape, Generic[T]):
    data: _Data[T]


class Api:
    def __init__(self) -> None:
        self._client = http.Client(
            "Linear",
            http.base_url("LINEAR_API_URL", "https://api.linear.app/graphql"),
            headers={"Authorization": http.token("LINEAR_API_KEY")},
            secret_variable="LINEAR_API_KEY",
            rate_limit=_rate_limit,
        )

    def call(self, operation: str, shape: type[T], **variables: object) -> T:
        client = self._client
        body = {"operationName": operation, "query": OPERATIONS[operation], "variables": variables}
        response = client.send("POST", client.url, body, repeatable=operation != "Comment")
        if error := _first_error(response):
            if error.kind.startswith("AUTHENTICATION"):
                raise client.bad_token()
            detail = error.extensions.get("userPresentableMessage") or error.message
            message = f"Linear answered: {client.quote(str(detail))}"
            if error.is_missing_issue:
                raise Gone(f"Linear has no issue {variables.get('id')} that you may see")
            final = error.extensions.get("userError") or error.kind == "FORBIDDEN"
            raise http.Refused(message) if final else SourceError(message)
        answer = client.decode(client.checked(response), _Success[shape])  # type: ignore[valid-type]
        result: T = answer.data.result
        return result

    def pages(self, operation: str, shape: type[Page[T]], **variables: object) -> Iterator[T]:
        page = self.call(operation, shape, **variables)
        yield from page.nodes
        while page.page_info.has_next_page:
            page = self.call(operation, shape, **variables, after=page.page_info.end_cursor)
            yield from page.nodes


def _first_error(response: http.Response) -> _Error | None:
    try:
        errors = msgspec.json.decode(response.data, type=_Failure).errors
    except ValueError:
        return None
    return errors[0] if errors else None


def _rate_limit(response: http.Response) -> float | None:
    error = _first_error(response)
    if response.status != 429 and not (error and error.kind == "RATELIMITED"):
        return None
    if (wait := http.retry_after(response)) is not None:
        return wait
    out_of_requests = response.headers.get("x-ratelimit-requests-remaining") == "0"
    quota = "requests" if out_of_requests else "complexity"
    reset = http.seconds_until(response, f"x-ratelimit-{quota}-reset", ticks_per_second=1000)
    return min(reset or http.USUAL_WAIT_SECONDS, _LONGEST_WAIT_SECONDS)
