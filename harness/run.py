"""`crewspec run`: pytest with our plugin, on the packaged scenarios unless it is given paths."""

import pytest


def _joined(argv: list[str]) -> list[str]:
    """pytest looks for its root folder before it knows our options, so it would take the value
    in `--crew /bin/true` for a path to test. `--crew=/bin/true` is safe."""
    joined: list[str] = []
    for word in argv:
        if joined and joined[-1] in ("--crew", "--report-dir"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def main(argv: list[str]) -> int:
    return pytest.main(["-p", "crewspec.plugin", "--default-to-packaged", *_joined(argv)])
