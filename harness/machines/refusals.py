"""A shard that cannot start writes no reports, and a merge must not take its last ones for new."""

import contextlib
from pathlib import Path

import pytest

from ..report import folder, results

OUTDATED = "A later run of it could not start, so these results are out of date; see its log."


class Refusals:
    """Registered before any conftest.py is read, or any option is checked."""

    def __init__(self, config: pytest.Config) -> None:
        given = Path(config.known_args_namespace.report_dir).expanduser()
        self._place = config.invocation_params.dir / given
        self._has_started = False
        config.add_cleanup(self._outdate_last_reports)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        self._has_started = True

    def _outdate_last_reports(self) -> None:
        if self._has_started:
            return
        with contextlib.suppress(results.NotResults, OSError):  # the refusal is what to show
            last = results.load(self._place)
            if last.shard and OUTDATED not in last.problems:
                last.problems.append(OUTDATED)
                folder.write(self._place, last)
