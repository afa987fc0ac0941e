"""Descriptions on their way in, and comments on their way out."""

import pytest

from groundcrew.bundles.jira.document import from_comment, to_markdown
from groundcrew.bundles.kit.comment import completion_comment
from groundcrew.bundles.kit.designation import designated_repos


@pytest.mark.parametrize(
    "description",
    [
        "Repos: a_b, acme/c",
        "\ufeffrepository:a_b;acme/c.",
        "Intro\r\n\r\n  REPOS : a_b and acme/c\r\nMore",
        "**Repos:** `a_b`, *acme/c*",
        "**Repositories**: a\\_b,\u00a0_acme/c_",
        "## Repos: a_b (the backend), acme/c",
        "- Repo: a_b\n- Repo: [acme/c](https://forge.example/acme/c)\n- Repo: a_b",
        "Repos: a_b <https://forge.example/acme/c.git>",
        "Repos: a_b, git@forge.example:acme/c.git",
        "| Repos: | a_b, acme/c |",
        "Repos:\n\n* a_b\n* acme/c\n\nSteps:\n- other",
        "<!--\nRepos: example\n-->\n```\nRepository: log\n```\nRepos: a_b, acme/c <!-- hint -->",
    ],
)
def test_a_designation_is_read_as_people_write_it(description):
    assert designated_repos(description) == ["a_b", "acme/c"]


@pytest.mark.parametrize(
    "description", ["", "The repos: all of them", "> Repos: quoted", "repo://x", "Reposition: a"]
)
def test_other_text_designates_nothing(description):
    assert designated_repos(description) == []


def node(kind, *content, **attrs):
    children = [text(child) if isinstance(child, str) else child for child in content]
    return {"type": kind, "content": children, "attrs": attrs}


def text(words, *marks):
    return {"type": "text", "text": words, "marks": list(marks)}


def test_a_jira_document_becomes_readable():
    link = {"type": "link", "attrs": {"href": "https://h.example"}}
    inner = node("bulletList", node("listItem", node("paragraph", "inner")))
    cells = [node("tableCell", node("paragraph", name)) for name in "ab"]
    document = node(
        "doc",
        node("heading", "Goal", level=2),
        node("paragraph", node("mention", text="@Pat"), " see ", text("this", link),
             node("hardBreak"), text("Repos: ", {"type": "strong"}),
             text("api", {"type": "code"}), ", ", node("inlineCard", url="https://forge.example/acme/web")),
        node("orderedList", node("listItem", node("paragraph", "outer"), inner)),
        node("taskList", node("taskItem", "tested", state="DONE")),
        node("codeBlock", "Repos: not-this", language="sh"),
        node("table", node("tableRow", *cells)),
        node("futureKind", node("paragraph", "by ", node("date", timestamp="86400000"))),
    )  # fmt: skip
    markdown = to_markdown(document)
    assert markdown.split("\n\n") == [
        "## Goal",
        "@Pat see [this](https://h.example)\n**Repos:** `api`, https://forge.example/acme/web",
        "1. outer\n   - inner",
        "- [x] tested",
        "```sh\nRepos: not-this\n```",
        "| a | b |",
        "by 1970-01-02",
    ]
    assert designated_repos(markdown) == ["api", "acme/web"]


def test_an_agents_words_stay_text_in_a_comment():
    artifact = {"kind": "pr", "locator": "https://h.example/> <img>", "title": "`@all`\n# big"}
    completion = {"outcome": "failed", "message": "```\n@all ![x](y)", "artifacts": [artifact]}
    comment = completion_comment(completion, "r_1", "")
    assert comment.markdown().split("\n\n") == [
        "**crew: failed**",
        "````text\n```\n@all ![x](y)\n````",
        "- `pr` `https://h.example/> <img>` `` `@all` # big ``",
        "`crew run r_1 ended`",
    ]
    assert from_comment(comment)["content"][1] == {
        "type": "codeBlock",
        "content": [{"type": "text", "text": "```\n@all ![x](y)"}],
    }
