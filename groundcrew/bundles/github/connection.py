"""How the source and the forge both reach GitHub."""

import re

import msgspec

from ..kit import http
from ..kit.protocol import setting

# The limit on new comments and the like may come as a failed validation.
_SPAM = re.compile(rb'was submitted too quickly|"code":\s*"abuse"')


class _Fault(msgspec.Struct):
    type: str = ""
    message: str = ""


class _Faults(msgspec.Struct):
    errors: list[_Fault] = []


def api_url() -> str:
    return http.base_url("GITHUB_API_URL", "https://api.github.com")


def api_version() -> str:
    return setting("GITHUB_API_VERSION", "2022-11-28")


def connect() -> http.Client:
    return http.Client(
        "GitHub",
        api_url(),
        headers={
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {http.token('GITHUB_TOKEN')}",
            "X-GitHub-Api-Version": api_version(),
        },
        secret_variable="GITHUB_TOKEN",
        rate_limit=_rate_limit,
    )


def wait_for_allowance(response: http.Response) -> float | None:
    """The seconds until the next hour's allowance, if this one's is used up."""
    if response.headers.get("x-ratelimit-remaining") != "0":
        return None
    return http.seconds_until(response, "x-ratelimit-reset") or http.USUAL_WAIT_SECONDS


def _rate_limit(response: http.Response) -> float | None:
    is_spam = response.status == 422 and _SPAM.search(response.data)
    if not (response.status in (403, 429) or is_spam or _is_limit_in_graphql(response)):
        return None
    if (wait := http.retry_after(response)) is not None:
        return wait
    if (wait := wait_for_allowance(response)) is not None:
        return wait
    is_limit = response.status != 403 or b"rate limit" in response.data.lower()
    return http.USUAL_WAIT_SECONDS if is_limit else None


def _is_limit_in_graphql(response: http.Response) -> bool:
    """It comes with the status 200."""
    if response.status != 200 or b'"errors"' not in response.data:
        return False
    try:
        faults = msgspec.json.decode(response.data, type=_Faults).errors
    except ValueError:
        return False
    return any(it.type.startswith("RATE_LIMIT") or "rate limit" in it.message for it in faults)
