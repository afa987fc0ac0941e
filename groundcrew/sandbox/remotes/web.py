"""Remotes over HTTP and HTTPS. Git's own helper speaks to them, with all of the user's settings."""

import os
import shlex
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, names, process, untrusted
from groundcrew.foundation.locks import Lock
from groundcrew.sandbox import inside
from groundcrew.sandbox.remotes import packets
from groundcrew.sandbox.remotes.errand import Errand, Streams, streams_of

# The helper has no command for relaying a push. It starts `git send-pack`, and posts what it says.
_GIT = """\
#!/bin/sh
[ "$1" = send-pack ] && exec {hand_over}
[ "$1" = http-push ] && echo "crew: this server does not speak git's own protocol." >&2 && exit 1
exec {git} "$@"
"""
# Were the real `send-pack` ever to start, it would find nothing by this name to push.
_NO_REFSPEC = b"refs/groundcrew/nothing:refs/groundcrew/nothing"
_SERVING = ("uploadpack.allowFilter=true", "uploadpack.allowReachableSHA1InWant=true")


def fetch(errand: Errand, mirrors: Path) -> None:
    remote = errand.remote
    users = remote.users.with_settings("protocol.version=2")
    argv = users.argv(f"remote-{remote.place.kind}", remote.name, remote.url)
    with errand.running(argv, users.environment()) as child:
        helper = streams_of(child)
        packets.send(helper.writer, b"stateless-connect git-upload-pack\n")
        answer = helper.reader.readline()
        if answer == b"\n":
            _relay(errand.agent, helper)
    if answer == b"fallback\n":
        _serve_a_copy(errand, mirrors / names.file_stem(remote.place.name))


@contextmanager
def pushing(errand: Errand) -> Iterator[Streams]:
    """The remote's refs and its answer are read as they are. What it is sent goes in packets."""
    remote, programs = errand.remote, git.programs_folder()
    ours, theirs = socket.socketpair()
    hand_over = shlex.join([*inside.command("hand_over"), str(theirs.fileno())])
    real = shlex.quote(process.find_program("git") or "git")
    files.write_script(errand.scratch / "git", _GIT.format(hand_over=hand_over, git=real), 0o700)
    environment = remote.users.environment()
    environment["PATH"] = f"{errand.scratch}:{programs}:{environment.get('PATH', os.defpath)}"
    argv = [str(programs / f"git-remote-{remote.place.kind}"), remote.name, remote.url]
    with ours, theirs, errand.running(argv, environment, pass_fds=[theirs.fileno()]) as child:
        theirs.close()
        helper = streams_of(child)
        packets.send(helper.writer, b"push %b\n\n\n" % _NO_REFSPEC)
        descriptors = socket.recv_fds(ours, 1, 2)[1]
        if not descriptors:
            raise EOFError
        with open(descriptors[0], "rb") as reader, open(descriptors[1], "wb") as writer:
            list(packets.until(packets.FLUSH, reader))  # the refspec
            yield Streams(reader, writer)
        helper.reader.read()  # or it would die of a broken pipe


def _relay(agent: Streams, helper: Streams) -> None:
    """Version 2 of the protocol is the same over any transport, but for the ends of responses."""
    advertised = b"".join(packets.until(packets.FLUSH, helper.reader))
    packets.send(agent.writer, advertised + packets.FLUSH)
    while (first := packets.read(agent.reader)) != packets.FLUSH:
        helper.writer.write(first)
        helper.writer.writelines(packets.until(packets.FLUSH, agent.reader))
        packets.send(helper.writer, packets.FLUSH)
        for packet in packets.until(packets.RESPONSE_END, helper.reader):
            packets.send(agent.writer, packet)


def _serve_a_copy(errand: Errand, folder: Path) -> None:
    """The older protocol cannot be relayed from HTTP, so a copy is kept while the sandbox runs."""
    common = errand.remote.private.common
    with Lock(f"mirror-{names.file_stem(str(folder))}"):
        mirror = errand.stand_in(folder)
        is_partial = any(key.endswith(".promisor") for key in git.clone_config(common))
        if not (is_partial or (common / "shallow").exists()):
            files.write_script(folder / "objects/info/alternates", f"{common}/objects\n")
        if not errand.run(mirror, "fetch", "--quiet", "--prune", "origin", "+refs/*:refs/*"):
            untrusted.delete(folder)  # the clone may have dropped something that it borrows
            return
        if default := mirror.default_branch_at("origin"):
            mirror.run("symbolic-ref", "HEAD", default)
    serving = mirror.with_settings(*_SERVING)
    errand.join_agent_to(serving.argv("upload-pack", folder), serving.environment())
