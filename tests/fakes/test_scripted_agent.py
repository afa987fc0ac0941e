import subprocess

import pytest


@pytest.fixture
def launch(bare):
    def launch(task="T-1", *arguments):
        workspace = bare.places.workspace(task)
        workspace.mkdir(parents=True, exist_ok=True)
        environment = {**bare.env, "GROUNDCREW_WORKSPACE": str(workspace)}
        command = [bare.bin / "scripted-agent", *arguments]
        process = subprocess.Popen(command, cwd=workspace, env=environment, stdout=subprocess.PIPE)
        bare.cleanup.enter_context(process)
        bare.cleanup.callback(process.kill)
        return process

    return launch


def test_records_how_it_was_started(bare, launch):
    launch("T-1", "--flag", "a $(prompt)\nof two lines")
    seen = bare.agents.live("T-1")
    assert seen.argv[1:] == ["--flag", "a $(prompt)\nof two lines"]
    assert seen.cwd == seen.environment["GROUNDCREW_WORKSPACE"] == str(bare.places.workspace("T-1"))


def test_writes_and_commits(bare, launch):
    clone = bare.repos.clone("alpha")
    bare.agents.script(
        "- write: {'${BASE}/alpha/docs/é.md': \"one\\ntwo\"}\n"
        "- commit: {repo: '${BASE}/alpha', message: 'it''s $HOME'}"
    )
    assert launch().wait() == 0
    assert (clone / "docs" / "é.md").read_text("utf-8") == "one\ntwo"
    assert (bare.git.subjects(clone)[0], bare.git.dirt(clone)) == ("it's $HOME", [])


def test_goes_on_after_a_failure_and_records_it(bare, launch):
    bare.agents.script("- run: echo out; echo err >&2; exit 4\n- done\n- exit: 9\n- say: too late")
    assert launch().wait() == 9
    failed = bare.agents.outcome("T-1", "run")
    assert (failed.exit_code, failed.stdout, failed.stderr) == (4, "out\n", "err\n")
    assert bare.agents.outcome("T-1", "done").exit_code == 127  # no crew is on this PATH
    assert [each["name"] for each in bare.agents.latest("T-1").actions] == ["run", "done", "exit"]


def test_calls_the_crew_on_its_path_in_the_folder_and_environment_asked_for(bare, launch):
    bare.install("crew", '#!/bin/sh\necho "$PWD ${GROUNDCREW_WORKSPACE-unset} $*"')
    launch()
    [result] = bare.agents.order(
        "T-1", "- repo-add: {repo: a, task: T-2, cwd: '${HOME}', env: {GROUNDCREW_WORKSPACE: null}}"
    )
    assert result.stdout == f"{bare.home} unset repo add a --task fixture:T-2\n"


def test_the_most_specific_script_wins(bare, launch):
    bare.agents.script("- exit: 1")
    bare.agents.script("- exit: 2", launch=2)
    bare.agents.script("- exit: 3", task="T-10")
    bare.agents.script("- exit: 4", task="T-10", launch=2)
    assert [launch(task).wait() for task in ["T-1", "T-1", "T-1", "T-10", "T-10"]] == [
        1,
        2,
        1,
        3,
        4,
    ]
    assert [each.number for each in bare.agents.launches("T-1")] == [1, 2, 3]


def test_waits_for_its_signal_and_takes_orders_meanwhile(bare, launch):
    bare.agents.script("- wait: go\n- exit: 5")
    agent = launch()
    bare.agents.signal("other")
    assert bare.agents.order("T-1", "- run: echo here")[0].stdout == "here\n"
    assert agent.poll() is None
    bare.agents.signal("go")
    assert agent.wait() == 5


def test_its_heartbeat_shows_whether_it_lives(bare, launch):
    agent = launch()
    seen = bare.agents.live("T-1")
    beat = seen.heartbeat.stat().st_mtime
    bare.expect.eventually("another beat", lambda: seen.heartbeat.stat().st_mtime > beat)
    agent.kill()
    agent.wait()
    assert not seen.alive


def test_keeps_its_journal_in_the_workspace_when_it_can_write_nowhere_else(bare, launch):
    (bare.root / "agent-journals").rmdir()
    launch()
    assert bare.agents.live("T-1").heartbeat.is_relative_to(bare.places.workspace("T-1"))


def test_fetches_from_loopback_only(bare, launch):
    server = bare.serve("api")
    launch()
    script = "- fetch: http://${api}/\n- fetch: http://forge.invalid/"
    near, far = bare.agents.order("T-1", script)
    assert (near.exit_code, server.requests) == (0, ["GET / HTTP/1.1"])
    assert (far.exit_code, bare.forge.requests) == (1, [])


def test_its_own_gh_calls_are_told_from_those_of_the_crew_that_it_runs(bare, launch):
    bare.install("crew", "#!/bin/sh\ngh pr view")
    launch()
    bare.agents.order("T-1", "- gh: pr create --title 'a b'\n- done")
    assert [call["args"] for call in bare.forge.gh_calls("agent")] == [
        ["pr", "create", "--title", "a b"]
    ]
    assert [call["args"] for call in bare.forge.gh_calls("crew")] == [["pr", "view"]]
