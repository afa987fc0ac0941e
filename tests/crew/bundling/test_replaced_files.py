import os
import time
from concurrent.futures import ThreadPoolExecutor

from groundcrew.bundling.confine import Call, run_confined
from groundcrew.foundation import process


def test_a_confined_call_is_made_again_if_an_editor_renamed_its_file_away(tmp_path):
    todo, scratch = tmp_path / "todo.txt", tmp_path / "scratch"
    todo.write_text("old\n")
    scratch.mkdir()
    script = 'touch "$1/began"; until [ -e "$1/saved" ]; do sleep 0.01; done; echo tag >> "$0"'
    call = Call(
        noun="source",
        name="todo",
        argv=["/bin/sh", "-c", script, str(todo), str(scratch)],
        bundle=scratch,
        scratch=scratch,
        environment={"PATH": os.defpath, "HOME": str(tmp_path / "home")},
        writable_paths=[todo],
        network=[],
    )
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_confined, process.run, call)
        while not (running.done() or (scratch / "began").exists()):
            time.sleep(0.01)
        todo.rename(tmp_path / "todo.txt~")
        todo.write_text("new\n")
        (scratch / "saved").touch()
    assert running.result().ok
    assert todo.read_text() == "new\ntag\n"
