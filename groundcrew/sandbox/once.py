"""Runs one confined process to its end, as for a source's call or a hook."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from groundcrew import process
from groundcrew.sandbox import runner
from groundcrew.sandbox.policy import Policy

if TYPE_CHECKING:
    from groundcrew.sandbox.denials import Denials
    from groundcrew.sandbox.hosts import Network

# `process.run`, with its input and limits filled in.
Run = Callable[..., process.Finished]


def offline(
    run: Run, policy: Policy, argv: list[str], environment: dict[str, str]
) -> process.Finished:
    return _explained(run([*runner.command(policy), *argv], cwd=Path(policy.cwd), env=environment))


def online(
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
    from groundcrew.sandbox.gateway import Gateway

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
    """If it was the sandbox that did not start, raises the error that says how to mend that."""
    if not finished.ok and finished.stderr.startswith((b"bwrap: ", b"sandbox-exec: ")):
        runner.require()
    return finished
