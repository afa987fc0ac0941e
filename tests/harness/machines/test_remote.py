"""A worker behind a real sshd, which cannot see this machine's project, home or temporary files."""

import json
import shutil
import sys

import pytest

SECRET = "only-known-over-there"


def test_a_run_on_another_machine_is_reported_and_updated_here(project, remote):
    project.add_conversations()
    feature = project.write(
        "features/place.feature",
        """
        Feature: Place
          Scenario: Outdated
            When I run "greet"
            Then the output is "good day"

          Scenario: Fails
            When I run "where"
            Then the output contains "nowhere"
        """,
    )
    project.write(
        "features/crewspec.yaml", "programs: {greet: ../bin/greet, where: ../build/where}"
    )
    remote.copy()
    # Only the other machine has built this one.
    (remote.path / "build").mkdir()
    (remote.path / "build/where").write_text(f"#!/bin/sh\necho $0 {SECRET}\n")
    (remote.path / "build/where").chmod(0o755)
    before = remote.files()
    worker = remote.spec(f"env:API_TOKEN={SECRET}")
    paths = ["features", project.path / "talk.feature"]
    done = project.crewspec("run", *paths, "--tx", worker, "--update", "--max-cost", "5")
    assert done.returncode == 1
    assert "3 failed, 7 passed" in done.stdout
    assert f"{remote.path}/build/where ***" in json.dumps(project.results())
    assert SECRET not in done.stdout + (project.path / "reports/index.html").read_text()
    assert 'the output is "hello"' in feature.read_text()
    # The first run is charged to this machine's budget, which then stops the others.
    transcripts = sorted(project.path.glob("reports/conversations/*/*.json"))
    assert [len(json.loads(file.read_text())["runs"]) for file in transcripts] == [1, 0]
    assert remote.files() == before


def test_a_copy_that_is_out_of_date_is_refused(project, remote):
    remote.copy()
    project.write("bin/greet", "#!/bin/sh\nexit 1\n")
    project.write("features/new.feature", "")
    project.write("notes.txt", "")
    done = project.crewspec("run", "--tx", remote.spec())
    assert done.returncode == 4
    assert "differs in bin/greet, features/new.feature; copy the" in done.stdout
    assert 'errors="1"' in (project.path / "reports/junit.xml").read_text()


@pytest.mark.long
def test_xdist_can_make_the_copy_and_a_shard_goes_by_the_record_here(project, remote, merged):
    assert "recorded 5 durations" in project.crewspec("run", "--record-durations").stdout
    (project.path / "crewspec-durations.json").rename(record := project.root / "record.json")
    workers = ["--tx", f"2*{remote.spec()}", "--tx", "popen", "--rsyncdir", "."]
    assert project.shard("1/2", *workers, "--durations-file", record).returncode == 0
    assert (remote.path / "my project/bin/greet").exists()
    assert project.shard("2/2", "--durations-file", record).returncode == 0
    assert merged()[0] == 0


@pytest.mark.long
def test_plain_pytest_and_mutate_use_the_worker_too(project, remote):
    remote.copy()
    (project.path / "bin/greet").chmod(0o644)  # so that it cannot pass here
    plain = [sys.executable, "-m", "pytest", "-p", "crewspec.plugin"]
    assert "6 passed" in project.command(*plain, "--tx", remote.spec()).stdout
    said = project.crewspec("mutate", "-k", "Plain", "--tx", remote.spec()).stdout
    assert "saboteurs caught, by 1 of 1 scenarios" in said


@pytest.mark.long
def test_options_in_the_environment_reach_the_worker(project, remote):
    remote.copy()
    project.environment["PYTEST_ADDOPTS"] = "--program greet=false"
    assert "5 failed" in project.crewspec("run", "--tx", remote.spec()).stdout


@pytest.mark.long
def test_a_machine_that_goes_away_fails_the_run(project, remote):
    leave = f"os.remove('{remote.keys}'), os._exit(1)"
    project.write("test_a.py", f"import os\ndef test_goes_away(): {leave}")
    remote.copy()
    done = project.crewspec("run", "test_a.py", "features", "--tx", remote.spec())
    assert done.returncode == 2
    assert "the worker forge is lost" in project.results()["problems"][0]


@pytest.mark.long
def test_git_says_which_files_have_to_be_alike(project, remote):
    (project.path / "crewspec.yaml").unlink()
    project.write("features/crewspec.yaml", "programs: {greet: ../bin/greet}")
    project.write(".gitignore", "*.o")
    project.write("deep/a.feature", 'Feature: A\nScenario: B\nWhen I run "true"\nThen it succeeds')
    deleted = project.write("library.sh", "")
    project.command("sh", "-c", "git init && git add .")
    remote.copy()
    for name in ("built.o", "features/__pycache__/a.pyc"):
        project.write(name, "here")
        (remote.path / name).parent.mkdir(exist_ok=True)
        (remote.path / name).write_text("there")
    (remote.path / "more.o").touch()
    assert "6 passed" in project.crewspec("run", "--tx", remote.spec()).stdout
    new = project.write("plugins/new.sh", "exit 1")
    assert "differs in plugins/new.sh;" in project.crewspec("run", "--tx", remote.spec()).stdout
    new.unlink()
    shutil.rmtree(remote.path / ".git")  # without which deep/ is not searched
    assert "machines finds deep/a.feature" in project.crewspec("run", "--tx", remote.spec()).stdout
    project.command("git", "rm", "-f", deleted)
    assert "differs in library.sh;" in project.crewspec("run", "--tx", remote.spec()).stdout


@pytest.mark.long
def test_the_catalog_judges_the_crew_over_there(project, remote):
    (project.path / "crewspec.yaml").unlink()
    remote.copy()
    done = project.crewspec("run", "catalog", "-m", "DISPATCH-01", "--tx", remote.spec())
    assert done.returncode == 0
    assert project.results()["scenarios"][0]["timeline"]


@pytest.mark.long
def test_a_pass_here_does_not_hide_a_failure_there(project, remote):
    steps = "import os\nfrom crewspec.steps import then\n@then('it is here')\ndef here():\n"
    project.write("steps/here.py", f"{steps}    assert 'SSH_CLIENT' not in os.environ\n")
    project.write("a.feature", 'Feature: A\nScenario: B\nWhen I run "greet"\nThen it is here')
    remote.copy()
    workers = ["--dist", "each", "--tx", remote.spec(), "--tx", "popen"]
    said = project.crewspec("run", "a.feature", *workers, "--keep").stdout
    kept = said.partition("kept the world of B on forge")[2]
    project.command(kept.partition("end and remove it:")[2].split()[0])
    assert [each["status"] for each in project.results()["scenarios"]] == ["failed"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda remote: remote.python.unlink(), "cannot start the worker forge"),
        (lambda remote: remote.keys.unlink(), "check that ssh logs in with no password"),
        (lambda remote: remote.start_with("-S"), "lacks this version of crewspec"),
        (lambda remote: remote.change_crewspec(), "has another version of crewspec"),
        (lambda remote: shutil.rmtree(remote.path), "differs in crewspec.yaml"),
        (lambda remote: (remote.path / "bin/greet").unlink(), "no executable './bin/greet'"),
        (lambda remote: (remote.path / "old.feature").touch(), "differs in old.feature"),
    ],
)
def test_a_worker_that_cannot_do_the_job_is_named(project, remote, spoil, words):
    remote.copy()
    spoil(remote)
    done = project.crewspec("run", "--tx", remote.spec())
    assert done.returncode == 4
    assert words in done.stdout
    assert "INTERNALERROR" not in done.stdout


@pytest.mark.long
@pytest.mark.parametrize("option", ["--lf", "--pause=3", "--rescore", "-n2"])
def test_what_needs_this_machine_is_refused(project, remote, option):
    project.add_conversations()
    done = project.crewspec("run", "--tx", remote.spec(), option)
    assert done.returncode == 4
    assert "--tx" in done.stdout
