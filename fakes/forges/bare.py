"""A bare repository, and what a forge does with one."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from ..trackers.base import Reply, Request

Method = Literal["merge", "squash", "rebase"]

# Found now, before a scenario can put a git of its own on PATH.
_GIT = shutil.which("git") or "git"
_ENVIRONMENT = {
    "PATH": os.defpath,
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **dict.fromkeys(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"], "The forge"),
    **dict.fromkeys(["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"], "forge@example.invalid"),
}


class Bare:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            path.mkdir(parents=True)
            self.git("init", "--bare", "--template=", "--initial-branch=main")

    def git(self, *arguments: str, cwd: Path | str | None = None, stdin: str = "") -> str:
        done = self._run(arguments, cwd, stdin)
        if done.returncode:
            raise RuntimeError(f"git {' '.join(arguments)}: {done.stdout}{done.stderr}")
        return done.stdout.strip()

    def branches(self) -> dict[str, str]:
        lines = self.git("for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads")
        return dict(map(str.split, lines.splitlines()))

    def commit(self, branch: str, files: Mapping[str, str], *, start: str = "main") -> None:
        """As someone else's push would. A new branch begins at `start`, if there is one."""
        tips = self.branches()
        parent = tips.get(branch) or tips.get(start)
        lines = [f"commit refs/heads/{branch}", "committer Someone <someone@example.invalid> now"]
        lines += [_counted(f"Change {', '.join(files)}"), *([f"from {parent}"] if parent else [])]
        lines += [f"M 644 inline {name}\n{_counted(text)}" for name, text in files.items()]
        self.git("fast-import", "--date-format=now", stdin="\n".join(lines) + "\n")

    def contains(self, tip: str, commit: str) -> bool:
        return self._run(("merge-base", "--is-ancestor", commit, tip)).returncode == 0

    def conflict(self, one: str, other: str) -> bool:
        return self._run(("merge-tree", "--write-tree", one, other)).returncode != 0

    def merge(self, base: str, head: str, method: Method, message: str) -> str:
        """Gives the new tip of `base`."""
        with tempfile.TemporaryDirectory(dir=self.path.parent) as work:
            self.git("clone", "--shared", f"--branch={base}", str(self.path), work)
            if method == "rebase":
                self.git("rebase", "--force-rebase", base, head, cwd=work)
            elif method == "squash":
                self.git("merge", "--squash", head, cwd=work)
                self.git("commit", "-m", message, cwd=work)
            else:
                self.git("merge", "--no-ff", "-m", message, head, cwd=work)
            self.git("push", "origin", f"HEAD:refs/heads/{base}", cwd=work)
            return self.git("rev-parse", "HEAD", cwd=work)

    def serve(self, request: Request, path: str, user: str) -> Reply:
        """One request of git's own, for `path` below the repository."""
        variables = {
            "GIT_PROJECT_ROOT": str(self.path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": user,
            "REQUEST_METHOD": request.method,
            "PATH_INFO": path,
            "QUERY_STRING": "&".join(map("=".join, request.query.items())),
            "CONTENT_TYPE": request.headers.get("content-type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("content-encoding", ""),
            "HTTP_GIT_PROTOCOL": request.headers.get("git-protocol", ""),
        }
        done = subprocess.run(
            [_GIT, "http-backend"],
            input=request.body or b"",
            env=_ENVIRONMENT | variables,
            capture_output=True,
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Reply(content, int(headers.pop("Status", "200")[:3]), headers)

    def _run(
        self, arguments: tuple[str, ...], cwd: Path | str | None = None, stdin: str = ""
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [_GIT, *arguments],
            cwd=cwd or self.path,
            env=_ENVIRONMENT,
            capture_output=True,
            input=stdin,
            encoding="utf-8",
        )


def _counted(text: str) -> str:
    return f"data {len(text.encode())}\n{text}"
