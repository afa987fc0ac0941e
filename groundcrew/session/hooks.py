"""Runs a repo's prepare hook."""

import os
from functools import partial

from groundcrew import process
from groundcrew.config.model import Config
from groundcrew.sandbox import runner
from groundcrew.session.model import Checkout

MAX_OUTPUT_BYTES = 64_000_000


def run_hook(config: Config, task_id: str, checkout: Checkout, command: str) -> process.Finished:
    settings, argv = config.settings.workspace, ["/bin/sh", "-c", command]
    timeout = settings.prepare_timeout_milliseconds / 1000
    run = partial(process.run, timeout=timeout, max_output=MAX_OUTPUT_BYTES)
    if not runner.is_on():
        return run(argv, cwd=checkout.worktree, env=os.environ | settings.environment)

    from groundcrew.session.confinement import hook

    return hook.run_confined(run, config, task_id, checkout, argv)
