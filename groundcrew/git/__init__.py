"""Running git, and where it keeps things."""

from groundcrew.git.command import (
    VERSION_COMMAND,
    Git,
    GitError,
    clone_config,
    clone_lock,
    in_clone,
    joined,
    readable,
    why_failed,
)

__all__ = [
    "VERSION_COMMAND",
    "Git",
    "GitError",
    "clone_config",
    "clone_lock",
    "in_clone",
    "joined",
    "readable",
    "why_failed",
]
