"""Reads a config file, fills in what it leaves out, and checks what its types cannot."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from groundcrew.config import locate
from groundcrew.config.model import (
    PRESET_NAMES,
    AgentSettings,
    BundleSettings,
    Config,
    ProfileSettings,
    Settings,
    SourceSettings,
    Variables,
)
from groundcrew.foundation import jsonc, process
from groundcrew.foundation.errors import CrewError, did_you_mean

DEFAULT_SOURCE = "todo-txt"

# What git-check-ref-format(1) forbids, and a leading dash, which git would take for an option.
_NOT_IN_A_REF = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[-/]|/$|(^|/)\.|\.lock(/|$)")


def load(file: Path | None = None) -> Config:
    file = file or locate.find()
    return complete(file, jsonc.read(file, Settings))


def complete(file: Path, settings: Settings) -> Config:
    config = Config(
        file=file,
        settings=settings,
        sources=[SourceSettings(DEFAULT_SOURCE)] if settings.sources is None else settings.sources,
        agents=detect_agents() if settings.agents is None else settings.agents,
    )
    if problem := next(_problems(config), None):
        raise CrewError(f"{file}: {problem}")
    return config


def detect_agents() -> AgentSettings:
    """The presets that are on PATH, the first as the default."""
    found = [name for name in PRESET_NAMES if process.find_program(name)]
    return AgentSettings(next(iter(found), None), {name: ProfileSettings() for name in found})


def _problems(config: Config) -> Iterator[str]:
    settings = config.settings
    yield from _bundle_problems("source", config.sources)
    yield from _bundle_problems("forge", settings.forges)
    yield from _agent_problems(config.agents)
    yield from _variable_problems("workspace.environment", settings.workspace.environment)
    if settings.prompts.initial and settings.prompts.prompt_file:
        yield "prompts has both initial and promptFile. Remove one."
    git = settings.git
    refs = {"remote": git.remote, "defaultBranch": git.default_branch}
    for key, name in (refs | {"branchPrefix": git.branch_prefix}).items():
        if name and _NOT_IN_A_REF.search(name):
            yield f'git.{key} is "{name}", which git does not accept as a name. Change it.'
    for path in (config.file, config.base_directory, config.worktree_directory):
        if (readable := bytes(path).decode(errors="replace")) != str(path):
            yield f"the path {readable} is not UTF-8, which crew's records must be. Rename it."
    if config.base_directory.is_relative_to(config.worktree_directory):
        yield (
            "workspace.worktreeDirectory would hold your clones, and crew removes what it finds "
            "there. Give it a folder of its own."
        )


def _bundle_problems(noun: str, entries: Sequence[BundleSettings]) -> Iterator[str]:
    seen = set()
    for index, entry in enumerate(entries):
        key, name = f"{noun}s[{index}]", entry.name or entry.kind
        if not re.fullmatch(r"\w[\w. -]*", name):
            yield f'{key} is named "{name}". Use letters, digits, spaces, ".", "_" and "-".'
        if name.casefold() in seen:
            yield f'{key} is a second {noun} named "{name}". Give it a "name" of its own.'
        seen.add(name.casefold())
        yield from _variable_problems(f"{key}.environment", entry.environment)
        for declared, kept_as in entry.secrets.items():
            # Its value is not repeated, since it may well be the secret itself.
            if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", kept_as):
                yield (
                    f"{key}.secrets.{declared} must be the name of a variable, in capitals. "
                    "Put the secret itself in secrets.env under that name."
                )


def _agent_problems(agents: AgentSettings) -> Iterator[str]:
    if agents.default and agents.default not in agents.profiles:
        example = f' Add "{agents.default}": {{}} to agents.profiles.'
        fix = did_you_mean(agents.default, agents.profiles) or example
        yield f'agents.default is "{agents.default}", but no profile has that name.{fix}'
    for name, profile in agents.profiles.items():
        key = f"agents.profiles.{name}"
        if not (profile.command or profile.preset or name in PRESET_NAMES):
            yield f'{key} needs a "command", or a "preset" ({" or ".join(PRESET_NAMES)}).'
        if profile.fallback and profile.fallback not in (others := agents.profiles.keys() - {name}):
            fix = did_you_mean(profile.fallback, others) or " Add one, or remove the key."
            yield f'{key}.fallback is "{profile.fallback}", which is no other profile.{fix}'
        yield from _variable_problems(f"{key}.environment", profile.environment)


def _variable_problems(key: str, variables: Variables) -> Iterator[str]:
    for name, value in variables.items():
        if not (name.isidentifier() and name.isascii()):
            yield f'{key} sets "{name}". Name a variable with letters, digits and "_" only.'
        if "\0" in value:
            yield f"{key}.{name} holds a NUL character, which no variable can. Remove it."


def or_last_good(file: Path | None) -> tuple[Config, CrewError | None]:
    """For work on a run, which a config that is being edited must not stop. Gives its fault too."""
    try:
        return load(file), None
    except CrewError as error:
        from groundcrew.config import last_good

        if not (file and (kept := last_good.recall(file))):
            raise
        return kept, error
