import re

import pytest
from crewspec.gherkin.features import FeatureSource
from crewspec.quoting import QUOTED, unquote
from crewspec.updating.step_text import lines_in, rewritten
from crewspec.world.expectations import CannotUpdate, doc_string_text
from hypothesis import given, settings
from hypothesis import strategies as st

PARTS = ["a", "n", " ", "\t", "\n", "\\", '"', '"""', "```", "#", "@", "|", "é", "\u2028", "\u00a0"]
STEPS = {
    "quoted": 'Then the file "a\\"b" is "old"\n',
    "quotes": 'Then the output is:\n    """\n    old\n    """\n',
    "ticks": "Then the output is:\n\n\t```text\n\told\n\t```",
}


@pytest.mark.parametrize("form", STEPS)
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(text=st.lists(st.sampled_from(PARTS), max_size=8).map("".join))
def test_gherkin_reads_back_what_was_written(tmp_path_factory, form, text):
    lines = lines_in(f"Feature: f\nScenario: s\n{STEPS[form]}")
    new = text if form == "quoted" else doc_string_text(text)
    start, end, written = rewritten(lines, 3, "old", new, in_doc_string=form != "quoted")
    path = tmp_path_factory.getbasetemp() / "read-back.feature"
    path.write_text("".join([*lines[:start], written, *lines[end:]]), "utf-8")
    source = FeatureSource(path)
    if form == "quoted":
        assert unquote(re.findall(QUOTED, source.scenarios[0].steps[0].name)[1]) == text
    else:
        assert source.doc_strings[3] == text


@pytest.mark.parametrize("form", STEPS)
def test_a_step_that_has_been_edited_since_is_left_alone(form):
    with pytest.raises(CannotUpdate, match="has changed"):
        rewritten(lines_in(STEPS[form]), 1, "older", "new", in_doc_string=form != "quoted")


def test_a_pasted_step_is_rewritten_as_it_was_read():
    line = 'Then\u00a0the output is "a\u00a0b"\n'
    *_, written = rewritten([line], 1, "a b", "new", in_doc_string=False)
    assert written == 'Then\u00a0the output is "new"\n'
