"""Checks that this machine and this config can run tasks, and says how to fix what cannot."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from groundcrew import git
from groundcrew.agents import prompts, script
from groundcrew.agents.profiles import launch_problem
from groundcrew.config import load
from groundcrew.config.model import PRESET_NAMES, Config
from groundcrew.dispatch import damage
from groundcrew.foundation import files, places, process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import Job
from groundcrew.foundation.text import count, unknown_placeholders
from groundcrew.run import health, ledger, store
from groundcrew.sandbox.network import hosts
from groundcrew.sandbox.runners import runner
from groundcrew.session import tmux
from groundcrew.setup import base_directory, forge_checks, source_checks
from groundcrew.setup.checks import Check, passed

_VERSION_TIMEOUT_SECONDS = 10


def examine(repo: str | None = None) -> list[Check]:
    """Goes on past a broken config, so that one run names every problem that it can."""
    try:
        config = load.load()
    except CrewError as error:
        return [Check("fail", "config", str(error)), *_host()]
    sources = Job(lambda: source_checks.examine(config))
    forges = Job(lambda: forge_checks.examine(config))
    ground = [*_config(config), *_folders(config), *_host()]
    checks = [*ground, *_agents(config), *sources.result(), *forges.result(), *_state()]
    if repo is None:
        return checks
    if not passed(ground):
        return [*checks, Check("warn", repo, "not rehearsed. Mend the failures above first.")]
    from groundcrew.setup.rehearsal import rehearse

    return [*checks, *rehearse(config, repo)]


def _config(config: Config) -> Iterator[Check]:
    yield Check("ok", "config", str(config.file))
    if (most := config.settings.orchestrator.session_limit_percentage) is not None and most <= 1:
        problem = f"is {most:g}%, which holds back nearly every task. For 85%, write 85."
        yield Check("warn", "config", f"orchestrator.sessionLimitPercentage {problem}")
    try:
        yield from _unfilled("prompt", prompts.template_of(config), prompts.PLACEHOLDERS)
    except CrewError as error:
        yield Check("fail", "prompt", f"{error} Correct prompts.promptFile.")

    sandbox = config.settings.sandbox
    for entry in (*(sandbox.network or ()), *sandbox.additional_network):
        if hosts.parse(entry) is None:
            detail = f'"{entry}" allows nothing. Write it as host, *.host or host:port.'
            yield Check("fail", "sandbox.network", detail)
    for folder in sandbox.read_only_directories:
        if not config.resolve(folder).exists():
            yield Check("warn", "sandbox.readOnlyDirectories", f"{folder} does not exist.")


def _folders(config: Config) -> Iterator[Check]:
    base, label = config.base_directory, "base directory"
    if not base.is_dir():
        problem = "is not a folder" if base.exists() else "does not exist"
        yield Check("fail", label, f"{base} {problem}. Create it, or set workspace.baseDirectory.")
        return
    if repos := base_directory.clones_in(base):
        yield Check("ok", label, f"{base} ({count(len(repos), 'repo')})")
    else:
        yield Check("warn", label, f"{base} holds no clone. Clone the repos of your tasks there.")
    for repo in config.settings.workspace.repositories:
        if not (base / repo).exists():
            yield Check("warn", label, f"workspace.repositories names {repo}, which is not in it.")
    yield from _writable("workspaces", config.worktree_directory)
    if not config.log_file.exists():
        yield from _writable("log", config.log_file.parent)
    elif not os.access(config.log_file, os.W_OK):
        yield Check("fail", "log", f"cannot write to {config.log_file}. Check its permissions.")


def _host() -> Iterator[Check]:
    yield _program(*git.VERSION_COMMAND)
    yield (installed := _program(*tmux.VERSION_COMMAND))
    if installed.status == "ok":
        try:
            tmux.panes()
        except CrewError as error:
            yield Check("fail", "tmux", str(error))
    yield _sandbox()


def _program(name: str, version_flag: str) -> Check:
    try:
        finished = process.run([name, version_flag], timeout=_VERSION_TIMEOUT_SECONDS)
    except OSError:
        installer = "brew" if sys.platform == "darwin" else "sudo apt"
        return Check("fail", name, f"not found on PATH. Install it: {installer} install {name}")
    if not finished.ok:
        return Check("fail", name, f"`{name} {version_flag}` failed: {finished.complaint}")
    return Check("ok", name, finished.stdout.decode(errors="replace").strip())


def _sandbox() -> Check:
    if not runner.is_on():
        detail = "off (GROUNDCREW_SANDBOX=off): agents, hooks and sources run unconfined."
        return Check("warn", "sandbox", detail)
    try:
        runner.probe()
    except CrewError as error:
        return Check("fail", "sandbox", str(error))
    return Check("ok", "sandbox", "it starts")


def _agents(config: Config) -> Iterator[Check]:
    """Agents are looked up, never started."""
    profiles = config.agents.profiles
    if not profiles:
        fix = f"Install {' or '.join(PRESET_NAMES)}, or add your own to agents.profiles."
        yield Check("fail", "agents", f"none is configured or on PATH. {fix}")
    elif not config.agents.default and not all(source.agent for source in config.sources):
        fix = f'Set agents.default, such as to "{next(iter(profiles))}".'
        yield Check("warn", "agents", f"a task that names no agent will not start. {fix}")
    streaks = health.failures()
    for name, profile in profiles.items():
        label = f"agent {name}"
        templates = [template for template in (profile.command, profile.resume) if template]
        yield from _unfilled(label, "\n".join(templates), script.PLACEHOLDERS)
        try:
            for template in templates:
                script.render(template, {})
        except CrewError as error:
            yield Check("fail", label, str(error))
            continue
        if problem := launch_problem(config, name):
            yield Check("fail", label, problem)
        elif halted := health.halt_report(name, streaks.get(name, [])):
            yield Check("warn", label, halted)
        else:
            yield Check(
                "ok", label, "found (the default)" if name == config.agents.default else "found"
            )
    for source in config.sources:
        if source.agent and source.agent not in profiles:
            detail = f'its agent "{source.agent}" is no profile. Add it to agents.profiles.'
            yield Check("fail", f"source {source.source_name}", detail)


def _unfilled(label: str, template: str, known: tuple[str, ...]) -> Iterator[Check]:
    if unknown := unknown_placeholders(template, known):
        detail = f"{', '.join(unknown)} will be left as it is; crew fills in {', '.join(known)}."
        yield Check("warn", label, detail)


def _state() -> Iterator[Check]:
    yield from _writable("state", places.state_home())
    try:
        runs = store.load_all()
        found = damage.at_a_glance(runs.unrecognized, ledger.load_all()) | damage.on_a_closer_look()
    except OSError as error:
        yield Check("fail", "state", f"cannot read {error.filename}: {error.strerror}.")
        return
    yield Check("ok", "state", f"{places.state_home()} ({count(len(runs.records), 'run')})")
    for file, consequence in found.items():
        yield Check("warn", "state", f"{file} {consequence}")


def _writable(label: str, folder: Path) -> Iterator[Check]:
    if not files.can_write_in(folder):
        fix = "Check it, the folders above it and their permissions."
        yield Check("fail", label, f"cannot write in {folder}. {fix}")
