"""Holds the gate for a confined gh to GitHub's GraphQL schema."""

from contextlib import suppress

import graphql
import pytest

from groundcrew.sandbox.gh import fields, github, mutations
from groundcrew.sandbox.gh.fields import Reach
from groundcrew.sandbox.gh.scope import Refused

# What lists a repo's content, and the types that have only one repo's to list.
CONTENT = ("Repository", "Issue", "PullRequest", "Discussion", "Gist", "Ref", "Commit", "Release")
OF_ONE_REPO = {"Repository", "Label", "Milestone"}


def steps(schema):
    """Each type, field and type that an allowed query can go through, with its reach after."""
    payloads = [schema.mutation_type.fields[name].type for name in mutations.ALLOWED]
    ahead = [(it, Reach.WITHIN) for it in (*payloads, *map(schema.get_type, fields.NODES))]
    ahead.append((schema.get_type("RepositoryOwner"), Reach.NAMES))
    for kind, reach in ahead:
        found = []
        if graphql.is_abstract_type(kind):
            found = [(it, reach) for it in schema.get_possible_types(kind)]
        for name, field in kind.fields.items() if graphql.is_object_type(kind) else ():
            to = graphql.get_named_type(field.type)
            has_arguments = any(map(graphql.is_required_argument, field.args.values()))
            has_fields = not graphql.is_leaf_type(to)
            with suppress(Refused):
                after = fields.step(reach, name, has_fields=has_fields, has_arguments=has_arguments)
                yield kind.name, name, to.name, after
                found += [(to, after)] * has_fields
        ahead += [it for it in found if it not in ahead]


def test_no_chain_of_fields_leads_into_another_repo(schema):
    within = [step[:3] for step in steps(schema) if step[3] is Reach.WITHIN]
    reached = {to for _, _, to in within}
    assert {"PullRequest", "CheckSuite"} < reached
    assert not reached & {"Query", "Repository", "User", "Organization", "Actor", "ProjectV2"}
    lists = {f"{kind}Connection" for kind in CONTENT}
    assert {kind for kind, _, to in within if to in lists} == OF_ONE_REPO


def test_no_token_can_be_read(schema):
    assert not [name for _, name, _, _ in steps(schema) if "token" in name.lower()]


@pytest.mark.parametrize("name", mutations.ALLOWED)
def test_a_mutation_has_the_input_that_the_gate_gives_it(schema, name):
    rule, kind = mutations.ALLOWED[name], schema.mutation_type.fields[name].args["input"].type
    assert str(kind) == mutations.input_type(name)
    assert {rule.target, *rule.keys.split()} <= set(kind.of_type.fields)


@pytest.mark.parametrize("query", [github.ASK_REPO, github.ASK_NODE], ids=["repo", "node"])
def test_the_gates_own_questions_are_valid(schema, query):
    assert graphql.validate(schema, graphql.parse(query)) == []
