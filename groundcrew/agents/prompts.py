"""What an agent is told."""

import os
import re
from collections.abc import Sequence

from groundcrew.config.model import Config
from groundcrew.foundation import jsonc

# Linux refuses a single argument of 128 KiB.
MAX_ARGUMENT_BYTES = 100_000

DEFAULT_TEMPLATE = """\
You are working on task {{id}}: {{title}}

{{description}}

Repos: {{repos}}

{{location}} Each repo in the workspace is a git worktree, already on this task's branch: stay on \
it. If you push, push only that branch, or a new one. Nobody is watching, so decide for yourself, \
and follow each repo's own instructions.

Report with these commands, since nothing else reaches the people who wait for this task:
- `crew repo add NAME` brings another repo into the workspace.
- `crew progress "NOTE"` tells them how it is going.
- `crew artifact add LOCATOR --kind KIND` records each thing that you produce, such as a pull \
request's URL (kind pr), a branch or a document.
- `crew done --outcome delivered --message "SUMMARY"` ends the task. Commit your work and record \
your artifacts first. If you could not finish, say so: `crew done --outcome failed --message "WHY"`.
"""
# These are typed into terminals too, so they hold nothing that a shell would act on.
CARRY_ON = "Carry on with the task from where you stopped, and end with the crew done command."
# To an agent that had asked for leave to do something, a bare "carry on" would read as a yes.
AFTER_REBOOT = (
    "The machine restarted. This message is automatic, so if you were waiting for a person, this "
    f"is no answer: ask again. Otherwise: {CARRY_ON}"
)
REMINDER = (
    "Your turn ended, but the task stays open until you use the crew done command. Nobody is "
    "watching, so decide for yourself. If you cannot finish, give it --outcome failed, and say why."
)
# A CLI takes a prompt that starts with / or ! for a command.
MESSAGE_OPENING = "Here is a message for you to act on: "
MESSAGE_CLOSING = "When that is dealt with, commit, and end with the crew done command."
MESSAGE_IN_A_FILE = "Read all of {file}, and do what it says."
FOLLOW_UP = f"{MESSAGE_OPENING}{{message}}\n\n{MESSAGE_CLOSING}"
CHAINED = (
    "This task comes after {parent}. In {repo}, your branch starts from {branch}, which the "
    "default branch did not have yet, so base a pull request on that."
)
PUBLISHED = (
    "Once you have delivered, crew pushes your branch and opens its pull request on the repo's "
    "forge, with your summary as the description, so you need do neither. It reopens this "
    "conversation for a failing check, a review or a conflict, so wait for none. Never merge."
)
FOLLOW_UP_IN_A_FILE = "What your pull request needed when you were last reopened is in {file}."
EARLIER_WORK = "Work on this task has already begun: look at the workspace before you change it."
IN_A_FILE = "Your task is too long to give here. Read all of {file}, and do what it says."

PLACEHOLDERS = ("id", "title", "description", "repos", "location")
_PLACEHOLDER = re.compile(r"\{\{\s*(" + "|".join(PLACEHOLDERS) + r")\s*\}\}")


def template_of(config: Config) -> str:
    prompts = config.settings.prompts
    if prompts.prompt_file:
        return jsonc.read_text(config.resolve(prompts.prompt_file))
    return prompts.initial or DEFAULT_TEMPLATE


def initial(
    config: Config,
    task_id: str,
    title: str,
    description: str,
    repos: Sequence[str],
    start: str = "",
) -> str:
    """Filled in one pass, so a placeholder in the task's own text stays text."""
    values = {
        "id": task_id,
        "title": title,
        "description": description,
        "repos": ", ".join(_describe(config, repo, start) for repo in repos) or "none",
        "location": _location(start),
    }
    return _PLACEHOLDER.sub(lambda found: values[found[1]], template_of(config))


def as_argument(prompt: str) -> str:
    """No argument can hold a NUL, and one that starts with a dash would be read as an option."""
    return (" " if prompt.startswith("-") else "") + prompt.replace("\0", "\ufffd")


def _location(start: str) -> str:
    if not start:
        return "The current folder is your workspace."
    up = "/".join(".." for _ in start.split("/"))
    return f"You are already in the folder {start} of your workspace, whose root is `{up}`."


def _describe(config: Config, repo: str, start: str) -> str:
    settings = config.settings.workspace.repositories.get(repo)
    folder = settings and settings.working_directory
    if not folder:
        return repo
    path = os.path.relpath(f"/{repo}/{folder}", f"/{start}")
    return f"{repo} (work in {'the current folder' if path == '.' else path})"
