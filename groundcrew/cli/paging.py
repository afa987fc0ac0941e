"""Shows a long page through the user's pager."""

import os
import subprocess

from groundcrew.foundation import process
from groundcrew.foundation.terminal import Page


def show(page: Page) -> None:
    pager = os.environ.get("PAGER", "less" if process.find_program("less") else "")
    if page.scrolls and pager:
        text = "\n".join([*page.lines, ""]).encode()
        subprocess.run(pager, shell=True, input=text, env={"LESS": "FRX", **os.environ})
    else:
        page.show()
