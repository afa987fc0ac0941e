"""Two clones of one remote, made alike: one is used by hand, and crew gives the other to a task."""

import itertools
import json
import re
import subprocess
from dataclasses import dataclass

TASK, BRANCH = "TASK-1", "crew/fixture-task-1"
SHAPES = {
    "full": "",
    "shallow": "--depth=2 --no-single-branch",
    "partial": "--filter=blob:none",
    "sparse": "--sparse",
    "partial-sparse": "--filter=blob:none --sparse",
}
# With one time for every commit, the same history has the same ids on both sides.
PRELUDE = """
export GIT_AUTHOR_DATE='1700000000 +0000' GIT_COMMITTER_DATE='1700000000 +0000' GIT_EDITOR=true
edit() { mkdir -p "$(dirname "$1")"; echo "line $LINE$(cat "$1" 2>/dev/null | cksum)" >> "$1"; }
save() { edit "$1" && git add --sparse "$1" && git commit -qm "$1"; }
"""
_REMOTE = """
git init -q vendor; cd vendor; save v; cd ..
git init -q alpha; cd alpha; git config uploadpack.allowFilter true
for file in README app/one app/two lib/one lib/two; do save $file; done
git submodule -q add "file://$PWD/../vendor" vendor; git commit -qm vendor
edit lib/one; git commit -qam 'change lib'; git tag v1; git branch develop HEAD~
"""
_NEWS = """
git switch -qc topic; save topic; edit topic; git commit -qam 'more topic'; git switch -q main
save lib/news; edit lib/news; git commit -qam 'more news'; edit lib/two; git commit -qam latest
"""
_FORGE = 'git clone -q --bare "$(git remote get-url origin)" ../forge.git'
_AFTER_EACH_LINE = "git rev-parse -q --verify HEAD; git branch --show-current; git status --short"
# Between these, the supervisor meets the script wherever it happens to be.
_LET_CREW_CATCH_UP = 'test -z "$GROUNDCREW_TASK_ID" || crew artifact add note >&2'
_AT_THE_END = """
git for-each-ref refs/heads refs/remotes refs/tags refs/notes; git stash list --format='%H %gs'
git log --graph --format='%H %T %s' --branches --remotes --tags HEAD; git ls-files --stage -t
find . -name .git -prune -o -type f -print | LC_ALL=C sort | xargs cksum
"""


@dataclass(frozen=True)
class Kind:
    shape: str
    refs: str
    hash: str

    def __str__(self):
        return f"{self.shape}-{self.refs}-{self.hash}"


def kinds():
    """All that the git on PATH can make."""
    said = subprocess.run(["git", "version"], capture_output=True, text=True, check=True).stdout
    version = tuple(map(int, re.findall(r"\d+", said)[:2]))
    formats = ["files", "reftable"] if version >= (2, 45) else ["files"]
    return [Kind(*kind) for kind in itertools.product(SHAPES, formats, ["sha1", "sha256"])]


class Twins:
    def __init__(self, world, kind):
        self.world = world
        remotes = world.root / "remotes"
        self.clone, self.plain = world.places.clone("alpha"), world.root / "plain/alpha"
        self.worktree = world.places.worktree(TASK, "alpha")
        remotes.mkdir()
        self.sh("git config --global protocol.file.allow always", remotes)
        self.sh(f"git config --global init.defaultRefFormat {kind.refs}", remotes)
        self.sh(f"export GIT_DEFAULT_HASH={kind.hash}; {_REMOTE}", remotes)
        for clone in (self.clone, self.plain):
            self.sh(f"git clone -q {SHAPES[kind.shape]} file://{remotes}/alpha {clone}", remotes)
            self.sh("git config remote.origin.pushurl ../forge.git", clone)
            self.sh("git branch -q develop origin/develop", clone)
            if "sparse" in kind.shape:
                self.sh("git sparse-checkout set --skip-checks app vendor", clone)
        self.sh(f"git switch -qc {BRANCH}", self.plain)
        world.config.set("sandbox.readOnlyDirectories", [str(remotes)])
        world.source().add([{"id": TASK, "title": "Work", "repos": ["alpha"]}])
        self.crew("start")
        self.sh(_NEWS, remotes / "alpha")

    def sh(self, script, cwd):
        return self.world.run("sh", "-ec", PRELUDE + script, cwd=cwd).stdout

    def crew(self, *arguments):
        return self.world.crew.run(arguments).stdout

    def by_hand(self, lines):
        return self.world.run("sh", "-c", _program(lines), cwd=self.plain, check=False)

    def in_the_sandbox(self, lines):
        """Its script goes beside the agent's program, which a sandbox can read."""
        script = self.world.install("comparison", "#!/bin/sh\n" + _program(lines))
        action = {"run": {"cwd": "alpha", "command": str(script)}}
        return self.world.agents.order(TASK, json.dumps([action]))[0]

    def users_refs(self):
        """All but the task's branch, its remote-tracking branch, and crew's own."""
        listing = self.sh("git for-each-ref; git symbolic-ref HEAD", self.clone).splitlines()
        return [line for line in listing if not re.search(f"/{BRANCH}$|refs/groundcrew/", line)]

    def observed(self):
        (seen,) = json.loads(self.crew("status", TASK, "--json"))["run"]["observed"]
        return seen


def _program(lines):
    """It prints each line with its exit status, and what came of it. Git's words go to stderr."""
    steps = [
        f"LINE={number}; (set -e; {line.removeprefix('? ')}) >&2\n"
        f'echo "line {number} exits with $?"; {_AFTER_EACH_LINE}\n'
        f"{_LET_CREW_CATCH_UP if number % 4 == 1 else ''}"
        for number, line in enumerate(lines)
    ]
    return "\n".join([PRELUDE, _FORGE, *steps, _AT_THE_END])
