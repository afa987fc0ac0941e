"""The README's example of crewspec, done as a reader would do it."""

import os
import re
import subprocess
import sys
from pathlib import Path

README = (Path(__file__).parent.parent / "README.md").read_text("utf-8")


def test_the_first_feature_passes_by_the_commands_below_it(tmp_path):
    example = r"Save this as `(.+?)`:\s+```gherkin\n(.*?)```\s+```sh\n(.*?)```"
    name, feature, commands = re.search(example, README, re.DOTALL).groups()
    (tmp_path / name).write_text(feature)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", commands], cwd=tmp_path, env={"PATH": path}, capture_output=True, text=True
    )
    assert " 1 passed in " in done.stdout, done.stdout + done.stderr
    assert (tmp_path / "reports" / "index.html").is_file()
