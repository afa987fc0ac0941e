import pytest
from crewspec.cli import main
from crewspec.gherkin.reading import read_feature
from crewspec.gherkin.spelling import slip_for
from crewspec.gherkin.vocabulary import vocabulary_for

START = "Feature: f\nScenario: s\nGiven a backlog of 2 tasks\nWhen the orchestrator ticks\n"
CHECK = 'Then "TASK-1" is running\n'


def yaml(step, text):
    return f'{step}\n"""yaml\n{text}\n"""\n'


@pytest.fixture
def lint(author, monkeypatch, capsys):
    def lint(text):
        monkeypatch.chdir(author.path)
        author.write("my.feature", text)
        return main(["lint"]), capsys.readouterr().out.splitlines()

    return lint


RECORD = 'Then the record of "TASK-1" includes:'
EVENT = 'Then the "completed" event for "TASK-1" includes:'
CANNOT = 'Then the agent of "TASK-1" cannot:'


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        ('Then the source was never called with "lst"', 'did you mean "list"?'),
        ('Then "TASK-1" is complete as "deliverd"', 'did you mean "delivered"?'),
        ('Then "TASK-1" is queued as "slot-full"', 'did you mean "slots-full"?'),
        ('Then the source got 0 "claim" events', 'did you mean "claimed"?'),
        ('Then the source heard "claimed" and "complete" for "TASK-1"', '"completed"?'),
        ('Then the agent of "TASK-1" has run "comit"', 'did you mean "commit"?'),
        ('And the source hangs on "lsit"\n' + CHECK, 'did you mean "list"?'),
        ('And a terminal running "zhs"\n' + CHECK, 'did you mean "zsh"?'),
        ('And I press "C-b" and "Dwon"\n' + CHECK, '"Dwon" is not a key'),
        ("And the orchestrator ticks 0 times\n" + CHECK, "0 is not a whole number, 1 or more"),
        ("Then the output fits 80 columns and 0 lines", "1 or more"),
        (
            "And the backlog:\n| id | blocked |\n| A | YES |\n| B | yse |\n" + CHECK,
            ':8: blocked: "',
        ),
        ("And these happen at once:\n| command |\n| tock |\n" + CHECK, 'did you mean "tick"?'),
        ('Then the output mentions "a" and ""', "the empty text"),
        (
            yaml(RECORD, "repos: []\noutcom: null"),
            ':8: unknown key "outcom"; did you mean "outcome',
        ),
        (yaml(RECORD, "state: runing"), 'did you mean "running"?'),
        (yaml(EVENT, "artifacts: [{titel: null}]"), 'did you mean "title"?'),
        (yaml(EVENT, "outcome: deliverd"), 'did you mean "delivered"?'),
        (yaml(CANNOT, "- wait\n- read: x"), '"wait" runs no program'),
        (yaml(CANNOT, "[]"), "nothing would be tried"),
        (yaml(CANNOT, "- done: deliverd"), 'did you mean "delivered"?'),
        ('Then the output does not mention "${HOEM}"', "did you mean ${HOME}?"),
        ('And a loopback server "index"\nThen the output mentions "${indx}"', "${index}?"),
        ('And a file "${HOEM}/a" with "b"\n' + CHECK, "did you mean ${HOME}?"),
        (yaml('And the agent of "TASK-3" will:', "- wait") + CHECK, 'gives the task "TASK-3"'),
        ('And the agents get the signal "og"\n' + CHECK, "has `wait: og`"),
        (
            CHECK + "@sandbx\nScenario: t\n" + CHECK,
            ":6: unknown tag @sandbx; did you mean @sandbox",
        ),
        (CHECK + "@Sandbox\nScenario: t\n" + CHECK, "did you mean @sandbox"),
    ],
)
def test_a_misspelling_is_a_problem(lint, steps, problem):
    status, [found] = lint(START + steps)
    assert status == 1
    assert problem in found


@pytest.mark.parametrize(
    "steps",
    [
        CHECK + "@code @more @score @slow @expanded @no-sandbox\nScenario: t\n" + CHECK,
        yaml(RECORD, "outcome: null\nownKey: null"),
        yaml('And the agent of "task-2" will:', "- done: bogus") + CHECK,
        'And the shell runs "home=1; echo ${home} ${PWD} ${STAGE}"\n' + CHECK,
        'And I try to start "TASK-1"\nThen it succeeds',
        yaml('And the agent of "TASK-1" tries:', "- done") + "Then it succeeds",
    ],
)
def test_an_authors_own_words_are_free(lint, steps):
    assert lint(START + steps) == (0, [])


@pytest.mark.parametrize(
    ("steps", "warning"),
    [
        ("Then it succeeds", "cannot fail"),
        ('And I start "TASK-1"\nThen it succeeds', "cannot fail"),
        (yaml('And the agent of "TASK-1" does:', "- done") + "Then it succeeds", "cannot fail"),
        ('And the shell runs "echo ${HOEM}"\n' + CHECK, "did you mean ${HOME}?"),
        ('Then the output mentions "a\xa0b"', "no-break space (U+00A0)"),
        (CHECK + "@sandboxed\nScenario: t\n" + CHECK, "does not do what @sandbox does"),
    ],
)
def test_what_may_be_meant_is_a_warning(lint, steps, warning):
    status, [found] = lint(START + steps)
    assert status == 0
    assert ": warning: " in found
    assert warning in found


def test_a_warning_is_shown_by_a_run_and_never_stops_it(author):
    author.write("my.feature", START + "Then it succeeds")
    result = author.crewspec("run", ".", "--crew", "true", "-W", "error")
    assert result.returncode == 0, result.stdout
    assert "my.feature:5: LintWarning: this check cannot fail" in result.stdout


def test_an_authors_step_can_have_choices(author, lint):
    step = '@then(\'it is "{sky}"\', choices={"sky": ("wet", "dry")})\ndef _(sky): ...'
    author.write("steps/sky.py", f"from crewspec.steps import then\n{step}")
    assert lint(START + 'Then it is "dry"') == (0, [])
    assert 'did you mean "wet"?' in lint(START + 'Then it is "wett"')[1][0]


def test_bullets_that_only_act_check_nothing(lint):
    assert "has no Then" in lint("Feature: f\nScenario: s\n* the orchestrator ticks")[1][0]


def test_a_pasted_file_reads_as_a_typed_one(author):
    def read(text):
        source = read_feature(author.write("my.feature", text), vocabulary_for(author.path))
        [scenario] = source.scenarios
        return scenario.name, scenario.tags, [(s.name, s.docstring) for s in scenario.steps]

    typed = 'Feature: f\n  @a @b\n  Scenario: s t\n    Given a file "a b" with "c"\n'
    typed += yaml(RECORD, "events:\n  - {event: claimed, detail: null}")
    assert read(typed.replace(" ", "\xa0")) == read(typed)
    meant = 'Feature: f\nScenario: s\nGiven a file "a\xa0b" with:\n"""\nc:\xa0d\n"""'
    assert read(meant)[2] == [('a file "a\xa0b" with:', "c:\xa0d")]


@pytest.mark.parametrize(
    ("word", "known", "is_slip"),
    [
        ("sandbix", "sandbox", True),
        ("sandboxx", "sandbox", True),
        ("croe", "core", True),
        ("task_id", "taskId", True),
        ("care", "core", False),
        ("id", "pid", False),
        ("fixture:TASK-2", "fixture:TASK-1", False),
        ("core", "core", False),
    ],
)
def test_a_slip_is_one_keystroke_that_makes_no_other_word(word, known, is_slip):
    assert slip_for(word, [known]) == (known if is_slip else None)
