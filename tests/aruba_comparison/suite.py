"""Makes a project of aruba features in which every scenario says whether it is to fail.

In cases/*.txt, `== TITLE [@TAG ...]` starts a story. A step marked `+` has to pass and one marked
`-` has to fail: each becomes a scenario, after the unmarked steps that stand above it.
"""

import re
import shutil
from pathlib import Path

HERE = Path(__file__).parent


def new_project(folder):
    return shutil.copytree(HERE / "project", folder / "project")


def write_cases(project):
    for path in sorted(HERE.glob("cases/*.txt")):
        stories = re.split(r"^== ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]
        scenarios = [scenario for story in stories for scenario in _scenarios_of(story)]
        write_feature(project, path.stem, scenarios)


def write_feature(project, name, scenarios):
    text = "\n\n".join([f"Feature: {name}", *scenarios])
    (project / "features" / f"{name}.feature").write_text(text + "\n", "utf-8")


def _scenarios_of(story):
    heading, *steps = re.split(r"\n+(?=\S)", story.strip())
    title, *tags = re.split(r" (?=@)", heading)
    before = []
    for step in steps:
        if step[0] not in "+-":
            before.append(step)
            continue
        verdict = ["@fails"] if step[0] == "-" else []
        yield "\n".join([" ".join(tags + verdict), f"Scenario: {title}", *before, step[2:]])
