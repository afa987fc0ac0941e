"""Git's settings, without the passwords, tokens and other logins among them."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress

from groundcrew.foundation.text import without_logins

Settings = list[tuple[str, str]]

# By the last part of the key. A proxy may have a login with no scheme before it, and would take
# the place of the sandbox's own.
_SECRET_NAME = re.compile(
    r".*(token|secret|passw(or)?d|passphrase|(api|access|private|ssl|auth)-?key|cookie|proxy).*"
    r"|.*(pass|auth|credentials?|-pat|extraheader)|pat|pwd"
)
_SECRET_KEY = re.compile(r"credential(\..*)?\.(helper|username)")
# Where the name is the user's own choice, and says nothing of the value.
_FREELY_NAMED = ("alias.", "pretty.", "pager.")
_SWITCHES = {"", "true", "false", "yes", "no", "on", "off", "0", "1"}
# Written out in a command, as of an alias. One that reads a variable gives nothing away.
_SECRET_VALUE = re.compile(
    r"(?i:authorization: *\w+ +|private-token: *|\w*(password|token|secret)=[\"']?)[\w+/.~-]{4}"
    r"|\bsshpass +-p|\bcurl\b.* (-u|--user) *[\"']?[^\s:]+:[^\s$]"
    r"|\b(gh[pousr]_|github_pat_|glpat-)[\w-]{16}"
)
_TO_SSH = re.compile(r"url\.(ssh://|[^/:]+:(?!//|:)).*\.insteadof")
_FILES_OF_LOGINS = ("cookiefile", "sslkey", "proxysslkey")


def left_out(settings: Iterable[tuple[str, str]]) -> Settings:
    """A URL stays, without its login. Any other setting that holds one goes."""
    plain = ((without_logins(key), without_logins(value)) for key, value in settings)
    return [(key, value) for key, value in plain if not _is_secret(key, value)]


def files_named(settings: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Those in which these settings say that git keeps logins."""
    for key, value in settings:
        if key.startswith("http.") and key.endswith(_FILES_OF_LOGINS):
            yield os.path.expanduser(value)
        elif _SECRET_KEY.fullmatch(key) and value.startswith("store "):
            with suppress(ValueError):
                yield os.path.expanduser(shlex.split(value)[-1].removeprefix("--file="))


def turns_web_to_ssh(key: str, value: str) -> bool:
    """Such as `url.git@github.com:.insteadOf = https://github.com/`."""
    return bool(_TO_SSH.fullmatch(key)) and value.startswith(("https://", "http://"))


def _is_secret(key: str, value: str) -> bool:
    if _SECRET_VALUE.search(f"{key} {value}"):
        return True
    if value.lower() in _SWITCHES or key.startswith(_FREELY_NAMED):
        return False
    return bool(_SECRET_KEY.fullmatch(key) or _SECRET_NAME.fullmatch(key.rpartition(".")[2]))
