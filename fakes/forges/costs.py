"""What GitHub charges for a GraphQL document, by the rules that it publishes."""

from dataclasses import dataclass

import graphql

MOST_NODES = 500_000


@dataclass
class Cost:
    nodes: int = 0
    #: How often a connection would be read if every page above it were full.
    reads: int = 0

    @property
    def points(self) -> int:
        return max(1, round(self.reads / 100))


def of(document: graphql.DocumentNode) -> Cost:
    """Raises a ValueError for a document that GitHub refuses as too large."""
    cost = Cost()
    fragments = {
        it.name.value: it.selection_set
        for it in document.definitions
        if isinstance(it, graphql.FragmentDefinitionNode)
    }

    def add(selections: graphql.SelectionSetNode | None, parents: int) -> None:
        for node in selections.selections if selections else ():
            if isinstance(node, graphql.FragmentSpreadNode):
                add(fragments[node.name.value], parents)
            elif isinstance(node, graphql.InlineFragmentNode):
                add(node.selection_set, parents)
            elif isinstance(node, graphql.FieldNode):
                if size := _page_size(node):
                    cost.reads += parents
                    cost.nodes += parents * size
                add(node.selection_set, parents * (size or 1))

    for definition in document.definitions:
        if isinstance(definition, graphql.OperationDefinitionNode):
            add(definition.selection_set, 1)
    if cost.nodes > MOST_NODES:
        raise ValueError(f"This query requests up to {cost.nodes:,} possible nodes")
    return cost


def _page_size(field: graphql.FieldNode) -> int | None:
    for argument in field.arguments or ():
        if argument.name.value in ("first", "last"):
            size = int(graphql.value_from_ast_untyped(argument.value))
            if not 1 <= size <= 100:
                raise ValueError(f"Requesting {size} records exceeds the limit of 100 records.")
            return size
    return None
