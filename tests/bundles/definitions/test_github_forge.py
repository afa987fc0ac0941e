"""The forge's requests and its stand-in's answers, held to GitHub's GraphQL schema and OpenAPI."""

import inspect
import typing

import graphql
import msgspec
import pytest
from crewspec.fakes.forges import github as stand_in

from groundcrew.bundles.forges.github import checks, remarks, selections, shapes

# A shape that is named for its use, and not for its type.
TYPES = {"Address": "PullRequest", "Candidate": "PullRequest", "Remark": "IssueComment"}
TYPES |= dict.fromkeys(["OnePullRequest", "Collaborators", "OfBranch"], "Repository")
TYPES |= {"Changed": "CreatePullRequestPayload", "Page": "IssueCommentConnection"}
# GitHub leaves these out only with an error, which is then reported.
NULL_ONLY_ON_ERROR = {"Page.nodes", "RepositoryCollaboratorConnection.edges", "Changed.pullRequest"}


@pytest.fixture
def life(schema, hub):
    """Every kind of request, on several pages, with GitHub's own schema giving the answers."""
    hub.site.schema, hub.site.page_limit = schema, 1
    hub.repo.bare.commit("parent", {"p": "p"})
    hub.repo.bare.commit("work", {"w": "w"})
    hub.open(base="parent")
    hub.open(retarget=True)
    pull = hub.repo.pull_of("work")
    pull.review("CHANGES_REQUESTED", "Nearly.", [("a.py", 1, "One"), ("b.py", 2, "Two")])
    pull.reply(pull.threads[0], "Done.", author="helper[bot]")
    pull.comment("Hello", author="reader")
    pull.comment("Bye", author=None)
    pull.check("tests", "FAILURE", "It failed.")
    assert hub.log(pull) == "It failed.\n"
    pull.check("app", "FAILURE", workflow=None).annotations.append(("a.py", 1, "Wrong"))
    assert "Wrong" in hub.log(pull)
    pull.status("ci/legacy", "SUCCESS")
    pull.merge("squash")
    assert hub.see(pull).state == "merged"
    assert hub.forge().probe([hub.remote]).problems == {}
    return hub.site.exchanges


def test_every_document_is_valid_current_and_answered_without_an_error(schema, life):
    rules = [*graphql.specified_rules, graphql.NoDeprecatedCustomRule]
    asked = [(request.body["query"], reply) for request, reply in life if request.body]
    for query, reply in asked:
        assert graphql.validate(schema, graphql.parse(query), rules) == []
        assert "errors" not in reply.body
    everything = "".join(query for query, _ in asked)
    for part in (selections.CREATE, selections.RETARGET, "collaborators(", "isArchived"):
        assert part in everything
    for fragment, (_, field) in selections._PAGED.items():
        assert f'page: {field}(first: 100, after: "1") {{ ...{fragment} }}' in everything


def test_every_connection_is_asked_for_with_a_size(schema, life):
    """GitHub demands it, though its schema cannot say so."""
    types, seen = graphql.TypeInfo(schema), []

    class Connections(graphql.Visitor):
        def enter_field(self, node, *_):
            if graphql.get_named_type(types.get_type()).name.endswith("Connection"):
                seen.append({argument.name.value for argument in node.arguments or ()})

    for request, _ in life:
        if request.body:
            document = graphql.parse(request.body["query"])
            graphql.visit(document, graphql.TypeInfoVisitor(types, Connections()))
    assert seen
    assert all(arguments & {"first", "last"} for arguments in seen)


def test_the_stand_ins_schema_is_a_part_of_githubs(schema):
    for name, ours in stand_in.schema().type_map.items():
        theirs = schema.type_map[name]
        assert type(ours) is type(theirs)
        assert set(getattr(ours, "values", ())) <= set(getattr(theirs, "values", ()))
        for kind in ("interfaces", "types"):
            assert {*map(str, getattr(ours, kind, ()))} <= {*map(str, getattr(theirs, kind, ()))}
        for field_name, field in getattr(ours, "fields", {}).items():
            real = theirs.fields[field_name]
            assert str(field.type) == str(real.type), f"{name}.{field_name}"
            for argument_name, argument in getattr(field, "args", {}).items():
                assert str(argument.type) == str(real.args[argument_name].type)


def test_whatever_github_may_leave_null_is_read(schema):
    found = inspect.getmembers(shapes, inspect.isclass)
    for name, shape in found:
        if not issubclass(shape, shapes.Shape) or shape in (shapes.Shape, shapes.NextPage):
            continue
        theirs = schema.type_map[TYPES.get(name, name)].fields
        for field in msgspec.structs.fields(shape):
            key = field.encode_name
            if key != "__typename" and f"{name}.{key}" not in NULL_ONLY_ON_ERROR:
                takes_null = type(None) in typing.get_args(field.type)
                assert graphql.is_non_null_type(theirs[key].type) or takes_null, f"{name}.{key}"


def test_every_state_has_a_meaning(schema):
    def values(*names):
        return {value for name in names for value in schema.type_map[name].values}

    ends = values("CheckConclusionState", "StatusState")
    assert ends ^ set(checks._STATES) == {"ACTION_REQUIRED", "EXPECTED", "PENDING"}
    assert values("PullRequestReviewState") ^ set(remarks._VERDICTS) == {"COMMENTED", "PENDING"}
    assert values("PullRequestState") == {"OPEN", "MERGED", "CLOSED"}
    assert set(remarks.WRITING_ROLES) < values("RepositoryPermission")


def test_what_goes_by_rest_fits_the_description(description, life):
    by_rest = [(request, reply) for request, reply in life if not request.body]
    assert {description.check_request(request, reply.status) for request, reply in by_rest} == {
        "GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs",
        "GET /repos/{owner}/{repo}/check-runs/{check_run_id}",
        "GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations",
    }
    schemas = description.document["components"]["schemas"]
    _, report, [annotation] = (reply.body for _, reply in by_rest)
    output = schemas["check-run"]["properties"]["output"]
    for sent, schema in ((report["output"], output), (annotation, schemas["check-annotation"])):
        for key, value in sent.items():
            described = schema["properties"][key]
            if value is None:
                assert described["nullable"]
            else:
                description.check(value, described)


def test_githubs_own_examples_of_a_report_are_read(description):
    examples = description.document["components"]["examples"]
    assert msgspec.convert(examples["check-run"]["value"], shapes.ReportedRun).output.summary
    [note] = msgspec.convert(examples["check-annotation-items"]["value"], list[shapes.Annotation])
    assert note.message
