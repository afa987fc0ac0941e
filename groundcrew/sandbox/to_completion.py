"""Runs one confined process to its end, as for a source's call or a hook."""

import errno
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from groundcrew.foundation import process
from groundcrew.sandbox.policy import Policy
from groundcrew.sandbox.runners import runner

if TYPE_CHECKING:
    from groundcrew.sandbox.network.denials import Denials
    from groundcrew.sandbox.network.hosts import Network

# `process.run`, with its input and limits filled in.
Run = Callable[..., process.Finished]


def run_offline(
    run: Run, policy: Policy, argv: list[str], environment: dict[str, str]
) -> process.Finished:
    return _explained(run([*runner.command(policy), *argv], cwd=Path(policy.cwd), env=environment))


def run_online(
    run: Run,
    policy: Policy,
    argv: list[str],
    environment: dict[str, str],
    *,
    network: "Network",
    denials: "Denials",
    advice: str,
) -> process.Finished:
    """Hosts that were denied are named at the end of its stderr, with the `advice`."""
    from groundcrew.sandbox.network.gateway import Gateway

    with Gateway(network, denials.note) as gateway:
        finished = run(
            [*gateway.command(policy), *argv],
            cwd=Path(policy.cwd),
            env=gateway.environment(environment),
            pass_fds=gateway.pass_fds,
        )
    if denials.entries:
        note = f"\nThe sandbox denied {', '.join(denials.entries)}. {advice}\n"
        return msgspec.structs.replace(finished, stderr=finished.stderr + note.encode())
    return _explained(finished)


def _explained(finished: process.Finished) -> process.Finished:
    """Raises OSError if the program did not start, and a CrewError if the sandbox cannot."""
    speaker, _, complaint = finished.complaint.partition(": ")
    if not finished.ok and speaker in ("bwrap", "sandbox-exec", "enter"):
        if complaint.startswith("execvp"):
            raise OSError(errno.ENOEXEC, complaint.rpartition(": ")[2])
        runner.require()
    return finished
