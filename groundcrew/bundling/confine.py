"""Makes one call to a bundle inside the sandbox."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.bundling.answers import BundleError
from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log

_ATTEMPTS = 3


class Call(msgspec.Struct, frozen=True, kw_only=True):
    noun: str
    name: str
    argv: list[str]
    bundle: Path
    scratch: Path
    environment: dict[str, str]
    writable_paths: list[Path]
    network: list[str]


def run_confined(run: Callable[..., process.Finished], call: Call) -> process.Finished:
    """Raises OSError if its program cannot be run."""
    # A granted file stays the one that it was at the start. If an editor saves by renaming
    # meanwhile, the call works on a dead copy; the protocol allows making it again.
    for _ in range(_ATTEMPTS):
        granted = _inodes(call.writable_paths)
        try:
            finished = _run_once(run, call)
        except CrewError as error:  # the sandbox cannot start
            raise BundleError(str(error)) from None
        if _inodes(call.writable_paths) == granted:
            return finished
    raise BundleError("another program kept replacing its files; try again")


def _inodes(paths: list[Path]) -> dict[Path, int]:
    found = {}
    for path in paths:
        with suppress(OSError):
            found[path] = path.stat().st_ino
    return found


def _run_once(run: Callable[..., process.Finished], call: Call) -> process.Finished:
    from groundcrew.sandbox import to_completion
    from groundcrew.sandbox.grants import machine
    from groundcrew.sandbox.policy import Policy, read, write
    from groundcrew.sandbox.runners import runner

    grants = [
        *machine.readable(call.environment),
        *machine.program(call.argv[0]),
        *machine.crews_own_files(),
        *read(call.bundle),
        *write(call.scratch, *call.writable_paths),
    ]
    policy = Policy(grants=grants, cwd=str(call.bundle))
    environment = runner.temp_variables(call.scratch) | call.environment
    if not call.network:
        return to_completion.run_offline(run, policy, call.argv, environment)

    from groundcrew.sandbox.network import hosts
    from groundcrew.sandbox.network.denials import Denials

    return to_completion.run_online(
        run,
        policy,
        call.argv,
        environment,
        network=hosts.Network(hosts.parse_all(call.network)),
        denials=Denials(Log("sandbox", **{call.noun: call.name})),
        advice=f'A {call.noun} reaches only the "network" of its {call.bundle / call.noun}.json.',
    )
