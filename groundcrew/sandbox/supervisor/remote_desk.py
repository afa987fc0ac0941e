"""Fetches and pushes for an agent, at its task's own remotes and with the user's logins."""

import os
import socket
from collections.abc import Sequence
from contextlib import suppress

from groundcrew import git
from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError
from groundcrew.git import agents_repos
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.git.keeper import Keeper
from groundcrew.sandbox.inside.ask import NOT_SERVED
from groundcrew.sandbox.network import hosts
from groundcrew.sandbox.network.allowed import AgentNetwork
from groundcrew.sandbox.network.denials import Denials
from groundcrew.sandbox.refusals import Refusals
from groundcrew.sandbox.remotes import folders, lfs, own, push, urls, web
from groundcrew.sandbox.remotes.errand import Errand, Streams, streams_of
from groundcrew.sandbox.remotes.ssh import Ssh

_CREDENTIAL_SECONDS = 60
_VERSIONS = ("version=1", "version=2")
_NOTHING, _NOT_SERVED = process.Finished(0, b"", b""), process.Finished(NOT_SERVED, b"", b"")


class RemoteDesk:
    def __init__(
        self,
        folder: SandboxFolder,
        keeper: Keeper,
        network: AgentNetwork,
        denials: Denials,
        refusals: Refusals,
        passed_logins: Sequence[str],
    ) -> None:
        self._folder, self._keeper, self._network = folder, keeper, network
        self._denials, self._refusals = denials, refusals
        self._passed_logins = passed_logins

    def answer(
        self, words: list[str], streams: list[int], caller: socket.socket
    ) -> process.Finished:
        match words:
            case ["is-own", url]:
                return _NOTHING if self._find(url) else _NOT_SERVED
            case ["credential", description]:
                return self._credential(description)
            case ["keyless", url] if (place := urls.parse(url)) and place.kind == "ssh":
                return self._no_login(place, "ssh-agent")
            case [("git" | "lfs") as kind, service, url, repo, detail] if len(streams) == 2:
                found = self._find(url, repo)
                if remote := next((it for it in found if it.service == service), None):
                    return self._reach(remote, kind, detail, streams, caller)
                if found and service == own.PUSH:
                    what, why = f"a push to {found[0].place.name}", "your clone does not push there"
                    self._refusals.note(what, why)
                    raise CrewError(f"refused {what}: {why}.")
                return _NOT_SERVED
        raise CrewError("the supervisor does not know that request.")

    def _find(self, url: str, repo: str = "") -> list[own.Remote]:
        """A relative path means something only within its `repo`."""
        repos = [it for it in self._keeper.current() if repo in ("", it[0].repo)]
        found = own.find(repos, place) if (place := urls.parse(url)) else []
        return [it for it in found if it.place.kind != "folder" or it.folder]

    def _reach(
        self, remote: own.Remote, kind: str, detail: str, streams: list[int], caller: socket.socket
    ) -> process.Finished:
        ssh = Ssh(remote) if remote.place.kind == "ssh" else None
        if remote.place.kind != "folder":
            self._require_allowed(remote, ssh.server if ssh else remote.place.server)
        with (
            open(streams[0], "rb", closefd=False) as reader,
            open(streams[1], "wb", closefd=False) as writer,
            agents_repos.scratch_folder() as scratch,
        ):
            errand = Errand(remote, Streams(reader, writer), caller, scratch)
            try:
                with suppress(EOFError, BrokenPipeError):  # whoever hung up has said why
                    if kind == "lfs":
                        lfs.transfer(errand, detail)
                    else:
                        self._converse(errand, ssh, detail)
            except CrewError as error:
                errand.say(str(error))
                errand.status = 1
            return errand.finished()

    def _converse(self, errand: Errand, ssh: Ssh | None, protocol: str) -> None:
        remote, is_fetch = errand.remote, errand.remote.service == own.FETCH
        protocol = protocol if is_fetch and protocol in _VERSIONS else ""
        environment = remote.users.environment() | {"GIT_PROTOCOL": protocol}
        del environment["GIT_DIR"]
        if ssh:
            argv = ssh.command()
        elif remote.place.kind == "folder" and (folder := remote.folder):
            workspaces = remote.private.workspaces
            argv = folders.server(remote.service, folder, workspaces, errand.scratch, protocol)
            argv.append(str(folder))
        elif is_fetch:
            return web.fetch(errand, self._folder.mirrors)
        else:
            with web.pushing(errand) as server:
                return push.relay(errand, server, self._refusals, in_packets=True)
        if is_fetch:
            return errand.join_agent_to(argv, environment)
        with errand.running(argv, environment) as child:
            return push.relay(errand, streams_of(child), self._refusals, in_packets=False)

    def _require_allowed(self, remote: own.Remote, server: str) -> None:
        address, network = hosts.parse(server), self._network
        allows = network.allows_errand if remote.is_on_users_server else network.allows
        if not (address and allows(address)):
            if address:
                self._denials.note(address)
            raise CrewError(f"the sandbox denied {server}. Add it to sandbox.additionalNetwork.")

    def _credential(self, description: str) -> process.Finished:
        """For a profile that has it: the login that the user's git would send to that remote."""
        wanted = dict(line.partition("=")[::2] for line in description.splitlines())
        place = urls.parse(f"{wanted.get('protocol')}://{wanted.get('host')}")
        address = hosts.parse(place.server) if place and place.kind[:4] == "http" else None
        if not (place and address and self._network.allows(address)):
            return _NOTHING  # such as a server that the project's tests have started
        if "https" not in self._passed_logins:
            return self._no_login(place, "https")
        logins = [
            (listed.url, known, git.in_clone(private.common, private.clone))
            for private in self._keeper.repositories()
            for listed in own.remotes_of(private)
            if (known := urls.parse(listed.url))
        ]
        for url, known, clone in logins:
            if known.kind == place.kind and hosts.parse(known.server) == address:
                return _login_for(url, clone)
        for _, known, clone in logins:
            # The user pushes over ssh, and dependencies come from the same forge over HTTPS.
            if known.kind == "ssh" and place.name == f"https://{known.host.lower()}/":
                return _login_for(place.name, clone)
        return _NOTHING

    def _no_login(self, place: urls.Place, name: str) -> process.Finished:
        what = f"your login for {place.name.rstrip('/')}"
        why = (
            "it is used only to fetch from and push to the task's own remotes. "
            f'To hand it over, add "{name}" to the profile\'s passLogins'
        )
        self._refusals.note(what, why)
        return process.Finished(0, b"", os.fsencode(f"crew: refused {what}: {why}.\n"))


def _login_for(url: str, clone: git.Git) -> process.Finished:
    question = os.fsencode(f"url={url}\n")
    filled = clone.attempt("credential", "fill", stdin=question, timeout=_CREDENTIAL_SECONDS)
    lines = filled.stdout.splitlines(keepends=True)
    login = (line for line in lines if line.startswith((b"username=", b"password=")))
    return process.Finished(0, b"".join(login), b"")
