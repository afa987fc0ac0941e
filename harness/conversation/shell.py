"""Shell commands beside the agent, through the prefix that its settings give."""

import shlex
import time

from .children import PipedChild, plain
from .stage import Stage
from .turns import Command
from .values import Values


def run_command(stage: Stage, command: str, remembered: Values, *, strict: bool) -> Command:
    """Remembered values come from the agent, so they are variables and never part of the code.

    `strict` is for when one is missing: `rm -r "data/$name"` must then fail, not empty `data`.
    """
    lines = [f"export {name}={shlex.quote(value)}" for name, value in remembered.items()]
    script = "; ".join([*lines, *(["set -u"] if strict else []), command])
    started = time.monotonic()
    child = PipedChild(stage, stage.settings.shell, [script], merge_errors=True)
    child.end_input()
    try:
        output = "".join(child.output(stage.settings.timeout, "its end"))
    except BaseException:
        child.stop()
        raise
    # It is not stopped here: a server that it left in the background lives as long as the run.
    seconds = round(time.monotonic() - started, 3)
    return Command(command, child.exit_code() or 0, plain(output), seconds)
