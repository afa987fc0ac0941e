import pytest

from groundcrew.status import standing_words
from groundcrew.workspace.standing.model import Standing


def standing(state, **facts):
    usual = {"against": "origin/main", "place": "remote", "tip": "a", "delivered": "a"}
    return Standing(repo="api", state=state, **usual | facts)


@pytest.mark.parametrize(
    ("standings", "word"),
    [
        ([], ""),
        ([standing("merged")], "merged"),
        ([standing("merged"), standing("merged", place="local")], "merged locally"),
        ([standing("merged"), standing("open", behind=2, pushed="no")], "behind, not pushed"),
        ([standing("merged"), standing("conflict")], "conflict"),
        ([standing("open", pushed="delivered")], "pushed"),
        ([standing("open", pushed="other")], ""),
    ],
)
def test_a_row_says_only_what_holds_for_the_whole_task(standings, word):
    assert standing_words.word(standings) == word


def test_a_push_of_another_commit_is_named():
    moved = standing("open", tip="b" * 40, pushed="tip", pushed_commit="b" * 40)
    assert standing_words.lines([moved]) == [
        "api: up to date with origin/main; its branch has moved since delivery; "
        "pushed at bbbbbbb, which is not the delivered commit; remote as of an unknown time"
    ]
