"""Asks the clone's own remotes for what an agent fetched from them.

An agent's word for what is upstream counts for nothing. What crew fetches goes under refs of its
own, so none of the user's move.
"""

import time

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.git.private import Agreed, PrivateRepo
from groundcrew.sandbox.git import carry, giving
from groundcrew.sandbox.git.sides import AgentsGit, Position

_MOST_COMMITS_ASKED_FOR = 8
# The next commit waits for this fetch, which only makes status more exact.
_PATIENCE_SECONDS = 10


def default_refs(settings: GitSettings) -> dict[str, str]:
    """What may stand for the remote's default branch in a clone, and its name at the remote."""
    chosen = {name: f"refs/heads/{name}" for name in filter(None, [settings.default_branch])}
    names = chosen | {"HEAD": "HEAD"}
    return {f"refs/remotes/{settings.remote}/{name}": ref for name, ref in names.items()}


def fetch_foundations(
    private: PrivateRepo, agents: AgentsGit, clone: git.Git, settings: GitSettings, commit: str
) -> None:
    """For a commit on top of a shallow or filtered fetch, which cannot come out by itself."""
    keys = (key.split(".") for key in git.clone_config(private.common))
    others = (".".join(key[1:-1]) for key in keys if (key[0], key[-1]) == ("remote", "url"))
    remotes = sorted(others, key=lambda remote: remote != settings.remote)
    deadline = time.monotonic() + settings.fetch_timeout_milliseconds / 1000
    for wanted in _foundations(private, agents, settings, commit)[:_MOST_COMMITS_ASKED_FOR]:
        refspec = f"+{wanted}:{private.refs}/remote/{wanted}"
        for remote in remotes:
            fetch = (*carry.FETCH, "--refmap=", remote, refspec)
            if clone.attempt(*fetch, timeout=deadline - time.monotonic()).ok:
                break


def _foundations(
    private: PrivateRepo, agents: AgentsGit, settings: GitSettings, commit: str
) -> list[str]:
    """Where its history is cut off, and where it leaves what the agent has fetched."""
    cuts = giving.shallow_commits(private.folder)
    roots = agents.git.run("rev-list", "--max-parents=0", commit).split() if cuts else []
    found = [root for root in roots if root in cuts]
    # What it has pushed may be on a fork, from which the clone does not fetch.
    for ref in default_refs(settings):
        found += agents.git.attempt("merge-base", commit, ref).stdout.decode().split()
    own = agents.git.run("rev-list", "--boundary", commit, "--not", "--remotes").split()
    found += [line[1:] for line in own if line.startswith("-")] if own else [commit]
    return list(dict.fromkeys(filter(git.OBJECT_ID.fullmatch, found)))


def verify(
    private: PrivateRepo,
    agents: AgentsGit,
    clone: git.Git,
    settings: GitSettings,
    inner: Position,
    agreed: Agreed,
) -> None:
    """After an agent has pulled, status must not take what its colleagues wrote for its own."""
    names = default_refs(settings)
    ref = next((ref for ref in names if ref in inner.refs), None)
    if ref is None or inner.head is None:
        return
    known = list(filter(None, [*clone.resolve(ref), agreed.upstream]))
    if inner.refs[ref] in known:
        return
    base = agents.git.attempt("merge-base", inner.head, inner.refs[ref]).stdout.decode().strip()
    if not git.OBJECT_ID.fullmatch(base) or base == agreed.asked_for:
        return
    if not any(clone.contains(tip, base) for tip in known):
        agreed.asked_for, ours = base, f"{private.refs}/default"
        fetch = (*carry.FETCH, "--refmap=", settings.remote, f"+{names[ref]}:{ours}")
        fetched = clone.attempt(*fetch, timeout=_PATIENCE_SECONDS)
        agreed.unconfirmed = None if fetched.ok else base
        if fetched.ok:
            agreed.upstream = clone.resolve(ours)[0]
        elif not fetched.cut_off:  # a remote that hangs must not hold up every commit
            agreed.asked_for = None
