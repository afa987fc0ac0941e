import json
from types import SimpleNamespace

import graphql
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundcrew.sandbox.gh import mark, operations
from groundcrew.sandbox.gh.scope import Node, Refused, Repo, Scope
from groundcrew.sandbox.gh.site import TaskRepo

OWN = 'repository(owner: "acme", name: "alpha")'
PULL = "PR_acme/alpha"
MARKED = f"Hello.\n\n{mark.MARK}"
COMMENT = f'addComment(input: {{subjectId: "{PULL}", body: "Hello."}}) {{ __typename }}'
MERGE = f'mergePullRequest(input: {{pullRequestId: "{PULL}"}}) {{ __typename }}'


def mutate(gate, name, **given):
    return gate.query(
        f"mutation($in: Any!) {{ {name}(input: $in) {{ __typename }} }}", **{"in": given}
    )


@pytest.mark.parametrize(
    "text",
    [
        "{ viewer { login } }",
        f"{{ {OWN} {{ pullRequest(number: 7) {{ body author {{ login }} }} }} }}",
        f"{{ {OWN} {{ ...r parent {{ ...r }} }} }} fragment r on Repository {{ owner {{ id }} }}",
        '{ repository(owner: "else", name: "library") { issues { nodes { body } } } }',
        'query($o: String = "acme") { repository(owner: $o, name: "alpha") { id } }',
        f'{{ node(id: "{PULL}") {{ ... on PullRequest {{ body }} }} }}',
        '{ search(query: "repo:acme/alpha is:pr", type: ISSUE) { nodes { title } } }',
        '{ __type(name: "PullRequest") { fields { name } } }',
    ],
)
def test_what_can_be_read(gate, text):
    assert all(gate.query(text)["data"].values())


@pytest.mark.parametrize(
    "text",
    [
        '{ repository(owner: "me", name: "diary") { id } }',
        'query($n: String = "diary") { repository(owner: "me", name: $n) { id } }',
        '{ repository(owner: "acme", name: "alpha", owner: "me", name: "diary") { id } }',
        '{ node(id: "PR_me/diary") { id } }',
        '{ node(id: "U_me") { id } }',
        '{ nodes(ids: ["PR_me/diary"]) { id } }',
        '{ resource(url: "/me/diary") { url } }',
        '{ relay { repository(owner: "me", name: "diary") { id } } }',
        '{ search(query: "password", type: ISSUE) { issueCount } }',
        '{ search(query: "repo:acme/alpha", type: REPOSITORY) { repositoryCount } }',
        "{ viewer { repositories { nodes { name } } } }",
        "{ viewer { login: gists { nodes { name } } } }",
        '{ viewer { repository(name: "diary") { description } } }',
        f"{{ {OWN} {{ id: tempCloneToken }} }}",
        f"{{ {OWN} {{ parent {{ tempCloneToken }} }} }}",
        f"{{ {OWN} {{ owner {{ ... on User {{ pullRequests {{ nodes {{ title }} }} }} }} }} }}",
        f"{{ {OWN} {{ issue(number: 3) {{ timelineItems {{ totalCount }} }} }} }}",
        f"{{ {OWN} {{ ...r parent {{ ...r }} }} }} fragment r on Repository {{ issue {{ body }} }}",
        "{ ...a } fragment a on Query { ...a }",
        "subscription { viewer { login } }",
        "query A { viewer { login } } query B { viewer { login } }",
        "{ viewer { login }",
        pytest.param("{ a " * 3000 + "}" * 3000, id="deep"),
        pytest.param("{" + "viewer { login } " * 51 + "}", id="wide"),
    ],
)
def test_what_cannot(gate, text):
    (error,) = gate.query(text)["errors"]
    assert error["message"] == f"crew refused {gate.refusals[0]}"
    assert all("found:" in seen.body["query"] for seen in gate.github.seen)


def test_a_given_variable_beats_its_default(gate):
    text = 'query($n: String = "alpha") { repository(owner: "me", name: $n) { id } }'
    assert "me/diary is neither" in gate.query(text, n="diary")["errors"][0]["message"]


def test_fragments_that_double_at_each_step_are_checked_once(gate):
    steps = (f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(40))
    text = f"{{ ...f0 }} {' '.join(steps)} fragment f40 on Query {{ relay {{ id }} }}"
    assert "must begin at" in gate.query(text)["errors"][0]["message"]


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("createPullRequest", {"repositoryId": "R_acme/alpha", "headRepositoryId": "R_me/alpha"}),
        ("updatePullRequest", {"pullRequestId": PULL, "body": "Why."}),
        ("updatePullRequest", {"pullRequestId": "PR_task_acme/alpha", "baseRefName": "release"}),
        ("markPullRequestReadyForReview", {"pullRequestId": "PR_me/alpha"}),
    ],
)
def test_a_pull_request_can_be_opened_and_edited(gate, name, given):
    mutate(gate, name, **given)
    assert gate.github.changes == [(name, given)]


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("addComment", {"subjectId": PULL}),
        ("updateIssueComment", {"id": "IC_agent_acme/alpha"}),
        ("addPullRequestReview", {"pullRequestId": PULL, "event": "COMMENT"}),
        ("addPullRequestReviewThreadReply", {"pullRequestReviewThreadId": "RT_acme/alpha"}),
    ],
)
def test_every_comment_is_marked(gate, name, given):
    mutate(gate, name, body="Hello.", **given)
    assert gate.github.changes == [(name, given | {"body": MARKED})]


def test_the_comments_in_a_review_are_marked_even_if_one_stands_for_a_list(gate):
    review = f'pullRequestId: "{PULL}", event: COMMENT, threads: {{body: $text}}, commitOID: $none'
    gate.query(
        f"""mutation($text: String! = "Hello.", $none: GitObjectID) {{
          addPullRequestReview(input: {{{review}}}) {{ __typename }}
        }}"""
    )
    sent = {"pullRequestId": PULL, "event": "COMMENT", "threads": [{"body": MARKED}]}
    assert gate.github.changes == [("addPullRequestReview", sent | {"body": mark.MARK})]
    assert "$text" not in gate.github.seen[-1].body["query"]  # GitHub refuses one that is unused


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("mergePullRequest", {"pullRequestId": PULL}),
        ("enablePullRequestAutoMerge", {"pullRequestId": PULL}),
        ("enqueuePullRequest", {"pullRequestId": PULL}),
        ("closePullRequest", {"pullRequestId": PULL}),
        ("updatePullRequest", {"pullRequestId": PULL, "state": "CLOSED"}),
        ("updatePullRequest", {"pullRequestId": PULL, "baseRefName": "release"}),
        ("updatePullRequest", {"pullRequestId": "PR_task_acme/alpha", "baseRefName": "scratch"}),
        ("createPullRequest", {"repositoryId": "R_acme/alpha", "baseRefName": "scratch"}),
        ("addPullRequestReview", {"pullRequestId": PULL, "event": "APPROVE"}),
        ("addPullRequestReview", {"pullRequestId": PULL}),
        ("resolveReviewThread", {"threadId": "RT_acme/alpha"}),
        ("updateIssueComment", {"id": "IC_user_acme/alpha", "body": "Reworded."}),
        ("updateIssueComment", {"id": "IC_agent_me/diary", "body": "Reworded."}),
        ("addComment", {"subjectId": "I_acme/alpha", "body": "On an issue."}),
        ("addComment", {"subjectId": "PR_else/library", "body": "In public."}),
        ("addComment", {"subjectId": "unknown", "body": "Hello."}),
        ("addComment", {"subjectId": [PULL], "body": "Hello."}),
        ("createPullRequest", {"repositoryId": "R_me/diary"}),
        ("createPullRequest", {"repositoryId": "R_acme/alpha", "headRepositoryId": "R_me/diary"}),
        ("updateRepository", {"repositoryId": "R_acme/alpha"}),
    ],
)
def test_no_other_mutation_reaches_github(gate, name, given):
    (error,) = mutate(gate, name, **given)["errors"]
    assert error["message"].startswith(f"crew refused gh's request {name}: ")
    assert not gate.github.changes


def test_a_mutations_answer_reaches_no_further_than_a_query(gate):
    text = COMMENT.replace("__typename", "commentEdge { node { repository { tempCloneToken } } }")
    assert "tempCloneToken" in gate.query(f"mutation {{ {text} }}")["errors"][0]["message"]


def test_of_several_operations_only_the_named_one_is_sent(gate):
    text = f"mutation Bad {{ {MERGE} }} mutation Good {{ {COMMENT} }}"
    assert "errors" in gate.query(text, "Bad")
    gate.query(text, "Good")
    assert gate.github.changes == [("addComment", {"subjectId": PULL, "body": MARKED})]
    assert "merge" not in gate.github.seen[-1].body["query"]


DISGUISES = st.sampled_from(["plain", "alias", "inline", "fragment", "skipped"])


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from([COMMENT, COMMENT, MERGE]), DISGUISES), min_size=1, max_size=4
    )
)
def test_however_it_is_wrapped_a_merge_is_refused_and_a_comment_is_marked(parts):
    selections, fragments = [], []
    for n, (field, disguise) in enumerate(parts):
        if disguise == "fragment":
            fragments.append(f"fragment f{n} on Mutation {{ ... {{ {field} }} }}")
        forms = {
            "plain": field,
            "alias": f"addComment: {field}",
            "inline": f"... on Mutation {{ {field} }}",
            "fragment": f"...f{n}",
            "skipped": f"... @skip(if: true) {{ {field} }}",
        }
        selections.append(forms[disguise])
    text = f"{' '.join(fragments)} mutation {{ {' '.join(selections)} }}"
    facts = SimpleNamespace(node=lambda _: Node("PullRequest", Repo("acme/alpha", 1, "PRIVATE")))
    asked = (
        json.dumps({"query": text}).encode(),
        Scope([TaskRepo("github.com", "acme/alpha")], facts, has_public_repos=True),
    )
    if MERGE in text:
        with pytest.raises(Refused):
            operations.check(*asked)
    else:
        sent = json.loads(operations.check(*asked))
        assert graphql.parse(sent["query"])
        assert "Hello." not in sent["query"]
        assert [it["body"] for it in sent["variables"].values()] == [MARKED] * len(parts)
