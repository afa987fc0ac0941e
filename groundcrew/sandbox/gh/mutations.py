"""The GraphQL mutations that an agent may make, and what each must be aimed at."""

import msgspec

from groundcrew.sandbox.gh import inputs
from groundcrew.sandbox.gh.scope import WHAT_IS_ALLOWED, Refused, Scope


class Mutation(msgspec.Struct, frozen=True):
    # The key of its input that names its target, and its other keys.
    target: str
    keys: str = ""
    kind: str = "PullRequest"
    is_comment: bool = False


_PULL = "pullRequestId"
_TEXT = "title body baseRefName maintainerCanModify"
ALLOWED = {
    "createPullRequest": Mutation(
        "repositoryId", f"{_TEXT} headRefName headRepositoryId draft", "Repository"
    ),
    "updatePullRequest": Mutation(_PULL, f"{_TEXT} assigneeIds labelIds milestoneId"),
    "markPullRequestReadyForReview": Mutation(_PULL),
    "convertPullRequestToDraft": Mutation(_PULL),
    "requestReviews": Mutation(_PULL, "userIds botIds teamIds union"),
    "requestReviewsByLogin": Mutation(_PULL, "userLogins botLogins teamSlugs union"),
    "addLabelsToLabelable": Mutation("labelableId", "labelIds"),
    "removeLabelsFromLabelable": Mutation("labelableId", "labelIds"),
    "replaceActorsForAssignable": Mutation("assignableId", "actorIds actorLogins"),
    "addComment": Mutation("subjectId", "body", is_comment=True),
    "addPullRequestReview": Mutation(
        _PULL, "body event commitOID comments threads", is_comment=True
    ),
    "addPullRequestReviewThreadReply": Mutation(
        "pullRequestReviewThreadId", "body", "PullRequestReviewThread", is_comment=True
    ),
    "updateIssueComment": Mutation("id", "body", "IssueComment", is_comment=True),
    "updatePullRequestReviewComment": Mutation(
        "pullRequestReviewCommentId", "body", "PullRequestReviewComment", is_comment=True
    ),
}


def check(name: str, arguments: inputs.Json, scope: Scope) -> inputs.Json:
    """The input to send."""
    mutation, given = ALLOWED.get(name), arguments.get("input")
    if mutation is None:
        raise Refused(WHAT_IS_ALLOWED)
    if not isinstance(given, dict):
        raise Refused("its input is not an object")
    keys = f"clientMutationId {mutation.target} {mutation.keys}"
    sent = inputs.checked(given, keys, is_comment=mutation.is_comment)
    scope.may_change_node(given.get(mutation.target), mutation.kind, base=given.get("baseRefName"))
    if (fork := given.get("headRepositoryId")) is not None:
        scope.may_change_node(fork, "Repository")
    return sent


def input_type(name: str) -> str:
    return f"{name[0].upper()}{name[1:]}Input!"
