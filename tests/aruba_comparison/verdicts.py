"""Runs a project under either tool, and says how each scenario fared."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Verdict(NamedTuple):
    #: From 0, Background included. None if the scenario passed.
    failed_step: int | None
    steps: list[str]
    tags: list[str]
    message: str

    @property
    def is_as_tagged(self):
        return self.failed_step == (len(self.steps) - 1 if "fails" in self.tags else None)

    def __str__(self):
        marked = [f"{'>' if n == self.failed_step else ' '} {s}" for n, s in enumerate(self.steps)]
        return "\n".join([*marked, self.message[:600] or "passed"])


def _run(command, project, results):
    env = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    env |= {"FROM_THE_SHELL": "inherited", "LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, errors="replace")
    assert results.exists(), done.stdout + done.stderr
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return json.loads(results.read_text("utf-8"))


def _verdict(steps, tags):
    """Each step is its text, its status and its error."""
    failed = next((n for n, (_, status, _) in enumerate(steps) if status != "passed"), None)
    message = "" if failed is None else steps[failed][2] or steps[failed][1]
    return Verdict(failed, [text for text, _, _ in steps], tags, message)


def of_crewspec(project):
    """By file and line, as is `of_cucumber`."""
    reports = project.parent / "reports"
    command = [sys.executable, "-m", "crewspec.cli", "run", "-q", f"--report-dir={reports}"]
    command.append("--tb=native")  # half of the cases fail, and the default is slow to build
    verdicts = {}
    for scenario in _run(command, project, reports / "results.json")["scenarios"]:
        steps = [(step["text"], step["status"], step.get("error")) for step in scenario["steps"]]
        verdict = _verdict(steps, scenario.get("tags", []))
        assert (scenario["status"] == "passed") == (verdict.failed_step is None), scenario
        assert verdict.message != "skipped", scenario
        verdicts[Path(scenario["path"]).name, scenario.get("row", scenario)["line"]] = verdict
    return verdicts


def of_cucumber(project):
    results = project.parent / "cucumber.json"
    verdicts, steps = {}, []
    for feature in _run(["cucumber", "--format", "json", "--out", results], project, results):
        for element in feature.get("elements", []):
            for step in element.get("steps", []):
                result = step["result"]
                steps.append((step["name"], result["status"], result.get("error_message")))
            if element["type"] != "background":
                tags = [tag["name"][1:] for tag in element.get("tags", [])]
                verdicts[Path(feature["uri"]).name, element["line"]] = _verdict(steps, tags)
                steps = []
    return verdicts
