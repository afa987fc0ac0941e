import textwrap

from crewspec.cli import main
from crewspec.gherkin.features import FeatureSource
from crewspec.gherkin.lint.step_checks import check_step
from crewspec.gherkin.reference import example_of
from crewspec.gherkin.vocabulary import packaged_scenarios, vocabulary_for


def test_every_packaged_step_has_an_example_that_lints_and_means_that_step(tmp_path):
    vocabulary = vocabulary_for(packaged_scenarios())
    assert [each.wording for each in vocabulary.definitions if not each.example] == []
    lines = [line for each in vocabulary.definitions for line in example_of(each)]
    file = tmp_path / "examples.feature"
    file.write_text("Feature: f\nScenario: s\n" + textwrap.indent("\n".join(lines), "  "), "utf-8")
    steps = FeatureSource(file).scenarios[0].steps
    assert [(s.name, problem) for s in steps for _, problem in check_step(s, vocabulary)] == []
    for step, definition in zip(steps, vocabulary.definitions, strict=True):
        assert vocabulary.matching(step.name) == [definition]


def test_the_first_steps_of_each_pack_are_steps_of_that_pack():
    vocabulary = vocabulary_for(packaged_scenarios())
    for name, pack in vocabulary.packs.items():
        for line in pack.first_steps:
            [meaning] = vocabulary.matching(line.partition(" ")[2])
            assert meaning.pack in (name, "cli"), line


def test_a_word_narrows_the_list_which_includes_the_authors_own_steps(author):
    author.write(
        "steps/weather.py",
        '''
        """The weather"""
        from crewspec.steps import then

        @then('it rains on the worktree "{name}"', example='it rains on the worktree "a"')
        def rains(name):
            """Any amount."""
        ''',
    )
    listing = author.crewspec("steps", "WORKTREE").stdout
    assert "Repos and worktrees\n===" in listing
    assert "the orchestrator ticks" not in listing
    assert listing.endswith(
        'The weather\n===========\nThen it rains on the worktree "<name>"\n'
        '    Any amount.\n    | Then it rains on the worktree "a"\n'
    )
    assert author.crewspec("steps", "xylophone").returncode == 1


def test_a_stale_page_is_noticed(tmp_path):
    page = str(tmp_path / "steps.md")
    assert main(["steps", "--check", page]) == 1
    assert main(["steps", "--write", page]) == main(["steps", "--check", page]) == 0
    text = (tmp_path / "steps.md").read_text("utf-8")
    (tmp_path / "steps.md").write_text(text.replace("it succeeds", "it works"), "utf-8")
    assert main(["steps", "--check", page]) == 1
