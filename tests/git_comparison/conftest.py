import os

import pytest

from . import scripts
from .twins import Kind, Twins, kinds

# `make test-git` sets it to the number of random scripts for each kind of clone.
RANDOM_SCRIPTS = os.environ.get("GIT_COMPARISON_SCRIPTS")
SEED = os.environ.get("GIT_COMPARISON_SEED", "0")
QUICK = [
    (Kind("full", "files", "sha1"), "random-0"),
    (Kind("shallow", "files", "sha256"), "remotes"),
    (Kind("partial-sparse", "files", "sha1"), "sparse"),
]


def pytest_generate_tests(metafunc):
    if "script" not in metafunc.fixturenames:
        return
    cases = QUICK
    if RANDOM_SCRIPTS:
        names = [*scripts.FIXED, *(f"random-{n}" for n in range(int(RANDOM_SCRIPTS)))]
        cases = [(kind, name) for kind in kinds() for name in names]
    metafunc.parametrize(
        ("kind", "script"),
        [
            pytest.param(kind, scripts.named(name, f"{SEED} {kind}"), id=f"{kind}-{name}")
            for kind, name in cases
        ],
    )


@pytest.fixture
def twins(world, kind):
    return Twins(world, kind)
