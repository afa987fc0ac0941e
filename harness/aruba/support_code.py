"""Saying which of a suite's Ruby is not run, and which of its settings to bring over."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..gherkin.lint.problem import Advice, Problem
from ..gherkin.project import Project, project_of
from ..settings import FILE_NAME, ArubaOptions

MOST_NAMED = 5
OLDER_NAMES = {"timeout_seconds": "exit_timeout", "io_wait_seconds": "io_wait_timeout"}
CHANGES_NOTHING = re.compile(r"""\s*(#.*|require\W+aruba(/cucumber)?['"]\)?\s*)?""")
SETTING = re.compile(r"(?:\.|@aruba_)(\w+)\s*(?:<<|\+=|=(?![=~]))\s*([^#;}]*)")
VARIABLE = re.compile(
    r"""ENV\[['"](\w+)['"]]\s*(?:\|\||\+)?=(?![=~])|_environment_variable[( ]+['"](\w+)"""
)


def root_of(project: Project) -> Path:
    """Where one would run `cucumber`."""
    return project.folder.parent if project.folder.name == "features" else project.folder


def lint(features: Iterable[Path]) -> Iterator[Problem]:
    projects = map(project_of, dict.fromkeys(path.parent for path in features))
    for project in {project.folder: project for project in projects}.values():
        if "aruba" in project.settings.packs_in_use:
            yield from _left_unread(root_of(project) / "features", project.settings.aruba)


def _left_unread(folder: Path, options: ArubaOptions) -> Iterator[Problem]:
    files = [*folder.glob("step_definitions/**/*.rb"), *folder.glob("support/**/*.rb")]
    code = {path: lines for path in sorted(files) if (lines := _code_in(path))}
    if not code:
        return
    names = [str(path.relative_to(folder)) for path in code]
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    listed = ", ".join(names[:MOST_NAMED]) + more
    text = f"Ruby is not run, so the steps, hooks and settings in these have no effect: {listed}"
    yield Problem(next(iter(code)), 1, Advice(text))
    for path, lines in code.items():
        for number, line in lines.items():
            if entry := _option_for(line, options) or _variable_for(line, options):
                text = f"to keep this setting, write `{entry}` under `aruba:` in {FILE_NAME}"
                yield Problem(path, number, Advice(text))


def _code_in(path: Path) -> dict[int, str]:
    """By line number."""
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() else []
    return {n: line for n, line in enumerate(lines, 1) if not CHANGES_NOTHING.fullmatch(line)}


def _option_for(line: str, options: ArubaOptions) -> str | None:
    """None once crewspec.yaml has that value, or any of its own."""
    if not (match := SETTING.search(line)):
        return None
    name, value = OLDER_NAMES.get(match[1], match[1]), match[2].strip()
    if name not in options.__struct_fields__:
        return None
    default = getattr(ArubaOptions(), name)
    if getattr(options, name) != default or value == str(default).lower():
        return None
    is_plain = re.fullmatch(r"[\d.]+|true|false", value)
    return f"{name.replace('_', '-')}: {value if is_plain else '...'}"


def _variable_for(line: str, options: ArubaOptions) -> str | None:
    if not (match := VARIABLE.search(line)) or "delete_" in line:
        return None
    name = match[1] or match[2]
    if name == "PATH":
        folders = "|".join(map(re.escape, options.command_search_paths))
        is_there = folders and re.search(rf"""[/'"]({folders})\b""", line)
        return None if is_there else "command-search-paths: [...]"
    if name in options.command_runtime_environment:
        return None
    return f"command-runtime-environment: {{{name}: ...}}"
