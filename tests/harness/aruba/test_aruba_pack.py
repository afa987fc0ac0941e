"""What the aruba pack does beyond the cases that Cucumber can run too."""

import re
import textwrap
from pathlib import Path

import pytest
from crewspec.gherkin.lint.command import lint
from crewspec.gherkin.reference import example_of
from crewspec.gherkin.vocabulary import vocabulary_for

PAGE = (Path(__file__).parents[3] / "docs/aruba.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def project(author):
    author.write("crewspec.yaml", "packs: [aruba]")
    return author


def test_every_step_has_an_example_that_means_that_step(project):
    vocabulary = vocabulary_for(project.path)
    for definition in vocabulary.definitions:
        assert vocabulary.matching(definition.example.partition("\n")[0]) == [definition]
    lines = [line for each in vocabulary.definitions for line in example_of(each)]
    assert lint([project.write("a.feature", "Feature: f\nScenario: s\n" + "\n".join(lines))]) == []


def test_lint_only_warns_and_only_of_what_will_not_run(project):
    feature = """
        @xfail @sandbx
        Feature: f
          Scenario:
            Then I run `true`
            And the output should contain exactly ""
          Scenario:
            When I ran `true`
            And a file named "a" with:
          Scenario Outline: o
            When I run `<a>`
            Examples:
          Scenario: To do
        """
    problems = lint([project.write("a.feature", feature), project.write("empty.feature", "")])
    assert [(each.line, each.is_warning) for each in problems] == [
        (n, True) for n in (1, 7, 8, 9, 12)
    ]


def test_the_pages_examples_and_what_differs_from_aruba(project, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", "/real")
    monkeypatch.setenv("BUNDLE_GEMFILE", "Gemfile")
    project.write("crewspec.yaml", blocks("yaml")[0].replace("[aruba]", "[aruba, cli]"))
    project.write("steps/own.feature", blocks("gherkin")[1])
    project.write("features/build/sort.feature", blocks("gherkin")[0])
    project.write("fixtures/other.feature", "not Gherkin")
    feature = r'''
        Feature: f
          Background:
            Given a 0 byte file "empty"

          Scenario:
            When I run `git rev-parse --git-dir`
            Then it should not fail with exactly:
              """
              .git
              """
            Given a repository "app"
            Then a directory ".git" should exist

          @disable-bundler
          Scenario:
            When I run `sh -c 'printf "$XDG_CONFIG_HOME$BUNDLE_GEMFILE\377"'`
            Then the output should match /\A.\z/

          Rule: r
            Background:
              Given a file "a" with "${HOME}"

            Scenario Outline: No examples at all, and both packs
              When I run "cat a"
              Then the output contains "{HOME}"
        '''
    project.write("features/a.feature", textwrap.dedent(feature))
    for paths in ([], ["features"]):
        result = project.crewspec("run", *paths)
        assert " 4 passed in " in result.stdout, result.stdout
    assert project.crewspec("lint").stdout.startswith("no problems in 2 feature files")
    assert not (project.path / "tmp").exists()


def test_settings_change_the_run_and_a_failure_shows_the_difference(project):
    settings = """
        packs: [aruba]
        programs: {greet: echo hello}
        aruba:
          exit-timeout: 0.1
          working-directory: work
          allow-absolute-paths: true
          fixtures-directories: [data]
          command-runtime-environment: {WHO: you}
        """
    project.write("crewspec.yaml", settings)
    project.write("data/a", "")
    feature = """
        Feature: f
          Scenario: s
            When I run `cat`
            And I successfully run `sh -c 'greet $WHO; test -f ../data/a'`
            Then the file "/bin/sh" should exist
            And the file "%/a" should exist
            And the output should contain exactly "hello me"
        """
    project.write("features/a.feature", feature)
    result = project.crewspec("run")
    assert re.search(r"- hello me\s+\+ hello you", result.stdout), result.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exit_timeout: 3", 'did you mean "exit-timeout"?'),
        ("exit-timeout: soon", "exit-timeout"),
        ("working-directory: ../out", "has to be a folder inside the project"),
    ],
)
def test_a_bad_setting_is_named(project, line, message):
    project.write("crewspec.yaml", f"packs: [aruba]\naruba:\n  {line}")
    [problem] = lint([project.write("a.feature", "Feature: f")])
    assert message in problem.text


def test_ruby_that_is_not_run_is_named_once_with_the_settings_to_bring_over(project):
    for name in ("a", "deep/b"):
        project.write(
            f"features/{name}.feature", "Feature: f\nScenario: s\n* I successfully run `false`"
        )
    project.write("features/support/aruba.rb", "# Nothing is lost.\nrequire 'aruba/cucumber'\n")
    assert lint(sorted(project.path.rglob("*.feature"))) == []
    project.write("features/step_definitions/own.rb", "Given('a thing') { }")
    project.write(
        "features/support/env.rb",
        """
        ENV['PATH'] = "#{File.expand_path('../../bin', __dir__)}:#{ENV['PATH']}"
        Aruba.configure do |config|
          config.exit_timeout = 60 # slow
          # config.startup_wait_time = 9
          config.io_wait_timeout = 2
          config.allow_absolute_paths = true
        end
        ENV['MODE'] = 'test'
        """,
    )
    project.write("crewspec.yaml", "packs: [aruba]\naruba: {io-wait-timeout: 2}")
    linted = project.crewspec("lint")
    assert linted.returncode == 0
    assert linted.stdout.count("is not run") == 1
    assert "step_definitions/own.rb, support/env.rb" in linted.stdout
    assert re.findall(r"env.rb:(\d): .* write `(.*)` under", linted.stdout) == [
        ("3", "exit-timeout: 60"),
        ("6", "allow-absolute-paths: true"),
        ("8", "command-runtime-environment: {MODE: ...}"),
    ]
    assert project.crewspec("run").stdout.count("write `exit-timeout: 60`") == 1
