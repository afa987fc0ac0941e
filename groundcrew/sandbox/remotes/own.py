"""Which remotes are a task's own. Only the user's clone says so, and never an agent's config."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation.recent import Recent
from groundcrew.git import layout, logins
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox import inside
from groundcrew.sandbox.network import hosts
from groundcrew.sandbox.remotes import folders, urls
from groundcrew.sandbox.remotes.urls import Place

FETCH, PUSH = "upload-pack", "receive-pack"
USUAL_DEFAULTS = ("main", "master")

_LISTED = re.compile(r"^(.*?)\t(.*) \((fetch|push)\)", re.MULTILINE)
_SUBMODULE = "groundcrew-submodule-"


class Listed(msgspec.Struct, frozen=True):
    """A line of `git remote -v`, so `pushurl` and `insteadOf` have had their say."""

    name: str
    url: str
    service: str
    # What it is before `insteadOf` turns it to ssh, which the agent's git does not do.
    web_urls: list[str]


class Remote(msgspec.Struct, frozen=True):
    private: PrivateRepo
    settings: GitSettings
    name: str
    # It may hold a login.
    url: str
    service: str
    place: Place

    @property
    def users(self) -> git.Git:
        return git.in_clone(self.private.common, self.private.clone)

    @property
    def is_submodules(self) -> bool:
        return self.name.startswith(_SUBMODULE)

    @property
    def is_on_users_server(self) -> bool:
        """The user chose the clone's remotes, but whoever wrote `.gitmodules` chose the rest."""
        if not self.is_submodules:
            return True
        places = (urls.parse(it.url) for it in remotes_of(self.private))
        return _server_of(self.place) in {_server_of(it) for it in places if it and it.host}

    @property
    def folder(self) -> Path | None:
        """Not the clone, which changes only through the keeper, nor anything in a workspace."""
        private, path = self.private, self.place.path
        folder = folders.git_folder(private.clone, path)
        places = (folder, (private.clone / os.path.expanduser(path)).resolve())
        is_agents = any(it and it.is_relative_to(private.workspaces) for it in places)
        return None if is_agents or folder == private.common else folder

    @property
    def address(self) -> str:
        """Its URL, as git can use it from any folder."""
        return f"file://{self.folder}" if self.place.kind == "folder" else self.url


_remotes: Recent[list[Listed]] = Recent(seconds=5)
_submodules: Recent[list[Listed]] = Recent(seconds=5)


def find(repos: Sequence[tuple[PrivateRepo, GitSettings]], wanted: Place) -> list[Remote]:
    """Those at that place, for either service. The one that is spelt most alike comes first."""

    def among(listing: Callable[[PrivateRepo, GitSettings], list[Listed]]) -> list[Remote]:
        return [
            Remote(private, settings, it.name, it.url, it.service, place)
            for private, settings in repos
            for it in listing(private, settings)
            if (place := urls.parse(it.url)) and wanted.name in _names_of(it)
        ]

    found = among(lambda private, _: remotes_of(private))
    if not found and wanted.kind != "folder":
        found = among(_submodules_of)
    return sorted(found, key=lambda it: (it.place.user != wanted.user, it.place != wanted))


def remotes_of(private: PrivateRepo) -> list[Listed]:
    clone = git.in_clone(private.common, private.common)
    return _remotes.get(private.common, lambda: _listed(clone))


def ways_to_folders(private: PrivateRepo) -> Iterator[tuple[str, str]]:
    """Settings that lead the private repository to the supervisor for remotes that are folders."""
    may_have_some = any(
        key.endswith("insteadof") or (key.endswith((".url", ".pushurl")) and folders.path_of(value))
        for key, value in git.clone_config(private.common).items()
    )
    listed = remotes_of(private) if may_have_some else []
    others = {(it.name, it.service) for it in listed if not folders.path_of(it.url)}
    for it in listed:
        if (it.name, it.service) not in others:
            command = shlex.join([*inside.command("ask"), it.service, private.repo])
            yield f"remote.{it.name}.{it.service.replace('-', '')}", command


def on_default_branch(clone: git.Git, settings: GitSettings, file: str) -> list[tuple[str, str]]:
    """The settings in a tracked file, from the branch that no agent can push to."""
    names = filter(None, [settings.default_branch, "HEAD", *USUAL_DEFAULTS])
    home = f"refs/remotes/{settings.remote}/"
    refs = [home + name for name in names]
    with suppress(git.GitError):
        listing = clone.run("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *refs)
        rows = (line.split(" ") for line in listing.split("\n") if line)
        # The first branch of an empty remote becomes its default, also if it is a task's.
        of_tasks = f"{home}{settings.branch_prefix}/"
        tips = {ref: commit for ref, commit, target in rows if not target.startswith(of_tasks)}
        if tip := next(filter(None, map(tips.get, refs)), None):
            return clone.config("--no-includes", "--blob", f"{tip}:{file}")
    return []


def _submodules_of(private: PrivateRepo, settings: GitSettings) -> list[Listed]:
    def ask_git() -> list[Listed]:
        named = enumerate(dict.fromkeys(_submodule_urls(private, settings)))
        remotes = (f"remote.{_SUBMODULE}{number}.url={url}" for number, url in named)
        listed = _listed(git.in_clone(private.common, private.common).with_settings(*remotes))
        return [it for it in listed if it.name.startswith(_SUBMODULE)]

    return _submodules.get(private.common, ask_git)


def _submodule_urls(private: PrivateRepo, settings: GitSettings) -> Iterator[str]:
    """Not by the worktree's `.gitmodules`, in which an agent could name any repo of the user's."""
    config = git.clone_config(private.common)
    superproject = config.get(f"remote.{settings.remote}.url", "")
    clone = git.in_clone(private.common, private.clone)
    for key, url in (*config.items(), *on_default_branch(clone, settings, ".gitmodules")):
        if key.startswith("submodule.") and key.endswith(".url"):
            yield urls.of_submodule(url, superproject)
    for name in layout.module_names(private.common):
        for key, url in git.clone_config(private.common / "modules" / name).items():
            if key.startswith("remote.") and key.endswith(".url"):
                yield url


def _listed(clone: git.Git) -> list[Listed]:
    config = git.clone_config(clone.cwd)
    settings = clone.config() if any(key.endswith(".insteadof") for key in config) else []
    rules = [
        (key.removeprefix("url.").removesuffix(".insteadof"), web)
        for key, web in settings
        if logins.turns_web_to_ssh(key, web)
    ]
    found = []
    for name, url, way in _LISTED.findall(clone.run("remote", "-v")):
        web_urls = [web + url.removeprefix(ssh) for ssh, web in rules if url.startswith(ssh)]
        found.append(Listed(name, url, PUSH if way == "push" else FETCH, web_urls))
    return found


def _server_of(place: Place) -> str:
    """The same for ssh and HTTPS at their usual ports."""
    address = hosts.parse(place.server)
    return address.as_entry if address else place.server


def _names_of(listed: Listed) -> list[str]:
    return [place.name for url in (listed.url, *listed.web_urls) if (place := urls.parse(url))]
