import pytest
from crewspec.steps._sentence import Sentence


def sentence(pattern):
    return Sentence(pattern, "Then", example="")


@pytest.mark.parametrize(
    ("pattern", "text", "arguments"),
    [
        ('say "{it}"', r'say "a \"b\"\n\e \d"', {"it": 'a "b"\n\x1b \\d'}),
        ('say "{it}"', 'say "a" and "b"', None),
        ("{n:d} task[s]", "1 task", {"n": 1}),
        ("{all:list}", '"a, b", "c" and "d"', {"all": ["a, b", "c", "d"]}),
        ("is {how:up|down}", "is down", {"how": "down"}),
        ("is {how:up|down}", "is upside", None),
        ('stop{hard? now}[ "{it}"]', "stop", {"hard": False, "it": None}),
        ('stop{hard? now}[ "{it}"]', 'stop now ""', {"hard": True, "it": ""}),
        ("a.b (c) {value:rest}", "a.b (c) [1, 2]", {"value": "[1, 2]"}),
        ("a.b", "axb", None),
    ],
)
def test_arguments(pattern, text, arguments):
    assert sentence(pattern).parse_arguments(text) == arguments
    assert sentence(pattern).is_matching(text) is (arguments is not None)


def test_only_a_pattern_of_fixed_words_is_its_own_example():
    assert [sentence(each).example for each in ("it rains", 'it is "{sky}"')] == ["it rains", None]


def test_it_is_shown_without_its_types():
    pattern = 'I {trying?try to }{verb:stop|start} "{task}"[ {count:d} times]'
    assert sentence(pattern).shown == 'I [try to ](stop|start) "<task>"[ <count> times]'
