"""The minder is killed at each step of typing a reminder."""

import json

import pytest

AGENT = """
crew activity turn-ended
while read -r line; do
    echo "$line" >> ~/heard; crew activity working; crew activity turn-ended
done
"""
# The first paste is of the text, and the second of Enter.
TMUX = """
case "$*" in *load-buffer*)
    echo >> ~/pastes
    if [ "$(wc -l < ~/pastes)" -eq {paste} ]; then {first}; kill -9 $PPID; touch ~/killed; exit; fi
esac
exec {tmux} "$@"
"""


@pytest.mark.long
@pytest.mark.parametrize(("paste", "is_made"), [(1, False), (1, True), (2, False), (2, True)])
def test_the_reminder_comes_once(world, paste, is_made):
    tmux = world.real("tmux")
    first = f'{tmux} "$@"' if is_made else ":"
    world.stand_ins.add("tmux", TMUX.format(paste=paste, first=first, tmux=tmux))
    (world.home / "agent").write_text(AGENT)
    world.config.set("agents.profiles.scripted.command", "sh ~/agent")
    world.source().add([{"id": "T", "title": "Work"}])
    world.crew.run(["start"])
    world.expect.eventually("the crash", (world.home / "killed").exists, bool)

    def problems_after_a_tick():
        world.crew.run(["start"])
        return json.dumps(json.loads(world.crew.run(["status", "--json"]).stdout)["problems"])

    world.expect.eventually("the end", problems_after_a_tick, lambda it: "after a reminder" in it)
    assert (world.home / "heard").read_text().count("Your turn ended") == 1
