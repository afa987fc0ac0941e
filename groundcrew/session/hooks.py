"""Runs a repo's prepare hook."""

import os

from groundcrew import process
from groundcrew.config.model import Config
from groundcrew.sandbox import runner
from groundcrew.session.model import Checkout

MAX_OUTPUT_BYTES = 64_000_000


def run_hook(config: Config, task_id: str, checkout: Checkout, command: str) -> process.Finished:
    runner.require()
    settings = config.settings.workspace
    return process.run(
        ["/bin/sh", "-c", command],
        cwd=checkout.worktree,
        env=os.environ | settings.environment,
        timeout=settings.prepare_timeout_milliseconds / 1000,
        max_output=MAX_OUTPUT_BYTES,
    )
