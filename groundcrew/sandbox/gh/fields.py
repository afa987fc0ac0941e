"""How far a GraphQL query may go from a repo that it may read.

Everything on GitHub is joined: a repo has an owner, who has other repos. So a field that has fields
of its own must be known, either to stay within the repo, or to lead to something that may be named
and no more.
"""

from enum import Enum

from groundcrew.sandbox.gh.scope import Refused


class Reach(Enum):
    ROOT = "the top of an operation"
    WITHIN = "a part of a repo that may be read"
    NAMES = "what may lie outside it"
    SCHEMA = "the description of the API"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LISTS = _words("nodes edges node pageInfo")
# The types of node that a query may begin at.
NODES = _words(
    """Repository PullRequest Issue IssueComment PullRequestReview PullRequestReviewComment
    PullRequestReviewThread"""
)
STAYS_WITHIN = _LISTS | _words(
    """pullRequest pullRequests issue issues issueOrPullRequest comment comments commentEdge
    issueComment reviews latestReviews latestOpinionatedReviews reviewRequests reviewThreads
    pullRequestReview pullRequestReviewComment replyTo reactionGroups autoMergeRequest files
    label labels labelable assignable milestone milestones subIssuesSummary
    commit commits originalCommit mergeCommit potentialMergeCommit authors history
    ref refs baseRef defaultBranchRef target object entries compare branchProtectionRule
    status statusCheckRollup contexts checkRunCountsByState statusContextCountsByState
    checkSuite checkSuites checkRuns annotations steps workflowRun workflow
    release releases latestRelease issueTemplates pullRequestTemplates contactLinks fundingLinks
    codeOfConduct licenseInfo languages primaryLanguage repositoryTopics"""
)
LEADS_OUT = _words(
    """repository parent templateRepository headRepository headRef baseRepository owner
    headRepositoryOwner author committer user users mergedBy enabledBy resolvedBy requestedReviewer
    assignees assignedActors assignableUsers mentionableUsers suggestedActors
    suggestedReviewerActors reviewer watchers organization team teams app topic issueType
    closingIssuesReferences closedByPullRequestsReferences subIssues blockedBy blocking
    projectCards projectItems project column fieldValueByName"""
)
NAMES = _words(
    """__typename id databaseId name nameWithOwner login slug email number title description state
    url sshUrl optionId totalCount cursor hasNextPage endCursor isPrivate isFork viewerPermission
    hasIssuesEnabled hasWikiEnabled color"""
)
# Where these go on from a name, it is to another name, and never to a list of repos or issues.
_BETWEEN_NAMES = _LISTS | _words(
    """repository parent owner defaultBranchRef user reviewer organization team teams project column
    fieldValueByName"""
)
# Each holds a token.
_CREDENTIALS = _words("tempCloneToken tarballUrl zipballUrl")


def step(reach: Reach, field: str, *, has_fields: bool, has_arguments: bool) -> Reach:
    """Where the field leads, if it may be read."""
    if reach is Reach.SCHEMA:
        return reach
    if reach is Reach.NAMES:
        picks_by_name = has_arguments and field in ("repository", "project")
        if field in (_BETWEEN_NAMES if has_fields else NAMES) and not picks_by_name:
            return reach
    elif field in LEADS_OUT:
        return Reach.NAMES
    elif field in STAYS_WITHIN or not (has_fields or field in _CREDENTIALS):
        return reach
    raise Refused(f"the field {field} there could show more than the repo that is being read")
