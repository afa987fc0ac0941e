import re

import graphql
import pytest

from groundcrew.bundles.linear.api import OPERATIONS

pytestmark = pytest.mark.parametrize("site", ["linear"], indirect=True)


@pytest.fixture(scope="session")
def schema(definitions):
    """The GraphQL schema, rebuilt from the TypeScript types that Linear generates from it."""
    text = next(path.read_text() for path in definitions.glob("linear/dist/index-*.d.mts"))
    text = re.sub(r"/\*\*.*?\*/", "", text, flags=re.DOTALL)
    bodies = dict(re.findall(r"^type (\w+) = (?:\w+ & )*\{\n(.*?)^\};", text, re.M | re.S))
    enums = dict(re.findall(r"^declare enum (\w+) \{(.*?)\}", text, re.M | re.S))
    named = dict(graphql.specified_scalar_types)

    def members(name, make):
        found = re.findall(r"^  ([a-zA-Z]\w*)(\??): (.*);$", bodies.get(name, ""), re.M)
        return {
            field: make(field, type_of(kind, bool(optional))) for field, optional, kind in found
        }

    def type_of(text, optional=False):
        if wrapper := re.fullmatch(r"(?:Input)?Maybe<(.*)>", text):
            return type_of(wrapper[1], optional=True)
        if array := re.fullmatch(r"Array<(.*)>", text):
            inner = graphql.GraphQLList(type_of(array[1]))
        else:
            inner = lookup(re.sub(r'Scalars\["(\w+)"\]', r"\1", text))
        return inner if optional else graphql.GraphQLNonNull(inner)

    def lookup(name):
        if name not in named:
            named[name] = define(name)
        return named[name]

    def define(name):
        def field(field_name, kind):
            arguments = f"{name}{field_name[0].upper()}{field_name[1:]}Args"
            return graphql.GraphQLField(
                kind, members(arguments, lambda _, t: graphql.GraphQLArgument(t))
            )

        if name in enums:
            return graphql.GraphQLEnumType(name, dict.fromkeys(re.findall(r'"(\w+)"', enums[name])))
        if name not in bodies:  # a custom scalar, or a union, of which we ask nothing
            return graphql.GraphQLScalarType(re.sub(r"\W", "_", name))
        if "__typename" in bodies[name] or (
            "InputMaybe" not in bodies[name] and not name.endswith("Input")
        ):
            return graphql.GraphQLObjectType(name, lambda: members(name, field))
        return graphql.GraphQLInputObjectType(
            name, lambda: members(name, lambda _, kind: graphql.GraphQLInputField(kind))
        )

    return graphql.GraphQLSchema(lookup("Query"), lookup("Mutation"), assume_valid=True)


def problems(schema, body, answer):
    """Validates the query and its variables, then runs it over the answer, which must come back
    unchanged: so the stand-in sent the fields asked for, all of them, with the schema's types."""
    result = graphql.graphql_sync(
        schema,
        body["query"],
        root_value=answer["data"],
        variable_values=body["variables"],
        operation_name=body["operationName"],
        field_resolver=lambda parent, info, **_: parent[info.path.key],
    )
    return result.errors or ([] if result.data == answer["data"] else ["the answer differs"])


def test_every_operation_fits_the_schema(schema, exchanges):
    assert {request.body["operationName"] for request, _ in exchanges} == set(OPERATIONS)
    for request, reply in exchanges:
        assert problems(schema, request.body, reply.body) == []


@pytest.mark.parametrize("mistake", ["field", "filter"])
def test_the_check_can_fail(schema, exchanges, mistake):
    request, reply = next(pair for pair in exchanges if pair[0].body["operationName"] == "Issues")
    if mistake == "field":
        request.body["query"] = request.body["query"].replace("isMe", "isMine")
    else:
        request.body["variables"]["filter"]["assignee"] = {"isMine": {"eq": True}}
    assert "isMine" in str(problems(schema, request.body, reply.body))
