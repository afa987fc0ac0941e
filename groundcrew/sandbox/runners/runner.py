"""Whether the sandbox is on, whether it can start, and the command that starts it."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from groundcrew.foundation import files, process, worker_lock
from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.policy import Policy, hide, read

# Bubblewrap gives a process mounts and a network of its own; Seatbelt only filters the host's.
HAS_NAMESPACES = sys.platform != "darwin"

_PROBE_SECONDS = 20
_TRIAL = 'for path; do if (exec < "$path") 2> /dev/null; then echo opened; else echo no; fi; done'
_WAY_OUT = "To run agents with no sandbox at all, set GROUNDCREW_SANDBOX=off."
_NO_WAY_OUT = "A worker never runs without it. docs/fleet.md says what it needs in a pod."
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
    return os.environ.get("GROUNDCREW_SANDBOX") != "off" or is_compulsory()


def is_compulsory() -> bool:
    """Nothing runs unconfined beside a worker, whatever a variable or a setting says."""
    return worker_lock.is_held()


def require() -> None:
    """Raises a CrewError with the fix, unless the sandbox is off or has been seen to start."""
    if is_on() and not _has_started:
        probe()


def probe() -> None:
    """Really starts it, and has it open one thing under home and be refused another."""
    global _has_started
    from groundcrew.sandbox.grants import machine

    samples = _samples_of_home()
    hidden, shown = samples[:1], samples[1:2]
    grants = [*machine.system(), *hide(*map(os.path.dirname, hidden)), *read(*shown)]
    argv = [*command(Policy(grants=grants, cwd="/")), "/bin/sh", "-c", _TRIAL, "sh"]
    try:
        finished = process.run([*argv, *hidden, *shown], env={}, timeout=_PROBE_SECONDS)
    except OSError as error:
        raise _cannot_start(f"{argv[0]}: {error.strerror}") from None
    if not finished.ok:
        raise _cannot_start(finished.complaint or f"{argv[0]} gave status {finished.exit_code}")
    for path, answer in zip(samples, finished.stdout.split(), strict=False):
        if (answer == b"opened") != (path in shown) and os.path.exists(path):
            fault = "is kept from" if path in shown else "can read"
            raise CrewError(
                f"the sandbox cannot start: it does not keep its rules, since a program in it "
                f"{fault} {path}. Please report this, with your system's version.\n{_way_out()}"
            )
    _has_started = True


def _samples_of_home() -> list[str]:
    """What is there already, since a dry run writes nothing. macOS guards the other names."""
    home = os.path.realpath(os.path.expanduser("~"))
    names = files.names_in(Path(home)) if home != "/" and os.access(home, os.R_OK) else []
    paths = [f"{home}/{name}" for name in names if name.startswith(".") and name != ".Trash"]
    plain = (path for path in paths if os.path.isdir(path) or os.path.isfile(path))
    return [path for path in plain if os.access(path, os.R_OK) and not os.path.islink(path)]


def command(policy: Policy, ports: Iterable[int] = (), terminal: str | None = None) -> list[str]:
    """What goes before a program to confine it. Only Seatbelt needs `ports` and `terminal`."""
    if HAS_NAMESPACES:
        from groundcrew.sandbox.runners import bubblewrap, overlay

        confining = [_program(), *bubblewrap.arguments(policy)]
        if (home := policy.home) and home.layers:
            return [*overlay.command(_program(), Path(home.folder), home.layers), *confining]
        return confining
    from groundcrew.sandbox.runners import seatbelt

    if policy.home:
        policy.home.make_room({})
    return [_program(), "-p", seatbelt.profile(policy, ports, terminal)]


def can_layer(*folders: Path) -> bool:
    """Whether a home on the file system of each folder can have layers."""
    if not HAS_NAMESPACES:
        return False
    from groundcrew.sandbox.runners import overlay

    return overlay.works_in(_program(), folders, _PROBE_SECONDS)


def temp_variables(temp: Path | None) -> dict[str, str]:
    """What tells a confined process of its private temp folder."""
    if HAS_NAMESPACES:
        return {"TMPDIR": "/tmp"}
    # claude and zsh use /tmp whatever TMPDIR says.
    return {"TMPDIR": str(temp), "CLAUDE_CODE_TMPDIR": str(temp), "TMPPREFIX": f"{temp}/zsh"}


def _program() -> str:
    name = "bwrap" if HAS_NAMESPACES else "/usr/bin/sandbox-exec"
    if found := process.find_program(name):
        return os.path.abspath(found)
    fix = (
        "Install the package bubblewrap (`sudo apt install bubblewrap`). " if HAS_NAMESPACES else ""
    )
    raise CrewError(f"the sandbox cannot start: {name} was not found. {fix}{_way_out()}")


def _way_out() -> str:
    return _NO_WAY_OUT if is_compulsory() else _WAY_OUT


def _cannot_start(complaint: str) -> CrewError:
    if not HAS_NAMESPACES:
        fix = "Seatbelt does not nest: run crew from outside any other sandbox."
    elif _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1":
        fix = _APPARMOR_FIX.format(program=os.path.realpath(_program()))
    else:
        fix = _NAMESPACES_FIX
    return CrewError(f"the sandbox cannot start: {complaint}\n{fix}\n{_way_out()}")
