"""The branches that an agent makes beside its task's.

They are its own. But outside the sandbox, a worktree on a branch that the clone lacks looks broken.
So once one is checked out it is made in the clone too, if its name means nothing there yet, and
from then on kept up to date. Its reflog in the clone says whose it is.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import process, untrusted
from groundcrew.sandbox.git import refs, stand_in


class SideBranches(msgspec.Struct, frozen=True):
    common: Path
    own: Path
    task_branch: str

    def find(self) -> dict[str, bytes]:
        """The commit of each, by the name of its ref."""
        found = {}
        for ref, folder, name in stand_in.files_in(self.own, "refs"):
            if not ref.startswith("refs/heads/") or name.endswith(".lock"):
                continue
            if commit := refs.id_in(file := self.own / stand_in.NAME / ref):
                found[ref] = commit
            elif file.is_symlink() and not file.exists():
                # The user's git has packed that branch, and the link would hide it.
                with suppress(OSError):
                    os.unlink(name, dir_fd=folder)
        return found

    def carry(self, found: dict[str, bytes]) -> None:
        """Their objects must be in the clone."""
        head = untrusted.read_line(self.own / "HEAD")
        for ref, commit in found.items():
            carried = self._last_carried(ref)
            if carried != commit and (carried or (head == f"ref: {ref}" and self._is_free(ref))):
                log = ("--create-reflog", "-m", self._mark)
                only_if_absent = [] if carried else [""]
                self._git("update-ref", *log, ref, commit.decode(), *only_if_absent)

    def give_up_carried(self) -> None:
        """Between sessions, so that the next starts from what the user has made of them."""
        for ref, commit in self.find().items():
            if self._last_carried(ref) == commit:
                (self.own / stand_in.NAME / ref).unlink()

    @property
    def _mark(self) -> str:
        return f"moved in the sandbox of {self.task_branch}"

    def _last_carried(self, ref: str) -> bytes | None:
        with suppress(OSError):
            for line in reversed((self.common / "logs" / ref).read_bytes().splitlines()):
                if line.endswith(os.fsencode(f"\t{self._mark}")):
                    return line.split()[1]
        return None

    def _is_free(self, ref: str) -> bool:
        """A branch named origin/main, say, would be taken for the remote's."""
        name = ref.removeprefix("refs/heads/")
        if name.startswith(("-", f"{self.task_branch.rpartition('/')[0]}/")):
            return False
        return self._git("rev-parse", "--verify", "--quiet", name).exit_code == 1

    def _git(self, *arguments: str) -> process.Finished:
        return git.in_clone(self.common, self.common).attempt(*arguments)
