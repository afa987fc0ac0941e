"""How each vendor turns a request down, and says how much of an account's usage has gone."""

import time
from typing import NamedTuple

from .apis import Api, Json
from .script import Refusal

_WINDOW_MINUTES = 300
_ERRORS = {
    "overloaded": (529, "overloaded_error", "Overloaded"),
    "rate-limited": (429, "rate_limit_error", "Too many requests"),
    "usage-limit": (429, "rate_limit_error", "The usage limit has been reached"),
    "logged-out": (401, "authentication_error", "OAuth token has expired"),
}


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: Json


def refusal_of(api: Api, refusal: Refusal) -> Answer:
    status, kind, message = _ERRORS[refusal.why]
    error: Json = {"type": kind, "message": message}
    # Else claude would try again by itself, for minutes.
    headers = {"x-should-retry": "false"}
    if refusal.why == "usage-limit":
        headers |= usage_headers(100, refusal.until)
        if api.name == "responses":
            error |= {"type": "usage_limit_reached", "resets_at": _reset(refusal.until)}
    return Answer(status, headers, {"type": "error", "error": error})


def usage_headers(percent: float, until: int | None = None) -> dict[str, str]:
    reset = str(_reset(until))
    return {
        "anthropic-ratelimit-unified-status": "allowed" if percent < 100 else "rejected",
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
        "anthropic-ratelimit-unified-reset": reset,
        "anthropic-ratelimit-unified-5h-reset": reset,
        "anthropic-ratelimit-unified-5h-utilization": str(percent / 100),
        "x-codex-primary-used-percent": str(percent),
        "x-codex-primary-window-minutes": str(_WINDOW_MINUTES),
        "x-codex-primary-reset-at": reset,
    }


def _reset(until: int | None) -> int:
    return until or int(time.time()) + _WINDOW_MINUTES * 60
