"""`crewspec run`: pytest with our plugin, on the packaged scenarios unless it is given paths."""

import re
import sys

import pytest

#: The command line, if it was not pytest's own.
TYPED = pytest.StashKey[list[str]]()
USAGE = """\
usage: crewspec run [PATH[:LINE] ...] [options]

Run the scenarios in these files or folders; without any, the packaged ones. A path that is not
here may be a packaged one: catalog, catalog/dispatch.feature, catalog/crash.feature::CRASH-03.
With a line, only the scenario or the row of examples that is there is run.

  --crew COMMAND       the implementation under test (default: the crew installed with crewspec)
  -m TAGS              select by tag: -m DISPATCH-01, -m "catalog and core"
  -k WORD              select by name
  -n N                 run N side by side, or `auto`
  -x, --lf             stop at the first failure; run only what failed last time
  --wait SECONDS       how long a check polls before it fails (default: 20)
  --keep               leave a failed scenario's world, and print how to open a shell there
  --stress N           run each scenario N times, and name those that are flaky
  --full-trace         show Python's traceback in place of the scenario
  --report-dir FOLDER  where the reports go (default: reports)

For conversations:
  --agent NAME         "the agent under test"
  --repeat N           runs of each conversation, instead of @repeat
  --jobs N             runs of a conversation side by side

Any other option of pytest works too; `pytest -p crewspec.plugin --help` lists them all.

example: crewspec run -m catalog --crew "node dist/crew.js" -n auto
"""


def _joined(argv: list[str]) -> list[str]:
    """pytest looks for its root folder before it knows our options, so it would take the value
    in `--crew /bin/true` for a path to test. `--crew=/bin/true` is safe."""
    joined: list[str] = []
    for word in argv:
        if joined and joined[-1] in ("--crew", "--report-dir"):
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

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.ctrl_c = excinfo.type is KeyboardInterrupt


def run_pytest(arguments: list[str], *plugins: object) -> int:
    subcommand = _Subcommand()
    code = pytest.main(arguments, [subcommand, *plugins])
    # pytest swallows Ctrl-C and exits with 2, as it does for a feature that it cannot read.
    if subcommand.ctrl_c and code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    return code


def main(argv: list[str], usage: str = USAGE) -> int:
    if {"-h", "--help"} & set(argv):
        print(usage, end="")
        return 0
    words = _with_lines(_joined(argv))
    return run_pytest(["-p", "crewspec.plugin", "--default-to-packaged", *words])
