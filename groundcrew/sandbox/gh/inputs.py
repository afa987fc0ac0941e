"""What a change to a pull request may say, by REST or GraphQL alike."""

from typing import Any

import msgspec

from groundcrew.sandbox.gh import mark
from groundcrew.sandbox.gh.scope import WHAT_IS_ALLOWED, Refused

Json = dict[str, Any]


def decode(body: bytes) -> Json:
    try:
        return msgspec.json.decode(body, type=Json)
    except (ValueError, RecursionError):
        raise Refused("its body is not a JSON object") from None


def checked(given: Json, keys: str, *, is_comment: bool) -> Json:
    """What is to be sent in its place. `keys` has all that it may hold, with spaces between."""
    allowed = keys.split()
    if unknown := sorted(set(given).difference(allowed)):
        raise Refused(f"it sets {', '.join(unknown)}, and {WHAT_IS_ALLOWED}")
    # Without an event it would be a draft, which the user's next review would publish.
    if "event" in allowed and given.get("event") != "COMMENT":
        raise Refused("an agent's review may only comment, and never approve or ask for changes")
    return _with_marks(given) if is_comment else given


def _with_marks(comment: object) -> Json:
    if not isinstance(comment, dict) or not isinstance(body := comment.get("body") or "", str):
        raise Refused("a comment must be an object whose body is text")
    changed = {**comment, "body": mark.marked(body)}
    for key in ("comments", "threads"):  # those of a review
        if inner := comment.get(key):
            changed[key] = [*map(_with_marks, inner if isinstance(inner, list) else [inner])]
    return changed
