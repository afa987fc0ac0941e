"""The URLs by which a forge may know a clone's remote."""

from groundcrew import git
from groundcrew.foundation.text import without_logins


def urls_of(clone: git.Git, remote: str) -> list[str]:
    """As it is written and as `insteadOf` makes it, since either may be the forge's."""
    assert clone.common is not None
    written = git.clone_config(clone.common).get(f"remote.{remote}.url")
    if written is None:
        return []
    rewritten = clone.run("remote", "get-url", "--", remote).strip()
    return list(dict.fromkeys(map(without_logins, (written, rewritten))))
