"""Which steps a feature file can use: the packaged ones, and its author's own."""

import functools
import inspect
import pkgutil
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.fixtures import FixtureFunctionDefinition
from pytest_bdd.parser import Step
from pytest_bdd.steps import StepFunctionContext, step_function_context_registry

from ..packs import PACKS, Pack
from .compounds import Compound, compounds_in
from .features import Unreadable
from .parameters import OneOf, ParameterType
from .project import folders_above, project_of
from .project import packaged_scenarios as packaged_scenarios

# A folder called steps/ may be anything, so only the modules in it that define steps are imported.
DEFINES_STEPS = re.compile(rb"^\s*(from|import) (crewspec|pytest_bdd)\b", re.MULTILINE)


def _made_of_steps() -> None:
    """What hooks are given as the function of such a step. It is never called."""


@dataclass(frozen=True, eq=False)
class Definition:
    """A pytest-bdd step. What a plain one does not declare (kind, example, ...) has a default."""

    context: StepFunctionContext
    theme: str

    @classmethod
    def of(cls, compound: Compound) -> "Definition":
        context = StepFunctionContext(None, _made_of_steps, compound)
        return cls(context, compound.source.feature.name)

    @functools.cached_property
    def compound(self) -> Compound | None:
        """If it is made of steps."""
        return self.context.parser if isinstance(self.context.parser, Compound) else None

    @property
    def wording(self) -> str:
        return str(getattr(self.context.parser, "shown", self.context.parser.name))

    @property
    def kind(self) -> str:
        """Given, When or Then; `*` for a plain step that takes any keyword."""
        return str(getattr(self.context.parser, "kind", (self.context.type or "*").title()))

    @property
    def example(self) -> str | None:
        return getattr(self.context.parser, "example", None)

    @property
    def doc(self) -> str | None:
        return getattr(self.context.parser, "doc", None)

    @property
    def columns(self) -> Sequence[str] | None:
        return getattr(self.context.parser, "columns", None)

    @functools.cached_property
    def pack(self) -> str | None:
        """None for a step of the author's own."""
        if self.compound:
            return self.compound.pack
        match self.context.step_func.__module__.split("."):
            case ["crewspec", "steps", name, _]:
                return name
        return None

    @functools.cached_property
    def types(self) -> dict[str, ParameterType]:
        """Those of its parameters and columns that have one."""
        table = PACKS[self.pack].parameter_types if self.pack else None
        by_name: Mapping[str, ParameterType] = pkgutil.resolve_name(table) if table else {}
        names = [*self.parameters, *(self.columns or [])]
        choices: Mapping[str, Sequence[str]] = getattr(self.context.parser, "choices", {})
        own = {name: OneOf(words) for name, words in choices.items()}
        return {**{name: by_name[name] for name in names if name in by_name}, **own}

    def must_succeed(self, arguments: Mapping[str, Any]) -> bool:
        """Whether it fails unless its command exits 0, as does any step that could say `try to`."""
        declared = getattr(self.context.parser, "must_succeed", False)
        if callable(declared):
            return bool(declared(arguments))
        return bool(declared) or (self.pack is not None and arguments.get("trying") is False)

    @property
    def explanation(self) -> str:
        text = self.compound.scenario.description if self.compound else self.function.__doc__
        return " ".join((text or "").split())

    @property
    def function(self) -> Callable[..., object]:
        return self.context.step_func

    @functools.cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return dict(inspect.signature(self.context.step_func).parameters)

    @property
    def place(self) -> tuple[Path, int]:
        if self.compound:
            return self.compound.source.path, self.compound.scenario.line_number
        code = inspect.unwrap(self.context.step_func).__code__
        return Path(code.co_filename), code.co_firstlineno


class Vocabulary:
    def __init__(
        self, modules: Iterable[ModuleType], packs: tuple[str, ...], own: Iterable[Compound] = ()
    ) -> None:
        #: Those in use, by name.
        self.packs: dict[str, Pack] = {name: PACKS[name] for name in packs}
        self.follows_cucumber = any(pack.follows_cucumber for pack in self.packs.values())
        # One module may be loaded twice: as part of steps/, and by a conftest.py that imports it.
        unique = {
            (found.place, found.context.type, found.context.parser.name): found
            for module in modules
            for found in _definitions_in(module)
        }
        compounds = [*(each for name in packs for each in _packaged_compounds(name)), *own]
        self.definitions = [*unique.values(), *map(Definition.of, compounds)]
        self._worded = functools.cache(self._worded_like)
        self.matching = functools.cache(self._matching)

    def meanings(self, step: Step, *, any_keyword: bool = False) -> list[Definition]:
        """Exactly one, unless it is undefined or ambiguous."""
        if getattr(step, "only_packaged", False):
            return [each for each in self._worded(step.name) if each.pack]
        return self.matching(step.name, None if any_keyword else step.type)

    def _matching(self, text: str, keyword_type: str | None = None) -> list[Definition]:
        """An author's own step wins over a packaged one, and Cucumber's meaning over ours."""
        fitting = [
            each
            for each in self._worded(text)
            if keyword_type is None or each.context.type in (None, keyword_type)
        ]
        own = [each for each in fitting if not each.pack]
        cucumbers = [each for each in fitting if each.pack and PACKS[each.pack].follows_cucumber]
        return own or cucumbers or fitting

    def _worded_like(self, text: str) -> list[Definition]:
        return [each for each in self.definitions if each.context.parser.is_matching(text)]


def _fixtures_in(module: ModuleType) -> dict[str, FixtureFunctionDefinition]:
    """pytest-bdd keeps each step as a fixture of the module that defines it."""
    return {k: v for k, v in vars(module).items() if isinstance(v, FixtureFunctionDefinition)}


@functools.cache
def ordinary_fixtures_in(module: ModuleType) -> dict[str, FixtureFunctionDefinition]:
    fixtures = _fixtures_in(module).items()
    return {k: v for k, v in fixtures if inspect.unwrap(v) not in step_function_context_registry}


def _definitions_in(module: ModuleType) -> Iterator[Definition]:
    title = (module.__doc__ or module.__name__.rpartition(".")[2]).strip().partition("\n")[0]
    for provider in map(inspect.unwrap, _fixtures_in(module).values()):
        if context := step_function_context_registry.get(provider):
            yield Definition(context, title.rstrip("."))


@functools.cache
def packaged_step_modules(packs: tuple[str, ...]) -> list[ModuleType]:
    return [
        import_module(f"crewspec.steps.{name}.{module.name}")
        for name in packs
        for module in pkgutil.iter_modules(import_module(f"crewspec.steps.{name}").__path__)
        if PACKS[name].only_beside.get(module.name, name) in packs
    ]


def _packaged_compounds(pack: str) -> list[Compound]:
    return compounds_in(Path(import_module(f"crewspec.steps.{pack}").__path__[0]), pack)


def own_compounds(folder: Path) -> tuple[Compound, ...]:
    """The author's steps made of steps, in any steps/ beside or above the features in `folder`."""
    return tuple(each for above in folders_above(folder) for each in compounds_in(above / "steps"))


def own_step_modules(folder: Path) -> list[ModuleType]:
    """The author's modules in any steps/ beside or above the features in `folder`."""
    return [
        _import_file(path)
        for above in folders_above(folder)
        for path in sorted(above.glob("steps/[!_]*.py"))
        if DEFINES_STEPS.search(path.read_bytes())
    ]


def vocabulary_for(folder: Path) -> Vocabulary:
    """What pytest would offer the features in `folder`, found without starting pytest."""
    packs = project_of(folder).settings.packs_in_use
    modules = [*packaged_step_modules(packs), *own_step_modules(folder)]
    for above in folders_above(folder):
        if (above / "conftest.py").is_file():
            conftest = _import_file(above / "conftest.py")
            named = getattr(conftest, "pytest_plugins", [])
            names = named.split(",") if isinstance(named, str) else named
            modules += [conftest, *(import_module(n) for n in names if n != "pytester")]
    return vocabulary_of(tuple(modules), packs, own_compounds(folder))


vocabulary_of = functools.cache(Vocabulary)


def _import_file(path: Path) -> ModuleType:
    """Under a package named for its folder, so that two `steps` packages never collide."""
    package = "_crewspec_" + path.parent.as_posix().replace(".", "_")
    if package not in sys.modules:
        pytest.register_assert_rewrite(package)
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(path.parent)]
        sys.path.append(str(path.parent.parent if path.parent.name == "steps" else path.parent))
    try:
        return import_module(f"{package}.{path.stem}")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)  # a SyntaxError has no frame
        problem = f"cannot be imported: {type(error).__name__}: {error}"
        raise Unreadable(path, line or 1, problem) from error
