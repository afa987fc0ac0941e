import msgspec
import pytest

from groundcrew.bundles.github import shapes

pytestmark = pytest.mark.parametrize("site", ["github"], indirect=True)


def test_every_request_fits_the_description(description, exchanges):
    assert {description.check_request(request, reply.status) for request, reply in exchanges} == {
        "GET /user",
        "GET /repos/{owner}/{repo}/assignees/{assignee}",
        "GET ",
        "GET /{issue_number}",
        "PATCH /{issue_number}",
        "GET /{issue_number}/dependencies/blocked_by",
        "GET /{issue_number}/comments",
        "POST /{issue_number}/comments",
        "DELETE /comments/{comment_id}",
        "POST /{issue_number}/labels",
        "DELETE /{issue_number}/labels/{name}",
    }


@pytest.mark.parametrize(
    ("shape", "name"),
    [
        (shapes.GitHubIssue, "issue"),
        (shapes.User, "simple-user"),
        (shapes.Label, "label"),
        (shapes.Dependencies, "issue-dependencies-summary"),
        (shapes.PostedComment, "issue-comment"),
    ],
)
def test_we_read_only_what_github_sends(description, site, shape, name):
    schema = description.document["components"]["schemas"][name]
    for field in msgspec.structs.fields(shape):
        described = description.resolved(schema["properties"][field.name])
        assert not field.required or field.name in schema["required"]
        assert not described.get("nullable") or field.default is None


@pytest.mark.parametrize("example", ["issue", "issue-items"])
def test_githubs_own_examples_are_read(description, site, example):
    value = description.document["components"]["examples"][example]["value"]
    (issue,) = msgspec.convert(
        value if isinstance(value, list) else [value], list[shapes.GitHubIssue]
    )
    assert issue.number == 1347
