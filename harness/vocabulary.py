"""Finding the steps and scenarios that come with the package."""

import pkgutil
from importlib import import_module
from pathlib import Path


def step_modules() -> list[str]:
    """Every module in steps/ but the helpers, whose names start with an underscore."""
    modules = pkgutil.iter_modules(import_module("crewspec.steps").__path__)
    return [f"crewspec.steps.{module.name}" for module in modules if module.name[0] != "_"]


def packaged_scenarios() -> Path:
    return Path(import_module("crewspec.scenarios").__path__[0])
