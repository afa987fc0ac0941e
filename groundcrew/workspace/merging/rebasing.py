"""Git's own rebase, in a checkout of a moment. It makes commits, and moves no ref.

That checkout has only the `.gitattributes` files, so no script of the repo is there to be run.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.git import agents_repos

_SECONDS = 600
_SETTINGS = (
    *("core.sparseCheckout=true", "core.sparseCheckoutCone=false"),
    *("index.sparse=false", "core.splitIndex=false"),
    # Whatever the user's config adds to a rebase of their own.
    *("rebase.updateRefs=false", "rebase.autoSquash=false", "rebase.rebaseMerges=false"),
    *("notes.rewrite.rebase=false", "rerere.enabled=false", "submodule.recurse=false"),
    "merge.renormalize=false",
)
# An `includeIf` may give these to the clone's folder alone.
_IDENTITY = ("user.", "committer.", "gpg.", "commit.gpgsign")


class Conflict(msgspec.Struct, frozen=True):
    files: list[str]


def rebase(common: Path, head: str, onto: str, leaving_out: Sequence[str] = ()) -> str | Conflict:
    """The new last commit. What leads to those in `leaving_out` is dropped. Raises GitError."""
    clone = git.in_clone(common, common)
    base = clone.attempt("merge-base", head, onto).stdout.decode().strip()
    if base in (head, onto):
        return onto if base == head else head
    upstream = _joined(clone, onto, leaving_out)
    with _checkout_of(common, head) as scratch:
        options = ("--quiet", "--merge", "--no-fork-point", "--onto", onto, upstream)
        finished = scratch.attempt("rebase", *options, timeout=_SECONDS)
        if not finished.ok:
            unmerged = (it.partition("\t")[2] for it in scratch.fields("ls-files", "-z", "-u"))
            if files := list(dict.fromkeys(unmerged)):
                return _conflict(files)
            said = [it for it in git.why_failed(finished).splitlines() if it[:5] != "hint:"]
            raise git.GitError(f"git rebase failed: {' '.join(' '.join(said).split())}")
        rebased = scratch.run("rev-parse", "HEAD").strip()
        if clone.run("rev-list", "--merges", "--max-count=1", head, f"^{upstream}"):
            return _lost_with_merges(scratch, head, onto, rebased) or rebased
    return rebased


def _joined(clone: git.Git, onto: str, others: Sequence[str]) -> str:
    """One commit that has them all, since a rebase takes only one upstream."""
    known = set(filter(None, clone.resolve(*others))) - {onto} if others else set()
    if not known:
        return onto
    parents = [word for commit in (onto, *sorted(known)) for word in ("-p", commit)]
    as_crew = clone.with_variables(**git.AS_CREW)
    return as_crew.run("commit-tree", *parents, "-m", "-", f"{onto}^{{tree}}").strip()


def _lost_with_merges(scratch: git.Git, head: str, onto: str, rebased: str) -> Conflict | None:
    """A rebase drops merge commits, and with them any change that was made in one."""
    merged = scratch.attempt("merge-tree", "--write-tree", "--no-messages", onto, head)
    tree = merged.stdout.decode(errors="replace").partition("\n")[0]
    if not git.OBJECT_ID.fullmatch(tree):
        raise git.GitError(f"git merge-tree failed: {git.why_failed(merged)}")
    files = scratch.fields("diff-tree", "-r", "-z", "--name-only", tree, rebased)
    return _conflict(files) if files else None


def _conflict(files: list[str]) -> Conflict:
    return Conflict([git.readable(path) for path in files])


@contextmanager
def _checkout_of(common: Path, commit: str) -> Iterator[git.Git]:
    config = git.clone_config(common)
    identity = [f"{key}={value}" for key, value in config.items() if key.startswith(_IDENTITY)]
    # A file that needs a driver becomes a conflict, for the agent to settle in its sandbox.
    drivers = [f"{key}=false" for key in config if key[:6] == "merge." and key.endswith(".driver")]
    with agents_repos.scratch_folder() as folder:
        admin, files = folder / "git", folder / "files"
        (admin / "info").mkdir(parents=True)
        files.mkdir()
        (admin / "HEAD").write_text(f"{commit}\n")
        (admin / "commondir").write_bytes(os.fsencode(common))
        (admin / "info/sparse-checkout").write_text(".gitattributes\n")
        agents_repos.lend_keys(common, admin)
        scratch = agents_repos.in_new_worktree(common, admin, files)
        scratch = agents_repos.without_filters(scratch, common)
        scratch = scratch.with_settings(*_SETTINGS, *identity, *drivers)
        scratch = scratch.with_variables(GIT_LFS_SKIP_SMUDGE="1")
        if "user.email" not in config and not scratch.attempt("var", "GIT_COMMITTER_IDENT").ok:
            scratch = scratch.with_variables(**git.AS_CREW)
        if (common / "reftable").is_dir():
            for name in ("refs", "reftable"):
                (admin / name).mkdir()
            scratch.update_refs([f"update HEAD {commit}"])
        scratch.run("read-tree", "-m", "-u", "--no-recurse-submodules", "HEAD")
        yield scratch
