"""What is asked of GitHub's GraphQL API. `shapes.py` has the answers."""

import json

_PAGE = "pageInfo { hasNextPage endCursor }"
_REMARK = "id url body author { __typename login }"
_COMMENT = f"{_REMARK} createdAt publishedAt isMinimized"

# One may use only those after it. GitHub charges for the comments of every thread that is asked
# for, whether or not it exists, so the first page of threads is short.
FRAGMENTS = {
    "Pull": """PullRequest {
        id url state isDraft mergeable headRefOid baseRefName mergeCommit { oid }
        commits(last: 1) { nodes { commit {
            oid statusCheckRollup { id contexts(first: 100) { ...Checks } }
        } } }
        reviews(first: 50) { ...Reviews }
        reviewThreads(first: 10) { ...Threads }
        comments(first: 50) { ...Comments }
    }""",
    "Checks": f"""StatusCheckRollupContextConnection {{ {_PAGE} nodes {{
        __typename
        ... on CheckRun {{
            databaseId name conclusion detailsUrl permalink title startedAt completedAt
            checkSuite {{ app {{ slug }} workflowRun {{ event workflow {{ id name }} }} }}
        }}
        ... on StatusContext {{ id context state targetUrl description createdAt }}
    }} }}""",
    "Reviews": f"""PullRequestReviewConnection {{ {_PAGE} nodes {{
        {_REMARK} state submittedAt authorCanPushToRepository commit {{ oid }}
    }} }}""",
    "Threads": f"""PullRequestReviewThreadConnection {{ {_PAGE} nodes {{
        id isResolved isOutdated path line originalLine comments(first: 20) {{ ...LineComments }}
    }} }}""",
    "LineComments": f"""PullRequestReviewCommentConnection {{ {_PAGE} nodes {{
        {_COMMENT} state pullRequestReview {{ id }}
    }} }}""",
    "Comments": f"IssueCommentConnection {{ {_PAGE} nodes {{ {_COMMENT} }} }}",
}

# For each fragment that is a page: the type that has it, and in which field.
_PAGED = {
    "Checks": ("StatusCheckRollup", "contexts"),
    "Reviews": ("PullRequest", "reviews"),
    "Threads": ("PullRequest", "reviewThreads"),
    "LineComments": ("PullRequestReviewThread", "comments"),
    "Comments": ("PullRequest", "comments"),
}

CREATE = """mutation($repo: ID!, $headRepo: ID!, $head: String!, $base: String!,
                     $title: String!, $body: String!) {
    n0: createPullRequest(input: {
        repositoryId: $repo, headRepositoryId: $headRepo, headRefName: $head, baseRefName: $base,
        title: $title, body: $body
    }) { pullRequest { number url } }
}"""

RETARGET = """mutation($id: ID!, $base: String!) {
    n0: updatePullRequest(input: { pullRequestId: $id, baseRefName: $base }) {
        pullRequest { number url }
    }
}"""


def pull_request(repo: str, number: int) -> str:
    return _in(repo, f"pullRequest(number: {number:d}) {{ ...Pull }}")


def next_page(fragment: str, owner_id: str, cursor: str | None) -> str:
    owner_type, field = _PAGED[fragment]
    page = f"page: {field}(first: 100, after: {_text(cursor)}) {{ ...{fragment} }}"
    return f"node(id: {_text(owner_id)}) {{ ... on {owner_type} {{ {page} }} }}"


def permission(repo: str, login: str) -> str:
    edges = "edges { permission node { login } }"
    return _in(repo, f"collaborators(login: {_text(login)}, first: 1) {{ {edges} }}")


def branch(repo: str, name: str) -> str:
    return _in(
        repo,
        f"""id nameWithOwner
        pullRequests(
            headRefName: {_text(name)}, first: 100, orderBy: {{field: CREATED_AT, direction: DESC}}
        ) {{ nodes {{ id number url state baseRefName headRefOid headRepository {{ id }} }} }}""",
    )


def access(repo: str) -> str:
    """A little of everything that a poll reads, so that whatever is forbidden shows."""
    return _in(
        repo,
        """isArchived viewerPermission
        pullRequests(first: 1) { totalCount }
        defaultBranchRef { target { ... on Commit {
            statusCheckRollup { contexts(first: 100) { ...Checks } }
        } } }""",
    )


def _in(repo: str, selection: str) -> str:
    owner, name = repo.split("/")
    return f"repository(owner: {_text(owner)}, name: {_text(name)}) {{ {selection} }}"


def _text(value: str | None) -> str:
    """A JSON string is a GraphQL string too."""
    return json.dumps(value, ensure_ascii=False)
