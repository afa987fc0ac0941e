from collections import Counter
from itertools import count

import pytest

from groundcrew.dispatch import verdicts, waits
from groundcrew.dispatch.refusals import AGAIN_A_TICK, NEW_A_TICK, Refusals
from groundcrew.foundation import clock


@pytest.mark.parametrize("cause", NEW_A_TICK)
def test_every_refused_task_is_asked_again_and_no_tick_asks_for_all(monkeypatch, tmp_path, cause):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(clock, "now", map("{:06}".format, count()).__next__)
    tasks, asked = [f"s:{number}" for number in range(60)], Counter()
    for _ in range(30):
        refusals, before = Refusals(verdicts.load()), asked.total()
        skips = refusals.resting(tasks)
        for task in [task for task in tasks if task not in skips]:
            if refusals.is_set_aside(task):
                skips[task] = waits.SOURCE_SET_ASIDE
            else:
                asked[task] += 1
                skips[task] = refusals.note(task, waits.Wait(cause))
        assert asked.total() - before <= NEW_A_TICK[cause] + AGAIN_A_TICK
        verdicts.replace_sources(skips, unheard=())
        # Every slot is taken for a while.
        verdicts.replace_sources(dict.fromkeys(tasks, waits.Wait("slots-full")), unheard=())
    assert min(asked[task] for task in tasks) >= 2
