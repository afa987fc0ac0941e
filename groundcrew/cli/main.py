"""The entry point of `crew`, and the one place where errors become a message and an exit code."""

import gc
import os
import sys
from typing import NoReturn

INTERRUPTED = 130


def main() -> NoReturn:
    # Imports make no garbage, and looking for it would be a tenth of a short command's time.
    gc.disable()
    _use_utf8()
    _open_missing_streams()
    status = run(sys.argv[1:])
    # Everything is on disk by now, and tearing the interpreter down takes as long again.
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)


def _use_utf8() -> None:
    """Configs, tasks and agents are all UTF-8, and another locale cannot spell all they hold."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _open_missing_streams() -> None:
    """Else the next file that is opened would stand in for one, and a child would print into it."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            nowhere = open(os.devnull, mode)  # noqa: SIM115 - it stays open
            os.set_inheritable(nowhere.fileno(), True)
            setattr(sys, name, nowhere)


def run(argv: list[str]) -> int:
    if "GROUNDCREW_SUPERVISOR" in os.environ:  # inside the sandbox, the host does the work
        from groundcrew.sandbox.inside.ask import ask

        return ask(["crew", *argv])

    from groundcrew.foundation.errors import CrewError, describe

    try:
        return _run(argv)
    except BrokenPipeError:  # as in `crew status | head`
        return 1
    except (CrewError, OSError) as error:
        from groundcrew.cli import console

        console.complain(f"crew: {describe(error)}")
        return error.exit_code if isinstance(error, CrewError) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except SystemExit as leaving:  # --help and --version
        return leaving.code if isinstance(leaving.code, int) else 1
    finally:
        if process := sys.modules.get("groundcrew.foundation.process"):
            process.abandon_children()


def _run(argv: list[str]) -> int:
    from importlib import import_module

    from groundcrew.cli import parser
    from groundcrew.foundation.start_up import import_msgspec_alone

    args = parser.parse(argv)
    import_msgspec_alone()
    # Taken out, so that a hook or a notify command that calls crew is not held to it.
    if only_task := os.environ.pop("GROUNDCREW_ONLY_TASK", None):
        from groundcrew.cli.confined import restrict

        restrict(args, only_task)
    command = import_module(f"groundcrew.cli.{args.command}")

    from groundcrew.cli import console

    console.set_up(verbose=args.verbose)
    gc.freeze()
    gc.enable()
    status: int = command.run(args)
    return status
