import re

import pytest
from crewspec.crew.catalog import IDS
from crewspec.mutation.saboteurs import PACKAGED, BadSaboteurs, load

LEAST = "mine:\n  breaks: x\n  caught-by: [A-1]\n  spares: [A-2]\n"


def test_every_catalog_id_is_meant_to_catch_a_saboteur():
    saboteurs = load([PACKAGED]).values()
    assert {id for saboteur in saboteurs for id in saboteur.caught_by} == set(IDS)
    assert {id for saboteur in saboteurs for id in saboteur.spares} <= set(IDS)


def test_words_come_from_operations_in_a_file_as_windows_saves_it(tmp_path):
    text = LEAST + "  during: [done]\n  drop: [outcome, allow-dirty]\n  add: {message: hi}\n"
    (tmp_path / "mine.yml").write_text(text, "utf-8-sig", newline="\r\n")
    assert load([tmp_path])["mine"].commands() == [
        {
            "words": ["done"],
            "drop": {"--outcome": 2, "--allow-dirty": 1},
            "add": ["--message", "hi"],
        }
    ]


def test_a_name_is_taken_across_files(tmp_path):
    for name in ("a.yaml", "b.yaml"):
        (tmp_path / name).write_text(LEAST)
    with pytest.raises(BadSaboteurs, match=r"b\.yaml: the name mine is taken"):
        load([tmp_path])


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "expected `name:` lines"),
        ("a: [", "bad YAML"),
        (LEAST + LEAST, '"mine" is given twice'),
        (LEAST.replace("mine", "My One"), "lower case"),
        (LEAST.replace("A-2", ""), "spares"),
        (LEAST.replace("A-2", "A-1"), "A-1 is in both"),
        (LEAST + "  colour: red", "unknown field `colour`"),
        (LEAST + "  during: [dance]", "no command 'dance'"),
        (LEAST + "  during: [done]\n  drop: [force]", "done has no option 'force'"),
        (LEAST + "  drop: [force]", "need `during`"),
        (LEAST + "  output: {'(': x}", "bad regular expression"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, problem):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(BadSaboteurs, match=rf"(?s)mine\.yaml.*{re.escape(problem)}"):
        load([tmp_path])
