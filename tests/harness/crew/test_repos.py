from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from crewspec.crew.repos import Repos
from crewspec.crew.world import CrewWorld


def test_worlds_that_clone_at_once_make_one_template(tmp_path, monkeypatch):
    drafts, draft = [], Repos._draft_template
    monkeypatch.setattr(Repos, "_draft_template", lambda self: drafts.append(self) or draft(self))
    with ExitStack() as closing, ThreadPoolExecutor(3) as pool:
        worlds = [CrewWorld(tmp_path / name, 10, ["/bin/sh"]) for name in "abc"]
        for world in worlds:
            closing.callback(world.close)
        clones = list(pool.map(lambda world: world.repos.clone("alpha"), worlds))
    assert len(drafts) == 1
    assert [(clone / "app.txt").read_text() for clone in clones] == ["one\n"] * 3
