"""The rule for GitHub's GraphQL API.

What is sent on is printed anew from what was checked, so GitHub cannot read it in another way.
"""

from dataclasses import replace
from typing import Any

import graphql
import msgspec
from graphql import FieldNode, FragmentDefinitionNode, FragmentSpreadNode, SelectionSetNode

from groundcrew.sandbox.gh import fields, inputs, mutations
from groundcrew.sandbox.gh.fields import Reach
from groundcrew.sandbox.gh.scope import Refused, Scope

MAX_TOKENS = 20_000
# Each costs a question to GitHub.
MAX_TOP_FIELDS = 50
# GitHub's schema is not needed to rule out what could be read in two ways.
_ANY_SCHEMA = graphql.build_schema("type Query { any: Int }")
_UNAMBIGUOUS = [
    graphql.ExecutableDefinitionsRule,
    graphql.KnownFragmentNamesRule,
    graphql.LoneAnonymousOperationRule,
    graphql.NoFragmentCyclesRule,
    graphql.UniqueArgumentNamesRule,
    graphql.UniqueFragmentNamesRule,
    graphql.UniqueInputFieldNamesRule,
    graphql.UniqueOperationNamesRule,
    graphql.UniqueVariableNamesRule,
]


class _Request(msgspec.Struct, rename="camel"):
    query: str
    variables: inputs.Json | None = None
    operation_name: str | None = None


def check(body: bytes, scope: Scope) -> bytes:
    """The body to send."""
    try:
        operation = _Operation(msgspec.convert(inputs.decode(body), _Request), scope)
        return msgspec.json.encode(operation.checked())
    except (graphql.GraphQLError, msgspec.ValidationError, RecursionError) as error:
        problem = str(error).partition("\n")[0]
        raise Refused(f"it is not a GraphQL request that can be checked: {problem}") from None


class _Operation:
    def __init__(self, request: _Request, scope: Scope) -> None:
        whole = graphql.parse(request.query, no_location=True, max_tokens=MAX_TOKENS)
        for error in graphql.validate(_ANY_SCHEMA, whole, _UNAMBIGUOUS):
            raise error
        operation = graphql.get_operation_ast(whole, request.operation_name or None)
        if operation is None or operation.operation is graphql.OperationType.SUBSCRIPTION:
            raise graphql.GraphQLError("it must name one query or mutation")
        self._operation, self._scope = operation, scope
        self._is_mutation = operation.operation is graphql.OperationType.MUTATION
        name = operation.name.value if operation.name else ""
        self._document = graphql.separate_operations(whole)[name]
        self._fragments = {
            it.name.value: it for it in whole.definitions if isinstance(it, FragmentDefinitionNode)
        }
        self._variables = {
            it.variable.name.value: graphql.value_from_ast_untyped(it.default_value)
            for it in operation.variable_definitions or ()
            if it.default_value
        } | (request.variables or {})
        self._visited: set[tuple[str, Reach]] = set()

    def checked(self) -> inputs.Json:
        top = self._fields(self._operation.selection_set, Reach.ROOT)
        if len(top) > MAX_TOP_FIELDS:
            raise Refused(f"it asks for more than {MAX_TOP_FIELDS} things at once")
        rewriter = _Rewriter(self._variables)
        for field in top:
            name, arguments = field.name.value, self._arguments(field)
            try:
                if self._is_mutation and name != "__typename":
                    rewriter.give(field, mutations.check(name, arguments, self._scope))
                    self._walk(field, Reach.WITHIN)
                else:
                    self._walk(field, self._enter(name, arguments))
            except Refused as refusal:
                refusal.subject = name
                raise
        return rewriter.request(self._document)

    def _enter(self, name: str, arguments: inputs.Json) -> Reach:
        match name, arguments:
            case "repository", {"owner": str(owner), "name": str(repo)}:
                self._scope.may_read(f"{owner}/{repo}")
            case "node", {"id": node_id}:
                self._scope.may_read_node(node_id, fields.NODES)
            case "search", {"query": text, "type": "ISSUE" | "ISSUE_ADVANCED"}:
                self._scope.may_search(text)
            case "viewer" | "user" | "organization" | "repositoryOwner", _:
                return Reach.NAMES
            case "__type" | "__schema" | "__typename" | "rateLimit", _:
                return Reach.SCHEMA
            case _:
                raise Refused("a query must begin at a repository, a node in one, or a search")
        return Reach.WITHIN

    def _walk(self, parent: FieldNode, reach: Reach) -> None:
        for field in self._fields(parent.selection_set, reach):
            shape = {
                "has_fields": bool(field.selection_set),
                "has_arguments": bool(field.arguments),
            }
            self._walk(field, fields.step(reach, field.name.value, **shape))

    def _fields(self, selections: SelectionSetNode | None, reach: Reach) -> list[FieldNode]:
        """With those of its fragments, but for any that has been checked at this reach."""
        found = []
        for part in selections.selections if selections else ():
            if isinstance(part, FieldNode):
                found.append(part)
            elif isinstance(part, graphql.InlineFragmentNode):
                found += self._fields(part.selection_set, reach)
            elif isinstance(part, FragmentSpreadNode):
                name = part.name.value
                if (name, reach) not in self._visited:
                    self._visited.add((name, reach))
                    found += self._fields(self._fragments[name].selection_set, reach)
        return found

    def _arguments(self, field: FieldNode) -> inputs.Json:
        values = {
            it.name.value: graphql.value_from_ast_untyped(it.value, self._variables)
            for it in field.arguments or ()
        }
        return _defined(values)  # type: ignore[no-any-return]


def _defined(value: Any) -> Any:
    """A key whose variable was not given is left out, as GraphQL has it."""
    if isinstance(value, dict):
        return {key: _defined(it) for key, it in value.items() if it is not graphql.Undefined}
    if isinstance(value, list):
        return [None if it is graphql.Undefined else _defined(it) for it in value]
    return value


class _Rewriter(graphql.Visitor):
    """Gives each mutation its checked input as a new variable, and drops those no longer used."""

    def __init__(self, variables: inputs.Json) -> None:
        super().__init__()
        self._variables = dict(variables)
        self._new: dict[int, graphql.VariableDefinitionNode] = {}
        self._used: set[str] = set()

    def give(self, field: FieldNode, value: inputs.Json) -> None:
        variable = graphql.VariableNode(name=graphql.NameNode(value=f"crew{len(self._new)}"))
        kind = graphql.parse_type(mutations.input_type(field.name.value))
        self._new[id(field)] = graphql.VariableDefinitionNode(variable=variable, type=kind)
        self._variables[variable.name.value] = value

    def request(self, document: graphql.DocumentNode) -> inputs.Json:
        definitions = [graphql.visit(it, self) for it in document.definitions]
        for index, it in enumerate(definitions):
            if isinstance(it, graphql.OperationDefinitionNode):
                declared = [*(it.variable_definitions or ()), *self._new.values()]
                kept = tuple(each for each in declared if each.variable.name.value in self._used)
                definitions[index] = replace(it, variable_definitions=kept)
        return {
            "query": graphql.print_ast(graphql.DocumentNode(definitions=tuple(definitions))),
            "variables": {k: value for k, value in self._variables.items() if k in self._used},
        }

    def enter_field(self, field: FieldNode, *_: object) -> FieldNode | None:
        if (new := self._new.get(id(field))) is None:
            return None
        argument = graphql.ArgumentNode(name=graphql.NameNode(value="input"), value=new.variable)
        return replace(field, arguments=(argument,))

    def enter_variable_definition(self, *_: object) -> graphql.VisitorAction:
        return graphql.SKIP

    def enter_variable(self, variable: graphql.VariableNode, *_: object) -> None:
        self._used.add(variable.name.value)
