"""`crewspec run`: pytest with our plugin, which finds features if it is given no path."""

import gc
import re
import sys
from importlib import import_module
from pathlib import Path

import pytest

#: The command line, if it was not pytest's own.
TYPED = pytest.StashKey[list[str]]()
#: `-f` is xdist's name for it, whose own loop would never rest.
WATCH_OPTIONS = ("--watch", "-f", "--looponfail")
#: Their values may be the names of files that are no tests.
PATH_OPTIONS = (
    "--crew",
    "--durations-file",
    "--from",
    "--pause",
    "--program",
    "--report-dir",
    "--rsyncdir",
)
#: They come with our dependencies, and would slow every start.
UNUSED_PLUGINS = ("anyio", "platformdirs", "xdist.looponfail")
USAGE = """\
usage: crewspec run [PATH[:LINE] ...] [options]

Run the scenarios in these files or folders; without any, those in and below this folder. With a
line, only the scenario or the row of examples that is there is run.

  --program NAME=COMMAND   run another implementation of a program that crewspec.yaml names
  -m TAGS              select by tag: -m MINE-01, -m "smoke and not slow"
  -k WORD              select by name
  -n N                 run N side by side, or `auto`
  --shard K/N          run the Kth of N parts that take equally long; see `crewspec merge`
  --record-durations   save how long each scenario took, for --shard
  --tx ssh=HOST//chdir=FOLDER//python=PATH
                       run them on another machine, in its copy of the project
  -x, --lf             stop at the first failure; run only what failed last time
  --wait SECONDS       how long a check polls before it fails (default: 20)
  --update             write what was seen in place of exact texts that do not hold
  --keep               leave a failed scenario's world, and print how to open a shell there
  --pause [FILE:]LINE  stop before the step on that line, and open a shell in its world
  --watch, -f          run again whenever a feature, a step or the program changes
  --stress N           run each scenario N times, and name those that are flaky
  --full-trace         show Python's traceback in place of the scenario
  --report-dir FOLDER  where the reports go (default: reports)

Any other option of pytest works too; `pytest -p crewspec.plugin --help` lists them all.
"""
#: What each pack adds to that.
PACK_USAGE = {
    "crew": """
For crew, whose packaged scenarios run if there are none here, or if -m asks for them. They can
also be named: catalog, catalog/dispatch.feature, catalog/crash.feature::CRASH-03.
  --crew COMMAND       the implementation under test (default: the crew installed with crewspec)

example: crewspec run -m catalog --crew "node dist/crew.js" -n auto
""",
    "conversation": """
For conversations:
  --agent NAME         "the agent under test"
  --repeat N           runs of each conversation, instead of @repeat
  --jobs N             runs of a conversation side by side
  --all-runs           make every run, even when the verdict is settled
  --max-cost USD, --max-tokens N, --max-seconds N
                       a budget for all conversations together
""",
}


def _joined(argv: list[str]) -> list[str]:
    """pytest looks for its root folder before it knows our options, so it would take the value
    in `--crew /bin/true` for a path to test. `--crew=/bin/true` is safe."""
    joined: list[str] = []
    for word in argv:
        if joined and joined[-1] in PATH_OPTIONS:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _with_lines(argv: list[str]) -> list[str]:
    """pytest takes no FILE:LINE, so it is given the file, and `places.py` the line."""
    words: list[str] = []
    for word in argv:
        place = re.fullmatch(r"(?!-)(.+\.feature):(\d{1,9}):?", word, re.IGNORECASE)
        words += [place[1], f"--at={place[1]}:{place[2]}"] if place else [word]
    return words


class _Subcommand:
    """A plugin for what differs when pytest is run by one of crewspec's commands."""

    ctrl_c = False

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[TYPED] = ["crewspec", *sys.argv[1:]]

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        """pytest and then Python would look for garbage in a process that is about to end."""
        gc.freeze()

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.ctrl_c = excinfo.type is KeyboardInterrupt


def run_pytest(arguments: list[str], *plugins: object) -> int:
    subcommand = _Subcommand()
    # pytest-bdd imports Mako, which would import a dozen lexers for its error pages.
    sys.modules.setdefault("mako.ext.pygmentplugin", None)  # type: ignore[arg-type]
    code = pytest.main(
        [*(f"-pno:{name}" for name in UNUSED_PLUGINS), *arguments], [subcommand, *plugins]
    )
    # pytest swallows Ctrl-C and exits with 2, as it does for a feature that it cannot read.
    if subcommand.ctrl_c and code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    return code


def _usage() -> str:
    finding = import_module("crewspec.gherkin.finding")
    packs = finding.packs_in(finding.default_paths(Path.cwd(), ""))
    return USAGE + "".join(PACK_USAGE.get(name, "") for name in packs)


def main(argv: list[str], usage: str = "") -> int:
    if {"-h", "--help"} & set(argv):
        print(usage or _usage(), end="")
        return 0
    if any(word.partition("=")[0] in WATCH_OPTIONS for word in argv):
        return int(import_module("crewspec.authoring.watch").main(argv))
    words = _with_lines(_joined(argv))
    with_reasons_for_skips = ["-rfEs", "--no-fold-skipped"]
    options = ["--find-features", "--assert=plain", *with_reasons_for_skips]
    return run_pytest(["-p", "crewspec.plugin", *options, *words])
