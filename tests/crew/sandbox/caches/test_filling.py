"""Hooks are stood in for by `sh`, on real overlay mounts."""

import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from groundcrew.foundation import places, untrusted
from groundcrew.sandbox.caches import filling, store
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.runners import overlay, runner

pytestmark = pytest.mark.sandbox
CLONE = Path("/clone")


@pytest.fixture(autouse=True)
def needs_overlays(tmp_path):
    if not runner.can_layer(tmp_path, places.state_home()):
        pytest.skip("this machine cannot mount an overlay")


def begin(task):
    return filling.new_layer(task, CLONE, Path(task, "home").absolute(), is_shared=True)


def run(layer, script):
    layer.folder.mkdir(parents=True)
    mount = overlay.command(shutil.which("bwrap"), layer.folder, layer.below) if layer.below else []
    return shell(mount, layer.folder, script)


def shell(before, folder, script):
    argv = [*before, "/bin/sh", "-c", f'cd "$0"; {script}', folder]
    done = subprocess.run(argv, capture_output=True, text=True)
    return done.stdout + done.stderr


def hook(task, script):
    with begin(task) as layer:
        said = run(layer, script)
        layer.keep()
    return said


def clean_up(*tasks):
    for task in tasks:
        untrusted.delete(SandboxFolder(task).session)
    store.prune()


def test_many_hooks_leave_what_they_would_in_one_folder_in_few_layers():
    chance, plain = random.Random(3), Path("plain").absolute()
    plain.mkdir()
    look = "find . -printf '%y %p\\n' | sort; grep -r . | sort"
    for number in range(16):
        steps = []
        for _ in range(3):
            path = "/".join(chance.choices("ab", k=chance.randint(1, 3)))
            made = f"mkdir -p {path}; echo {number} > {path}/{chance.choice('ac')}"
            steps += chance.choice([[made], [made], [f"rm -rf {path}"], [f"rm -rf {path}", made]])
        script = f"{look}; {{ {'; '.join(steps)}; }} 2> /dev/null"
        assert hook(f"task-{number}", script) == shell([], plain, script)
        clean_up(f"task-{number}")
    assert 2 <= len(os.listdir(store.root() / "layers")) <= 4


def test_of_two_hooks_side_by_side_only_the_first_to_end_is_shared():
    hook("first", "touch base")
    with begin("slow") as slow:
        run(slow, "touch slow")
        hook("quick", "touch quick")
        slow.keep()
    assert hook("next", "ls").split() == ["base", "quick"]
    assert [os.listdir(layer) for layer in store.under_home_of("slow")] == [["slow"], ["base"]]


def test_an_overgrown_cache_starts_afresh_and_goes_with_its_last_task(monkeypatch):
    monkeypatch.setattr(filling, "MIN_GROWTH_BYTES", 0)
    hook("first", "echo small > old")
    hook("second", "head -c 100000 /dev/urandom > large")
    assert hook("third", "ls") == ""
    assert len(store.under_home_of("second")) == 2
    clean_up("first", "second", "third")
    assert not list(store.root().rglob("old")) + list(store.root().rglob("large"))


def test_a_hook_that_fails_leaves_nothing_and_the_next_starts_afresh():
    hook("first", "touch damaged")
    with begin("failing") as layer:
        run(layer, "touch half")
    assert not layer.folder.exists()
    assert hook("next", "ls") == ""


def test_a_cache_that_is_not_used_expires(monkeypatch):
    hook("first", "touch package")
    clean_up("first")
    assert list(store.root().rglob("package"))
    later = time.time() + store.UNUSED_FOR_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    store.prune()
    assert not list(store.root().rglob("package"))
