"""A scenario's repo on its forge: crew's way to it, and a colleague's clone."""

import time

from crewspec.world.files import write_whole

from .forge_site import REPO

POLL_MILLISECONDS = 300
SETTLE_MILLISECONDS = 2000
_BETWEEN_LOOKS_SECONDS = 0.2


class Project:
    def __init__(self, world, site):
        self.world, self.site = world, site
        scheme, _, rest = site.remote.partition("://")
        host = rest.partition("/")[0]
        login = f"{scheme}://{site.git_login}@{host}\n"
        write_whole(world.home / ".git-credentials", login, mode=0o600)
        world.run("git", "config", "--global", "credential.helper", "store")

        clone, self._colleagues = world.repos.clone(REPO), world.root / "colleague"
        world.run("git", "clone", clone, self._colleagues)
        for folder in (clone, self._colleagues):
            world.repos.git(folder, "remote", "set-url", "origin", site.remote)
        self._push({**site.files, "LICENCE": "None\n"})
        world.repos.git(clone, "pull")

        write_whole(
            world.places.config / "secrets.env", f"{site.secret}={site.token}\n", mode=0o600
        )
        forge = {"kind": site.kind, "environment": site.settings}
        world.config.change(
            {
                "sources": [{"kind": "todo-txt"}],
                "forges": [forge | {"reviewSettleMilliseconds": SETTLE_MILLISECONDS}],
                "orchestrator": {"pollIntervalMilliseconds": POLL_MILLISECONDS},
            }
        )
        world.names["TOKEN"], world.names["FORGE"] = site.token, f"{scheme}://{rest[:-4]}"

    def git(self, *arguments):
        return self.world.repos.git(self._colleagues, *arguments)

    def commit_on_main(self, files):
        self.git("pull", "--ff-only")
        self._push(files)

    def _push(self, files):
        for name, text in files.items():
            write_whole(self._colleagues / name, text)
        self.git("add", "--all")
        self.git("commit", "--message", "A colleague's change")
        self.git("push", "--force", "origin", "main")

    def eventually(self, expected, observe, holds=bool):
        """Each look is a request, so they come more slowly than at a file."""

        def slowly():
            seen = observe()
            if not holds(seen):
                time.sleep(_BETWEEN_LOOKS_SECONDS)
            return seen

        return self.world.expect.eventually(expected, slowly, holds)

    def pull_of(self, task):
        branch = self.world.places.branch(task)
        pulls = self.eventually(
            f"a pull request of {branch}",
            lambda: [pull for pull in self.site.pulls() if pull.branch == branch],
        )
        self.world.expect.now(f"only one pull request of {branch}", pulls, len(pulls) == 1)
        return pulls[0]

    def changes_of(self, pull):
        """The subjects of the commits that it would bring to its base, oldest first."""
        self.git("fetch", "origin")
        return self.git("log", "--reverse", "--format=%s", f"origin/{pull.base}..{pull.head}")

    def text_on_main(self, file):
        self.git("fetch", "origin")
        return self.git("show", f"origin/main:{file}")
