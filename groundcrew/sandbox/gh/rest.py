"""The rule for GitHub's REST API. What is sent on is written anew from what was checked."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlencode

import msgspec

from groundcrew.sandbox.gh import inputs
from groundcrew.sandbox.gh.scope import WHAT_IS_ALLOWED, Refused, Scope, may_edit_comment

_OF_NO_REPO = re.compile(r"/(user|users/[^/]+|meta|rate_limit|zen|(licenses|gitignore)(/.+)?)?")
_SEARCH = re.compile(r"/search/(issues|code|commits)")
_IN_A_REPO = re.compile(
    r"/(?:repos/(?P<name>[^/]+/[^/]+)|repositories/(?P<number>\d+))(?P<rest>.*)"
)
# Not settings, secrets or alerts; nor timelines and sub-issues, which quote other repos.
_READABLE = re.compile(
    r"|/(pulls|commits|compare|contents|readme|git|tags|labels|milestones|releases)(/.+)?"
    r"|/(check-runs|check-suites|statuses|tarball|zipball|languages|license|assignees)(/.+)?"
    r"|/branches(?!.*/protection)(/.+)?"
    r"|/actions/(runs|jobs|workflows|artifacts)(/.+)?"
    r"|/issues(/comments)?(/\d+(/(comments|labels|reactions))?)?"
)
_PLACE = "commit_id path position line side start_line start_side subject_type"
_OF_COMMENTS = re.compile(r"/\w+(/\d+)?/(comments|reviews)")
# For each change, the keys that it may have.
_CHANGES = {
    r"POST /pulls": "title body head base draft maintainer_can_modify",
    r"PATCH /pulls/\d+": "title body base maintainer_can_modify",
    r"(POST|DELETE) /pulls/\d+/requested_reviewers": "reviewers team_reviewers",
    r"POST /issues/\d+/labels": "labels",
    r"DELETE /issues/\d+/labels/[^/]+": "",
    r"(POST|DELETE) /issues/\d+/assignees": "assignees",
    r"POST /issues/\d+/comments": "body",
    r"POST /pulls/\d+/comments": f"body in_reply_to {_PLACE}",
    r"POST /pulls/\d+/comments/\d+/replies": "body",
    r"POST /pulls/\d+/reviews": "body event comments commit_id",
    r"PATCH /(issues|pulls)/comments/\d+": "body",
}


def check(method: str, target: str, body: bytes, scope: Scope) -> tuple[str, bytes]:
    """The target and the body to send."""
    given, _, query = target.partition("?")
    path = _normalised(given)
    if method in ("GET", "HEAD"):
        parameters = parse_qsl(query, keep_blank_values=True)
        for reading in dict.fromkeys([path, unquote(path)]):  # GitHub may take %2F for a slash
            _check_reading(reading, parameters, scope)
        return path + (f"?{urlencode(parameters)}" if parameters else ""), b""
    # GitHub would take a query for more of the body.
    found = None if query else _IN_A_REPO.fullmatch(path)
    change = f"{method} {found['rest']}" if found else ""
    keys = next((keys for known, keys in _CHANGES.items() if re.fullmatch(known, change)), None)
    if not found or keys is None:
        raise Refused(WHAT_IS_ALLOWED)
    name = found["name"] or scope.name_of(found["number"])
    scope.may_change(name)
    _check_target(f"/repos/{name}", found["rest"], scope)
    is_comment = bool(_OF_COMMENTS.match(found["rest"]))
    sent = inputs.checked(inputs.decode(body or b"{}"), keys, is_comment=is_comment)
    if (base := sent.get("base")) is not None:
        _check_base(name, found["rest"], base, scope)
    return path, msgspec.json.encode(sent)


def _normalised(path: str) -> str:
    """Spelt in one way, in which no server could find a step up or a second path."""
    segments = [unquote(segment) for segment in path.removesuffix("/").split("/")[1:]]
    steps = [step for segment in segments for step in re.split(r"[/\\;]", unquote(segment))]
    is_plain = all(step.isprintable() and step.strip() not in (".", "..") for step in steps)
    if not (path.startswith("/") and is_plain and all(segments)):
        raise Refused("its path is not a plain one")
    return "/" + "/".join(quote(segment, safe=":@") for segment in segments)


def _check_reading(path: str, parameters: list[tuple[str, str]], scope: Scope) -> None:
    found = _IN_A_REPO.fullmatch(path)
    if found and _READABLE.fullmatch(found["rest"]):
        scope.may_read(found["name"] or scope.name_of(found["number"]))
    elif _SEARCH.fullmatch(path):
        for text in [value for key, value in parameters if key == "q"] or [""]:
            scope.may_search(text)
    elif not _OF_NO_REPO.fullmatch(path):
        raise Refused("an agent may read only a repo's code, issues, pull requests and checks")


def _check_base(name: str, rest: str, base: object, scope: Scope) -> None:
    if rest == "/pulls":
        scope.may_open(name, base)
    else:
        pull = scope.facts.resource(f"/repos/{name}{rest}") or {}
        scope.may_change_node(pull.get("node_id"), "PullRequest", base=base)


def _check_target(repo: str, rest: str, scope: Scope) -> None:
    if re.match(r"/\w+/comments/", rest):
        comment = scope.facts.resource(repo + rest) or {}
        may_edit_comment(comment.get("body") or "")
    issue = re.match(r"/issues/(\d+)", rest)
    if issue and scope.facts.resource(f"{repo}/pulls/{issue[1]}") is None:
        raise Refused(f"#{issue[1]} is no pull request, and {WHAT_IS_ALLOWED}")
