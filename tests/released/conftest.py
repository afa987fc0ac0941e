import contextlib
import sys
from pathlib import Path

import pytest

from . import snapshot
from .machine import Machine


@pytest.fixture
def machine():
    """What commit aeed80f left behind, with today's crew installed and no process running."""
    with contextlib.closing(Machine(Path(sys.executable).parent)) as machine:
        snapshot.lay_out(Path(__file__).with_name("aeed80f.yaml"), machine)
        yield machine
