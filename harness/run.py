"""`crewspec run`: pytest with our plugin, on the packaged scenarios unless it is given paths."""

import pytest


def main(argv: list[str]) -> int:
    return pytest.main(["-p", "crewspec.plugin", "--default-to-packaged", *argv])
