import json
import re

import msgspec
import pytest
from jsonschema import Draft4Validator

from groundcrew.bundles.github import shapes

pytestmark = pytest.mark.parametrize("site", ["github"], indirect=True)


class Description:
    def __init__(self, document):
        self.document = document

    def resolved(self, node):
        while "$ref" in node:
            _, _, group, name = node["$ref"].split("/")
            node = self.document["components"][group][name]
        return node

    def check(self, value, schema):
        Draft4Validator({**schema, "components": self.document["components"]}).validate(value)

    def check_request(self, request, status):
        template, operation = next(
            (template, methods[request.method.lower()])
            for template, methods in self.document["paths"].items()
            if re.fullmatch(re.sub(r"\{[^}]+\}", "[^/]+", template), request.path)
        )
        assert not operation.get("deprecated")
        assert str(status) in operation["responses"]
        parameters = {p["name"]: p for p in map(self.resolved, operation.get("parameters", []))}
        for name, text in request.query.items():
            assert parameters[name]["in"] == "query"
            self.check(int(text) if text.isdecimal() else text, parameters[name]["schema"])
        if request.body is not None:
            self.check(
                request.body, operation["requestBody"]["content"]["application/json"]["schema"]
            )
        return f"{request.method} {template.removeprefix('/repos/{owner}/{repo}/issues')}"


@pytest.fixture(scope="session")
def description(definitions):
    return Description(
        json.loads((definitions / "github/generated/api.github.com.json").read_bytes())
    )


def test_every_request_fits_the_description(description, exchanges):
    assert {description.check_request(request, reply.status) for request, reply in exchanges} == {
        "GET /user",
        "GET ",
        "GET /{issue_number}",
        "PATCH /{issue_number}",
        "GET /{issue_number}/dependencies/blocked_by",
        "GET /{issue_number}/comments",
        "POST /{issue_number}/comments",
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
