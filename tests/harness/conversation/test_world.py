"""World steps reach the agent and its shell, afresh for each run."""

import json


def feature(project, *scenarios):
    project.write("talk.feature", "Feature: Talk\n" + "\n".join(scenarios))


def verdicts(run):
    return [event["status"] for event in run["events"] if event["type"] == "check"]


def test_each_run_has_its_own_server_variables_and_files(project, cast):
    cast(bot="eval(line)")
    project.environment["DOOMED"] = "here"
    feature(
        project,
        """
        @repeat:3
        Scenario: One
          Given a loopback server "my-api"
          And the server "my-api" answers "GET /n" with 503
          And the server "my-api" answers "GET /[..]/7" with 200 and "shipped"
          And the variable "URL" is "http://${my-api}"
          And the variable "DOOMED" is unset
          And a program "greet" that runs "echo hello"
          And a conversation with "bot"
          And a file "note.txt" with "a note"
          When I say "get(os.environ['URL'] + '/{{run_id}}/7') + ' by ${my-api}'"
          Then the answer contains "shipped by ${my-api}"
          And the answer matches /by 127.0.0.1:\\d+$/
          And the server "my-api" received "GET /${run_id}/7" 1 time
          And the request log of "my-api" has 1 line
          When I say "str(open('m', 'x').write('x')) + open('note.txt').read() + os.getenv('HOME')"
          Then the answer contains "1a note"
          And the file "m" is "x"
          When I run "echo $(cat note.txt) $(greet) ${DOOMED-gone} $URL ${my-api}" beside the agent
          Then the shell output contains "a note hello gone http://${my-api} ${my-api}"
        """,
    )
    assert project.run("--jobs", "3").returncode == 0
    runs = project.results()[0]["runs"]
    answers = [[e["answer"] for e in run["events"] if e["type"] == "turn"] for run in runs]
    assert len(answers) == 3
    assert all(second.endswith(str(project.home)) for _, second in answers)
    assert not (project.folder / "m").exists()


def test_what_goes_wrong_in_the_world_fails_that_run(project, cast):
    cast(bot="eval(line)")
    first = "os.environ['CREWSPEC_RUN_NUMBER'] == '1'"
    opening = 'Given a loopback server "api"\nAnd a conversation with "bot"'
    feature(
        project,
        f"""
        @repeat:2 @min-passes:2
        Scenario: A check that holds in the first run alone
          {opening}
          When I say "{first} and get('http://${{api}}/a') or os.getcwd()"
          Then the server "api" received "GET /a"
          And the server "api" never received "DELETE [..]"
        Scenario: A request that was not foreseen
          {opening}
          And the server "api" answers "GET /a" with 200
          When I say "str(os.system('curl -s http://$api/b'))"
          Then the answer contains "0"
        Scenario: A step that fails
          Given I run "false"
          And a conversation with "bot"
          When I say "1"
          Then the answer contains "1"
        Scenario: A step of one's own that comes too late
          {opening}
          When I say "'1'"
          And a new colour
          Then the answer contains "1"
        Scenario: A missing program
          Given this scenario needs "no-such-program"
          And a conversation with "bot"
          When I say "1"
          Then the answer contains "1"
        """,
    )
    project.write(
        "steps/own.py",
        """
        from pathlib import Path
        from crewspec.steps import given

        @given("a new colour")
        def colour(world):
            world.set_variable("COLOUR", "red")
            yield
            Path("cleared").touch()
        """,
    )
    done = project.run("--wait", "3")
    assert "4 failed, 1 skipped" in done.stdout
    checked, *others = project.results()
    assert [verdicts(run) for run in checked["runs"]] == [["passed"] * 2, ["failed", "passed"]]
    assert checked["runs"][1]["events"][0]["answer"] == str(project.folder)
    assert [result["runs"][0]["outcome"] for result in others] == ["broke down"] * 3
    assert "GET /b" in json.dumps(others[0])
    assert 'BROKE a step failed: I run "false"' in done.stdout
    assert "cannot reach an agent that has started" in done.stdout
    assert (project.folder / "cleared").exists()


def test_nothing_of_the_world_is_lost_or_leaked_in_silence(project, cast):
    cast(bot="eval(line)")
    opening = 'Given a password\nAnd a conversation with "bot"'
    feature(
        project,
        rf"""
        Scenario: The characters themselves, and a secret
          {opening}
          When I say "os.environ['DB_PASSWORD'] + ' \${{api}}'"
          Then the answer contains " \${{api}}"
          And the answer matches / \${{api}}$/
        Scenario: A name in a turn
          {opening}
          When I say "'${{api}}'"
          Then the answer contains "api"
        Scenario: A name in a check
          {opening}
          When I say "'1'"
          Then the answer does not contain "${{api}}"
        Scenario: Through a fixture
          Given a shop
          And a conversation with "bot"
          When I say "'1'"
          Then the answer contains "1"
        Scenario: Through the request
          Given a stall
          And a conversation with "bot"
          When I say "'1'"
          Then the answer contains "1"
        """,
    )
    project.write(
        "conftest.py",
        """
        import pytest
        from crewspec.steps import given

        @pytest.fixture
        def till(world): ...

        @pytest.fixture
        def shop(till): ...

        @given("a shop")
        def a_shop(shop): ...

        @given("a stall")
        def a_stall(request):
            request.getfixturevalue("till")

        @given("a password")
        def password(world):
            world.set_variable("DB_PASSWORD", "sesame"[::-1])
        """,
    )
    said = project.run().stdout
    assert "4 failed, 1 passed" in said
    assert project.results()[0]["runs"][0]["events"][0]["answer"] == "*** ${api}"
    assert said.count('no value was found for "${api}"') >= 2
    assert 'gets the world through the fixture "shop"' in said
    assert "asked for the fixture `world`" in said
