"""People at work on the stand-in for GitHub."""

from crewspec.fakes.forges.github import PASSWORD
from crewspec.fakes.trackers.base import TOKEN

from .forge_site import REPO, Pull

STATES = {"approves": "APPROVED", "requests changes": "CHANGES_REQUESTED", "comments": "COMMENTED"}


class GitHubSite:
    kind, secret, token, git_login = "github", "GITHUB_TOKEN", TOKEN, f"me:{PASSWORD}"
    files = {}

    def __init__(self, github):
        self._github, self._repo = github, github.add_repo(f"acme/{REPO}")
        self._repo.roles["stranger"] = "READ"
        self.settings, self.remote = github.settings(), github.remote(self._repo)

    def pulls(self):
        with self._repo.lock:
            self._repo.catch_up()
            return list(map(self._pull, self._repo.pulls.values()))

    def open(self, branch, base="main"):
        return self._pull(self._repo.open_pull(branch, base))

    def finish_check(self, pull, name, *, passed, log=""):
        self._repo.pulls[pull.number].check(name, "SUCCESS" if passed else "FAILURE", log)

    def review(self, pull, who, verdict, body="", comments=()):
        self._repo.pulls[pull.number].review(STATES[verdict], body, comments, author=who)

    def comment(self, pull, who, body):
        self._repo.pulls[pull.number].comment(body, author=who)

    def merge(self, pull, how, *, delete_branch=False):
        self._repo.pulls[pull.number].merge(how, delete_branch=delete_branch)

    def close(self, pull):
        self._repo.pulls[pull.number].close()

    def polls(self):
        """The requests of each poll so far. One is a process, with a connection of its own."""
        polls = {}
        for request, _ in self._github.exchanges:
            polls.setdefault(request.client_port, []).append(f"{request.method} {request.path}")
        return list(polls.values())

    def _pull(self, pull):
        url = f"{self._github.url}/{self._repo.name}/pull/{pull.number}"
        return Pull(pull.number, pull.branch, pull.base, pull.head, pull.state.lower(), url)
