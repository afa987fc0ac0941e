"""Relays a push, as gitprotocol-pack(5) has it, once the rule has passed each of its refs.

The remote itself holds each ref to the old value that the rule saw, so there is no race.
"""

import io
import os
import re
import threading
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

import msgspec

from groundcrew import git
from groundcrew.foundation.text import some_of
from groundcrew.sandbox.refusals import Refusals
from groundcrew.sandbox.remotes import created, overwritten, own, packets
from groundcrew.sandbox.remotes.errand import Errand, Streams
from groundcrew.sandbox.remotes.packets import FLUSH, ProtocolError
from groundcrew.sandbox.remotes.rule import BRANCHES, Rule, Update, objection_to_option

MAX_LINES = 2000

_ID = rb"[0-9a-f]{40}|[0-9a-f]{64}"
_UPDATE = re.compile(rb"(%b) (%b) ([^\0- \x7f]{1,4000})(?:\0([ -~]*))?\n?" % (_ID, _ID))
_SHALLOW = re.compile(rb"shallow (%b)\n?" % _ID)
# A signed push would put its refs where they are not checked.
_SIGNING = re.compile(rb" push-cert=\S*")
_REPORT_BAND = b"\1"


class Request(msgspec.Struct):
    """All that git sends before the pack."""

    raw: bytearray = msgspec.field(default_factory=bytearray)
    updates: list[Update] = []
    capabilities: list[bytes] = []
    options: list[str] = []

    @property
    def has_bands(self) -> bool:
        return b"side-band-64k" in self.capabilities

    @property
    def has_pack(self) -> bool:
        return not all(update.deletes for update in self.updates)


def relay(errand: Errand, server: Streams, refusals: Refusals, *, in_packets: bool) -> None:
    remote, agent = errand.remote, errand.agent
    earlier = created.at(remote)
    advertised = [packet[4:] for packet in packets.until(FLUSH, server.reader)]
    rows = (os.fsdecode(line.split(b"\0")[0].strip()).partition(" ") for line in advertised)
    existing = {ref: commit for commit, _, ref in rows}
    created.give_up(remote, {ref: at for ref, at in earlier.items() if existing.get(ref) != at})
    packets.send(agent.writer, packets.section(_SIGNING.sub(b"", line) for line in advertised))
    try:
        request = read_request(agent.reader)
        objections = _objections(remote, request, existing) or _unsaved(errand, request)
    except (EOFError, ProtocolError):
        packets.send(server.writer, FLUSH)
        raise
    if objections or not request.updates:
        packets.send(server.writer, FLUSH)
        if objections:
            _refuse(errand, request, objections, refusals)
        return
    # The remote may speak before it has heard everything.
    answering = threading.Thread(target=_pass_on_answer, args=(errand, request, server.reader))
    answering.start()
    try:
        with server.writer:
            for chunk in _body(request, agent.reader):
                server.writer.write(packets.framed(chunk) if in_packets else chunk)
            if in_packets:
                server.writer.write(FLUSH + FLUSH)  # the end of this request, and of all
    finally:
        answering.join()


def read_request(agent: IO[bytes]) -> Request:
    """Whatever is not plainly an update is refused, so the remote cannot read more into it."""
    request = Request()
    for line in _section(agent, request):
        if (found := _UPDATE.fullmatch(line)) and not (request.updates and found[4] is not None):
            request.updates.append(Update(*map(os.fsdecode, found.group(1, 2, 3))))
            request.capabilities += (found[4] or b"").split()
        elif not _SHALLOW.fullmatch(line):
            raise ProtocolError("crew does not understand this push.")
    if b"push-options" in request.capabilities:
        request.options = [os.fsdecode(line) for line in _section(agent, request)]
    return request


def _section(agent: IO[bytes], request: Request) -> list[bytes]:
    found = list(islice(packets.until(FLUSH, agent), MAX_LINES + 1))
    if len(found) > MAX_LINES:
        raise ProtocolError(f"a push may have at most {MAX_LINES:,} refs or options.")
    if any(len(packet) == 4 for packet in found):
        raise ProtocolError("crew does not understand this push.")
    request.raw += b"".join(found) + FLUSH
    return [packet[4:] for packet in found]


def _body(request: Request, agent: IO[bytes]) -> Iterator[bytes]:
    """Git closes its end after the pack."""
    start = agent.read(4) if request.has_pack else b""
    if request.has_pack and start != b"PACK":
        raise ProtocolError("the push ended before its objects were sent.")
    for source in (io.BytesIO(request.raw + start), *([agent] if start else [])):
        while chunk := source.read(packets.MAX_PAYLOAD_BYTES):
            yield chunk


def _objections(remote: own.Remote, request: Request, existing: Collection[str]) -> dict[str, str]:
    """By ref."""
    branch, settings = remote.private.branch, remote.settings
    names = filter(None, [settings.default_branch, *own.USUAL_DEFAULTS])
    defaults, made = [BRANCHES + name for name in names], created.at(remote)
    others, doubt = [it.ref for it in request.updates if it.ref != branch], None
    if others:
        try:
            # A branch that the task created may have been made the default since.
            defaults += filter(None, [remote.users.default_branch_at(remote.url)])
        except git.GitError:
            doubt = "crew could not ask the remote which branch is its default"
        if not (doubt or any(ref in existing for ref in defaults)):
            doubt = "the remote has no default branch yet, and this could become it"
    prefixes = {settings.branch_prefix, branch.removeprefix(BRANCHES).rpartition("/")[0]}
    rule = Rule(branch, prefixes=prefixes, defaults=defaults, existing=existing, created=made)
    config = remote.users.config() if request.options else []
    usual = [value for key, value in config if key == "push.pushoption"]
    to_all = next(filter(None, (objection_to_option(it, usual) for it in request.options)), None)
    found = {it.ref: why for it in request.updates if (why := rule.objection(it) or to_all)}
    return dict.fromkeys(others, doubt) | found if doubt else found


def _unsaved(errand: Errand, request: Request) -> dict[str, str]:
    why = "somebody else has pushed there, and their commits could not be fetched to keep them"
    return {it.ref: why for it in request.updates if not overwritten.is_safe(errand, it)}


def _refuse(
    errand: Errand, request: Request, objections: dict[str, str], refusals: Refusals
) -> None:
    """All of it, in the words of a remote that refuses, so that git says why for each ref."""
    remote, agent = errand.remote, errand.agent
    for why in dict.fromkeys(objections.values()):
        refs = [ref.removeprefix(BRANCHES) for ref in objections if objections[ref] == why]
        refusals.note(f"a push to {some_of(refs)} at {remote.place.name}", why)
    while request.has_pack and agent.reader.read(1 << 16):
        pass  # git listens only once it has sent everything
    bystander = "another ref of this push was refused"
    verdicts = (
        f"ng {it.ref} crew: {objections.get(it.ref, bystander)}\n" for it in request.updates
    )
    report = [*map(packets.framed, [b"unpack ok\n", *map(os.fsencode, verdicts)]), FLUSH]
    banded = packets.section(_REPORT_BAND + packet for packet in report)
    packets.send(agent.writer, banded if request.has_bands else b"".join(report))
    branch = remote.private.branch.removeprefix(BRANCHES)
    errand.say(f"nothing was pushed. This task may push {branch}, and new branches of its own.")


def _pass_on_answer(errand: Errand, request: Request, server: IO[bytes]) -> None:
    """The report waits until what it says is noted, since the agent's next push may rely on it."""
    agent, held = errand.agent.writer, []
    with suppress(EOFError, OSError, ProtocolError):
        for packet in packets.until(FLUSH, server):
            if request.has_bands and packet[4:5] != _REPORT_BAND:
                packets.send(agent, packet)
            else:
                held.append(packet)
        report = b"".join(packet[5:] if request.has_bands else packet for packet in held)
        lines = packets.until(FLUSH, io.BytesIO(report + FLUSH))
        accepted = {os.fsdecode(line[7:].rstrip(b"\n")) for line in lines if line[4:7] == b"ok "}
        done = [update for update in request.updates if update.ref in accepted]
        with suppress(OSError):  # the push has happened, so git must hear of it
            created.note(errand.remote, done)
        packets.send(agent, b"".join(held) + FLUSH)
