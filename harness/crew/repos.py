"""Making clones, each with a `file://` remote of its own."""

import shutil
from pathlib import Path

from ..world.host import Host
from .contract import Places


class Repos:
    def __init__(self, host: Host, places: Places, shared: Path) -> None:
        self._host = host
        self._places = places
        self._template = shared / "repos"

    def remote(self, repo: str) -> Path:
        return self._host.root / "remotes" / f"{repo}.git"

    def git(self, folder: Path, *args: str | Path) -> str:
        return self._host.run("git", "-C", folder, *args).stdout.strip()

    def clone(self, repo: str) -> Path:
        """Copied from a template, which is several times as fast as running git."""
        if not self._template.exists():
            self._share_template()
        clone, remote = self._places.clone(repo), self.remote(repo)
        self._host.expect.now(f"no clone of {repo} yet", str(clone), not remote.exists())
        shutil.copytree(self._template / "remote.git", remote, copy_function=shutil.copyfile)
        shutil.copytree(self._template / "clone", clone, copy_function=shutil.copyfile)
        config = clone / ".git" / "config"
        config.write_text(config.read_text().replace("REMOTE_URL", remote.as_uri()))
        return clone

    def commit_on(self, folder: Path, branch: str, subject: str) -> None:
        """Add a commit that changes no file, starting the branch at HEAD if it is new."""
        parent = self.git(folder, "for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}")
        parent = parent or "HEAD"
        commit = self.git(folder, "commit-tree", f"{parent}^{{tree}}", "-p", parent, "-m", subject)
        self.git(folder, "update-ref", f"refs/heads/{branch}", commit)

    def serve(self, repo: str, protocol: str) -> str:
        """Serve its remote over HTTPS or SSH, point the clone there, and give the `host:port`."""
        from . import git_servers  # slow to import, and few scenarios need it

        serve = {"HTTPS": git_servers.over_https, "SSH": git_servers.over_ssh}[protocol]
        address, url = serve(self._host, self.remote(repo))
        self.git(self._places.clone(repo), "remote", "set-url", "origin", url)
        return address

    def _share_template(self) -> None:
        """The first world to need it makes it, for all the worlds beside it."""
        from filelock import FileLock  # slow to import

        with FileLock(self._template.with_name("lock")):
            if not self._template.exists():
                self._draft_template().rename(self._template)

    def _draft_template(self) -> Path:
        draft = self._host.root / "template"
        clone, remote = draft / "clone", draft / "remote.git"
        self._host.run("git", "init", "--template=", clone)
        for name, text in [("README.md", "# A repo\n"), ("app.txt", "one\n")]:
            (clone / name).write_text(text)
            self.git(clone, "add", name)
            self.git(clone, "commit", "--message", f"seed {name}")
        self._host.run("git", "clone", "--bare", "--template=", clone, remote)
        self.git(remote, "remote", "remove", "origin")
        self.git(clone, "remote", "add", "origin", remote)
        self.git(clone, "push", "--set-upstream", "origin", "main")
        self.git(clone, "remote", "set-head", "origin", "main")
        self.git(clone, "remote", "set-url", "origin", "REMOTE_URL")
        for folder in (clone / ".git" / "hooks", clone / ".git" / "info", remote / "hooks"):
            folder.mkdir(exist_ok=True)
        return draft
