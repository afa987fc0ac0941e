"""The same features under crewspec and, for `make test-aruba`, under Cucumber with aruba."""

import os

import pytest
from crewspec.gherkin.features import feature_files, runs_of
from crewspec.gherkin.reading import read_feature
from crewspec.gherkin.vocabulary import vocabulary_for

from . import random_scenarios, suite, verdicts

# `make test-aruba` sets it to the number of random scenarios.
RANDOM = os.environ.get("ARUBA_COMPARISON_SCENARIOS")
SEED = os.environ.get("ARUBA_COMPARISON_SEED", "0")
TOOLS = [verdicts.of_crewspec, *([verdicts.of_cucumber] if RANDOM else [])]


@pytest.fixture
def project(tmp_path):
    return suite.new_project(tmp_path)


def scenarios_in(project):
    vocabulary = vocabulary_for(project / "features")
    return [s for path in feature_files(project) for s in read_feature(path, vocabulary).scenarios]


@pytest.mark.long
@pytest.mark.parametrize("verdicts_of", TOOLS)
def test_each_case_passes_or_fails_at_its_last_step_as_it_says(project, verdicts_of):
    suite.write_cases(project)
    found = verdicts_of(project)
    wrong = [f"{place}\n{each}" for place, each in found.items() if not each.is_as_tagged]
    assert not wrong, "\n\n".join(wrong)
    rows = [runs_of(each) for each in scenarios_in(project) if each.name != "No rows"]
    assert len(found) == sum(map(len, rows))


def test_the_cases_use_every_step_and_see_every_check_fail(project):
    suite.write_cases(project)
    vocabulary = vocabulary_for(project / "features")
    passed, failed = set(), set()
    for scenario in scenarios_in(project):
        meant = [vocabulary.matching(step.name) for step in scenario.steps]
        failed.update(meant.pop() if "fails" in scenario.tags else [])
        passed.update(*meant)
    assert [each.wording for each in vocabulary.definitions if each not in passed] == []
    checks = [each for each in vocabulary.definitions if each.kind == "Then"]
    assert [each.wording for each in checks if each not in failed] == []


if RANDOM:

    def test_random_scenarios_stop_at_the_same_step(project):
        suite.write_feature(project, "random", random_scenarios.scenarios(SEED, int(RANDOM)))
        ours, theirs = verdicts.of_crewspec(project), verdicts.of_cucumber(project)
        assert ours.keys() == theirs.keys()
        differing = [
            f"{place}\ncrewspec:\n{ours[place]}\nCucumber:\n{theirs[place]}"
            for place in ours
            if ours[place].failed_step != theirs[place].failed_step
        ]
        assert not differing, "\n\n".join(differing)
