"""Whether the sandbox is on, whether it can start, and the command that starts it."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.policy import Policy

# Bubblewrap gives a process mounts and a network of its own; Seatbelt only filters the host's.
HAS_NAMESPACES = sys.platform != "darwin"

_PROBE_SECONDS = 20
_WAY_OUT = "To run agents with no sandbox at all, set GROUNDCREW_SANDBOX=off."
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_FIX = """\
AppArmor keeps bubblewrap from making user namespaces, as it does on Ubuntu 24.04. Allow it:
  echo 'abi <abi/4.0>, profile bwrap {program} flags=(unconfined) {{ userns, }}' \\
    | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap"""
_NAMESPACES_FIX = (
    "Bubblewrap needs user namespaces: `sysctl user.max_user_namespaces` must be above 0, and "
    "`kernel.unprivileged_userns_clone`, where it exists, 1. A container must be started with "
    "leave to make them."
)

_has_started = False


def is_on() -> bool:
    return os.environ.get("GROUNDCREW_SANDBOX") != "off"


def require() -> None:
    """Raises a CrewError with the fix, unless the sandbox is off or has been seen to start."""
    if is_on() and not _has_started:
        probe()


def probe() -> None:
    """Really starts it."""
    global _has_started
    from groundcrew.sandbox.grants import machine

    argv = [*command(Policy(grants=machine.system(), cwd="/")), "/bin/sh", "-c", ":"]
    try:
        finished = process.run(argv, env={}, timeout=_PROBE_SECONDS)
    except OSError as error:
        raise _cannot_start(f"{argv[0]}: {error.strerror}") from None
    if not finished.ok:
        raise _cannot_start(finished.complaint or f"{argv[0]} gave status {finished.exit_code}")
    _has_started = True


def command(policy: Policy, ports: Iterable[int] = (), terminal: str | None = None) -> list[str]:
    """What goes before a program to confine it. Only Seatbelt needs `ports` and `terminal`."""
    if HAS_NAMESPACES:
        from groundcrew.sandbox.runners import bubblewrap

        return [_program(), *bubblewrap.arguments(policy)]
    from groundcrew.sandbox.runners import seatbelt

    if policy.home:
        policy.home.make_room({})
    return [_program(), "-p", seatbelt.profile(policy, ports, terminal)]


def temp_inside(temp: Path | None) -> str:
    """The name by which a confined process knows its private temp folder."""
    return "/tmp" if HAS_NAMESPACES else str(temp)


def _program() -> str:
    name = "bwrap" if HAS_NAMESPACES else "/usr/bin/sandbox-exec"
    if found := process.find_program(name):
        return os.path.abspath(found)
    fix = (
        "Install the package bubblewrap (`sudo apt install bubblewrap`). " if HAS_NAMESPACES else ""
    )
    raise CrewError(f"the sandbox cannot start: {name} was not found. {fix}{_WAY_OUT}")


def _cannot_start(complaint: str) -> CrewError:
    if not HAS_NAMESPACES:
        fix = "Seatbelt does not nest: run crew from outside any other sandbox."
    elif _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1":
        fix = _APPARMOR_FIX.format(program=os.path.realpath(_program()))
    else:
        fix = _NAMESPACES_FIX
    return CrewError(f"the sandbox cannot start: {complaint}\n{fix}\n{_WAY_OUT}")
