"""In the sandbox git is just git: a script has the results that it has in a plain clone."""

import re

import pytest

from .twins import BRANCH, TASK

pytestmark = pytest.mark.sandbox


def test_a_script_does_the_same_in_the_sandbox(twins, script):
    users_refs = twins.users_refs()
    plain, confined = twins.by_hand(script), twins.in_the_sandbox(script)
    story = "\n".join([*(f"{n}: {line}" for n, line in enumerate(script)), confined.stderr])

    statuses = re.findall(r"^line \d+ exits with (\d+)", plain.stdout, re.MULTILINE)
    failed = [line for line, status in zip(script, statuses, strict=True) if status != "0"]
    assert [line for line in failed if not line.startswith("?")] == [], plain.stderr
    assert confined.stdout.splitlines() == plain.stdout.splitlines(), story

    require_the_work_outside(twins)
    twins.sh("git fsck --no-dangling", twins.clone)
    assert twins.users_refs() == users_refs

    twins.crew("cleanup", TASK, "--force")
    twins.sh("git reflog expire --expire=now --all; git gc -q --prune=now", twins.clone)
    twins.sh("git fsck", twins.clone)
    assert twins.users_refs() == users_refs
    assert unpushed_commits(twins) - kept_commits(twins) == set(), story


def require_the_work_outside(twins):
    def plain(command):
        return twins.sh(command, twins.plain).strip()

    seen = twins.observed()
    assert (seen.get("unknown"), seen.get("unsynced")) == (None, None)
    assert twins.sh("git rev-parse HEAD", twins.worktree).strip() == plain("git rev-parse HEAD")
    assert seen.get("branch", "") == plain("git branch --show-current")
    if tip := plain(f"git for-each-ref --format='%(objectname)' refs/heads/{BRANCH}"):
        assert twins.sh(f"git rev-parse {BRANCH}", twins.clone).strip() == tip
    dirty = plain("git status --porcelain --no-renames --untracked-files=all | cut -c4-")
    assert set(seen["dirty"]) == set(dirty.splitlines())
    if not dirty:
        assert twins.sh("git status --porcelain --untracked-files=no", twins.worktree) == ""


def unpushed_commits(twins):
    """The remote's own are safe too, whether or not a remote-tracking branch has them."""
    made = twins.sh("git rev-list --all --reflog --not --remotes", twins.plain)
    upstream = twins.sh("git rev-list --all", twins.world.root / "remotes/alpha")
    return set(made.split()) - set(upstream.split())


def kept_commits(twins):
    listings = [twins.sh("git rev-list --all", twins.clone)]
    for repository in twins.world.places.attic.glob("*/*/repositories/alpha.git"):
        listings.append(twins.sh("git rev-list --all --reflog", repository))
    return set("".join(listings).split())
