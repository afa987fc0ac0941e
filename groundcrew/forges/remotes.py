"""The URLs by which a forge may know a clone's remote."""

import re

from groundcrew import git

# All of a web login, since its name may be a token; of any other, the password.
_LOGIN = re.compile(r"(?i)^(https?://)[^/]*@|^(\w+://[^/:@]*):[^/]*(?=@)")


def urls_of(clone: git.Git, remote: str) -> list[str]:
    """As it is written and as `insteadOf` makes it, since either may be the forge's."""
    assert clone.common is not None
    written = git.clone_config(clone.common).get(f"remote.{remote}.url")
    if written is None:
        return []
    rewritten = clone.run("remote", "get-url", "--", remote).strip()
    return list(dict.fromkeys(_LOGIN.sub(r"\1\2", url) for url in (written, rewritten)))
