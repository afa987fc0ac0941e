"""What a source answers under protocol 1, read with some tolerance for hand-written bundles."""

import zlib
from typing import Annotated, Literal

import msgspec

from groundcrew.foundation import names

_NULL = msgspec.Raw(b"null")


class Task(msgspec.Struct, frozen=True):
    id: str
    title: str
    description: str = ""
    priority: float = 0
    blocked: bool = False
    agent: str | None = None
    repos: tuple[str, ...] = ()
    terminal: bool = False
    blocked_reason: str | None = None
    after: tuple[str, ...] = ()

    @property
    def ready(self) -> bool:
        return not (self.blocked or self.terminal)

    @property
    def fingerprint(self) -> str:
        """Changes when anything in the task's listing does."""
        fields = msgspec.to_builtins(self)
        if not self.after:
            del fields["after"]  # stored fingerprints were made without it
        return f"{zlib.crc32(msgspec.json.encode(fields)):08x}"


class Malformed(msgspec.Struct, frozen=True):
    task_id: str | None
    problem: str


class UpdateAnswer(msgspec.Struct):
    result: Literal["ok", "rejected"] = "ok"
    reason: str | None = None
    ready: bool | None = None


class HeldTask(msgspec.Struct, rename="camel"):
    """An unfinished task that some machine has claimed."""

    id: str
    title: str
    machine: str
    is_here: bool = False
    relieved: bool = False
    # Of one that is relieved: where it is afterwards, and why it could not be put back.
    state: str = ""
    moved: bool = False
    problem: str | None = None


class HeldTasks(msgspec.Struct):
    tasks: list[HeldTask]


class TaskList(msgspec.Struct):
    tasks: list[msgspec.Raw]


class OneTask(msgspec.Struct):
    task: msgspec.Raw = _NULL


class _Identified(msgspec.Struct):
    id: str | int


class _WireTask(_Identified, rename="camel"):
    title: str | int
    description: str | None = None
    priority: Annotated[float, msgspec.Meta(ge=-1e18, le=1e18)] | None = None  # no NaN
    blocked: bool | None = None
    agent: str | None = None
    repos: list[str] | str | None = None
    terminal: bool | None = None
    after: list[str | int] | str | int | None = None
    blocked_reason: str | None = None


# Not strict, so that "3" is a number and "true" a boolean.
_decode_task = msgspec.json.Decoder(_WireTask, strict=False).decode


def read_task(source: str, raw: msgspec.Raw) -> Task | Malformed:
    try:
        wire = _decode_task(raw)
    except msgspec.DecodeError as error:
        return _malformed(source, raw, str(error))
    if not str(wire.id).strip() or "\0" in str(wire.id):
        return Malformed(None, f"the task {str(wire.title)[:80]!r} has no usable id")
    repos = wire.repos.split(",") if isinstance(wire.repos, str) else wire.repos or ()
    after = wire.after if isinstance(wire.after, list) else [wire.after]
    parents = (str(name).strip() for name in after if name is not None)
    return Task(
        id=names.join_task_id(source, str(wire.id)),
        title=str(wire.title),
        description=wire.description or "",
        priority=wire.priority or 0,
        blocked=bool(wire.blocked),
        agent=(wire.agent or "").strip() or None,
        repos=tuple(dict.fromkeys(filter(None, (repo.strip().rstrip("/") for repo in repos)))),
        terminal=bool(wire.terminal),
        blocked_reason=wire.blocked_reason,
        after=tuple(dict.fromkeys(filter(None, parents))),
    )


def _malformed(source: str, raw: msgspec.Raw, problem: str) -> Malformed:
    try:
        own_id = msgspec.json.decode(raw, type=_Identified).id
    except msgspec.DecodeError:
        return Malformed(None, f"{problem}, in {bytes(raw)[:120].decode(errors='replace')}")
    return Malformed(names.join_task_id(source, str(own_id)), problem)
