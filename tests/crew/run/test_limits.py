import pytest

from groundcrew.config.model import LimitSettings
from groundcrew.run import limits
from groundcrew.run.record import Record

GB = 10**9


@pytest.mark.parametrize(
    ("megabytes", "paused_at", "ceiling"),
    [(None, 0, 5), (None, 5, 9), (2000, 0, 2), (2000, 3, 5), (20_000, 0, 20), (20_000, 21, 20)],
)
def test_resuming_gives_more_memory_but_never_the_whole_machine(megabytes, paused_at, ceiling):
    record = Record.new("todo:1", "claude", "/w")
    record.limits_reached = {"memory": paused_at * GB, "tokens": 7 * GB}
    settings = LimitSettings(memory_megabytes=megabytes)
    assert limits.memory_ceiling(record, settings, 10 * GB) == ceiling * GB
