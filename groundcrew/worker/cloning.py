"""Clones the repos that the config gives a `url`, in the background, until each is there."""

import os
import time
from collections import Counter
from functools import partial

from groundcrew import git
from groundcrew.config.model import Config
from groundcrew.foundation import files, names, untrusted, wake_up
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import Job
from groundcrew.workspace import marker, repos

FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2, 300
CLONE_SECONDS = 3600
_SETTINGS = (
    "core.fsync=all",  # or a node that lost power could leave a clone of empty files
    *("http.lowSpeedLimit=1", "http.lowSpeedTime=120"),
)


class Cloner:
    """Each repo has a thread, so that one which is slow or failing holds up no other."""

    def __init__(self) -> None:
        self._config: Config | None = None
        self._attempts: dict[str, Job[None]] = {}
        self._failures: Counter[str] = Counter()
        self._due: dict[str, float] = {}

    def follow(self, config: Config) -> None:
        """Returns at once."""
        if config is not self._config:  # the edit may be what mends one
            self._config, self._due = config, {}
            self._failures.clear()
        for repo, settings in config.settings.workspace.repositories.items():
            if settings.url and self._is_due(repo):
                self._due[repo] = time.monotonic() + LONGEST_RETRY_SECONDS  # it may be deleted
                if not repos.is_cloned(config.base_directory, repo):
                    self._attempts[repo] = Job(partial(self._attempt, config, repo, settings.url))

    def _is_due(self, repo: str) -> bool:
        attempt = self._attempts.get(repo)
        is_idle = attempt is None or attempt.is_done()
        return is_idle and time.monotonic() >= self._due.get(repo, 0)

    def _attempt(self, config: Config, repo: str, url: str) -> None:
        log = Log("workspace", repo=repo)
        log.info("clone_started", f"cloning {repo} from {url}")
        try:
            clone(config, repo, url)
        except (OSError, CrewError) as error:
            wait = min(FIRST_RETRY_SECONDS * 2 ** self._failures[repo], LONGEST_RETRY_SECONDS)
            self._failures[repo] += 1
            self._due[repo] = time.monotonic() + wait
            log.warn("clone_failed", f"could not clone {repo}, and will retry: {describe(error)}")
        else:
            log.info("clone_finished", f"cloned {repo}")
            wake_up.send()


def clone(config: Config, repo: str, url: str) -> None:
    """It is made out of sight and then renamed, so that a kill leaves all of it or none."""
    if problem := repos.name_problem(repo, config):
        raise CrewError(problem)
    place = config.base_directory / repo
    if files.names_in(place):
        raise CrewError(f"{place} is in the way, and is no clone. Move it.")
    drafts = config.base_directory / marker.FOLDER / "cloning" / names.file_stem(repo)
    untrusted.delete(drafts)
    # A name of its own, since the git of a worker that was killed may still be writing.
    draft = drafts / os.urandom(4).hex()
    draft.mkdir(parents=True)
    try:
        options = ("--quiet", "--no-local", "--recurse-submodules")
        origin = f"--origin={config.settings.git.remote}"
        cloning = git.Git(config.file.parent, {}, _SETTINGS)
        finished = cloning.attempt(
            "clone", *options, origin, "--", url, draft, timeout=CLONE_SECONDS
        )
        if not finished.ok:
            raise git.GitError(git.why_failed(finished))
        place.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(place)
    finally:
        untrusted.delete(drafts)
