"""Which of xdist's workers may not share this process's disk."""

import pytest


def is_remote(spec: str) -> bool:
    """As `--tx` has it, such as `2*ssh=host//chdir=app`. One in another folder counts too."""
    keys = {part.partition("=")[0].rpartition("*")[2] for part in spec.split("//")}
    return "popen" not in keys or bool(keys & {"chdir", "via"})


def runs_elsewhere(config: pytest.Config) -> bool:
    """Whether this process only gathers results, so that the programs need not be here."""
    specs = config.getoption("tx", [])
    hands_out = config.getoption("dist", "no") != "no" and not hasattr(config, "workerinput")
    return bool(specs) and hands_out and all(map(is_remote, specs))
