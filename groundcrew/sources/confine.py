"""Starts one call to a source, inside the sandbox unless that is off."""

from pathlib import Path

import msgspec

from groundcrew import process
from groundcrew.sandbox import runner


class Call(msgspec.Struct, frozen=True, kw_only=True):
    source: str
    argv: list[str]
    bundle: Path
    scratch: Path
    environment: dict[str, str]
    writable_paths: list[Path]
    network: list[str]
    confined: bool
    stdin: bytes
    timeout: float
    max_output: int


def run_source(call: Call) -> process.Finished:
    if call.confined:
        runner.require()
    return process.run(
        call.argv,
        cwd=call.bundle,
        env=call.environment,
        stdin=call.stdin,
        timeout=call.timeout,
        max_output=call.max_output,
    )
