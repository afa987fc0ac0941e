"""The clones that one tick works with. Each is fetched once, however many tasks need it."""

import os
import re
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation.errors import CrewError, RepoNotCloned
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import Job
from groundcrew.git import agents_repos, layout
from groundcrew.workspace import local_merges, start_point
from groundcrew.workspace.standing import memory

_CHECKOUTS_PER_CLONE = max(4, os.cpu_count() or 1)
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
# What a fetch says when it meets another fetch, or a worktree that is half made.
_COLLISION = re.compile("cannot lock ref|worktrees/")
_RETRY_DELAYS_SECONDS = (0.05, 0.2, 0.8)


class Clones:
    """Safe to share between threads."""

    def __init__(self, git_settings: GitSettings, base: Path) -> None:
        self._settings = git_settings
        self._base = base
        self._guard = threading.Lock()
        self._commons: dict[str, Path] = {}
        self._fetches: dict[str, Job[str | None]] = {}
        self._turns: dict[str, threading.Semaphore] = {}
        self._registered: dict[Path, list[tuple[Path, str]]] = {}

    def prefetch(self, repos: Iterable[str]) -> None:
        for repo in repos:
            self._fetch_of(repo)

    def start_point(self, repo: str) -> str | None:
        """Waits for the fetch. None for a repo with no commits."""
        return self._fetch_of(repo).result()

    def last_start_point(self, repo: str) -> str | None:
        """As of the latest fetch."""
        clone = git.in_clone(self._common(repo), self._base / repo)
        return start_point.find(clone, self._settings)

    def has_branch(self, repo: str, branch: str) -> bool:
        common = self._common(repo)
        known = layout.has_branch(common, branch)
        if known is not None:
            return known
        clone = git.in_clone(common, self._base / repo)
        return bool(clone.run("for-each-ref", f"refs/heads/{branch}"))

    def registered_worktrees(self, common: Path) -> list[tuple[Path, str]]:
        """Read once. It stays true of the runs that were locked by then, until they check out."""
        with self._guard:
            if common not in self._registered:
                self._registered[common] = list(layout.registered_worktrees(common))
            return self._registered[common]

    def forget_worktrees(self) -> None:
        """For when more runs have been locked."""
        with self._guard:
            self._registered.clear()

    def turn(self, repo: str) -> threading.Semaphore:
        """Bounds the git processes in one clone. A slow clone keeps nobody in another waiting."""
        return self._turns.setdefault(repo, threading.Semaphore(_CHECKOUTS_PER_CLONE))

    def _common(self, repo: str) -> Path:
        common = self._commons.get(repo) or layout.common_folder(self._base / repo)
        if common is None:
            raise RepoNotCloned([repo], self._base)
        return self._commons.setdefault(repo, common)

    def _fetch_of(self, repo: str) -> Job[str | None]:
        with self._guard:
            if repo not in self._fetches:
                self._fetches[repo] = Job(
                    lambda: _Fetch(
                        repo, self._base / repo, self._common(repo), self._settings
                    ).run()
                )
            return self._fetches[repo]


class _Fetch:
    """Brings one branch up to date: all of a large repo's branches would take far longer."""

    def __init__(self, repo: str, clone: Path, common: Path, settings: GitSettings) -> None:
        self._repo = repo
        self._common = common
        self._settings = settings
        self._remote = settings.remote
        self._git = git.in_clone(common, clone)
        self._log = Log("workspace", repo=repo)
        self._deadline = time.monotonic() + settings.fetch_timeout_milliseconds / 1000

    def run(self) -> str | None:
        remote = self._remote
        if f"remote.{remote}.url" in git.clone_config(self._common):
            self._log.info("fetch_started", f"fetching {self._repo} from {remote}")
            try:
                if fetched := self._fetch_default():
                    return self._with_local_merges(fetched)
            except git.GitError as error:
                problem = f"could not fetch {self._repo} from {remote}, so using what it has"
                self._log.warn("fetch_failed", f"{problem}: {error}")
        return start_point.find(self._git, self._settings)

    def _with_local_merges(self, fetched: str) -> str:
        start = local_merges.beyond_or_forget(self._git, self._common, fetched)
        if start != fetched and not self._git.contains(start, fetched):
            self._log.warn(
                "default_branch_diverged",
                f"tasks in {self._repo} start from what `crew merge` made, which lacks the latest "
                f"commits of {self._remote}. Pull and push its default branch.",
            )
        return start

    def _fetch_default(self) -> str | None:
        if chosen := self._settings.default_branch:
            if fetched := self._fetch(chosen):
                return fetched
            if layout.has_branch(self._common, chosen):
                return None
            problem = f'{self._repo} has no branch "{chosen}" (git.defaultBranch)'
            self._log.warn("default_branch_missing", f"{problem}, so using its own default")
        noted = start_point.remote_default(self._common, self._settings)
        if noted and (fetched := self._fetch(noted)):
            return fetched
        # The clone was never told the default branch, or the remote has renamed it since.
        listing = self._ask_remote(self._git, "ls-remote", "--symref", self._remote, "HEAD")
        named = re.match(r"ref: refs/heads/(\S+)", listing)
        if not (named and (fetched := self._fetch(named[1]))):
            return None
        head, target = (start_point.tracking_ref(self._settings, n) for n in ("HEAD", named[1]))
        agents_repos.refuse_linked_ref(self._common, head)
        self._git.attempt("symbolic-ref", head, target)
        return fetched

    def _fetch(self, branch: str) -> str | None:
        """What to start from; None if the remote has no such branch."""
        ref = start_point.tracking_ref(self._settings, branch)
        agents_repos.refuse_linked_ref(self._common, ref)
        try:
            self._ask_remote(self._git, *_FETCH, self._remote, f"+refs/heads/{branch}:{ref}")
        except git.GitError as error:
            if "couldn't find remote ref" in str(error):
                return None
            if time.monotonic() >= self._deadline:
                raise
            return self._fetch_around(f"refs/heads/{branch}", ref, error)
        if os.path.exists(self._common / start_point.FETCHED_AROUND):
            self._git.attempt("update-ref", "-d", start_point.FETCHED_AROUND)
        memory.note_fetch(self._common, self._remote)
        return ref

    def _fetch_around(self, branch: str, ref: str, obstacle: git.GitError) -> str | None:
        """If the remote answers, the clone was in the way, as with a stale lock or a broken ref."""
        listing = self._ask_remote(self._git, "ls-remote", self._remote, branch)
        tip = next(
            (line.split()[0] for line in listing.splitlines() if f"\t{branch}" in line), None
        )
        if tip is None:
            return None
        lenient = self._git.with_variables(GIT_REF_PARANOIA="0")
        if tip != start_point.find(self._git, self._settings):
            try:
                self._ask_remote(lenient, *_FETCH, "--refmap=", self._remote, branch)
            except git.GitError as error:
                raise CrewError(
                    f"cannot fetch {self._repo}, although {self._remote} answers and has newer "
                    f"commits. Mend the clone: {error}"
                ) from None
            if not lenient.attempt("update-ref", ref, tip).ok:
                lenient.attempt("update-ref", start_point.FETCHED_AROUND, tip)
        problem = f"{self._repo} is up to date, but an ordinary fetch of it failed: {obstacle}"
        self._log.warn("fetch_obstructed", problem)
        return tip

    def _ask_remote(self, clone: git.Git, *arguments: str) -> str:
        delays = iter(_RETRY_DELAYS_SECONDS)
        while True:
            finished = clone.attempt(*arguments, timeout=self._deadline - time.monotonic())
            if finished.ok:
                return os.fsdecode(finished.stdout)
            delay = next(delays, None)
            if delay is None or finished.cut_off or not _COLLISION.search(finished.complaint):
                raise git.GitError(git.why_failed(finished))
            time.sleep(delay)
