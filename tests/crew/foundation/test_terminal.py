from hypothesis import given, settings
from hypothesis import strategies as st

from groundcrew.foundation.terminal import Page, columns

seeded = settings(derandomize=True, deadline=None)


@seeded
@given(st.text(max_size=300), st.integers(40, 120))
def test_a_row_fits_and_cannot_drive_the_terminal(title, width):
    page = Page(width, colour=False)
    page.row(("source:T-1", 12, "bold"), rest=title)
    [line] = page.lines
    assert line.startswith("  source:T-1")
    assert columns(line) <= width
    assert not any(character < " " or "\x7f" <= character <= "\x9f" for character in line)


@seeded
@given(st.lists(st.text("ab/é語", min_size=1, max_size=60), min_size=1, max_size=30))
def test_wrapping_keeps_every_word_whole(words):
    page = Page(40, colour=False)
    page.paragraph(" ".join(words), lead="    ")
    assert " ".join(page.lines).split() == words
    assert all(columns(line) <= 40 or len(line.split()) == 1 for line in page.lines)


def test_wide_and_combining_characters_keep_columns_aligned():
    assert [columns(text) for text in ("abcd", "日本", "cafe\u0301")] == [4, 4, 4]
