import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError

TASKS = ["jira:T-1", "jira:T-10", "todo:fix_login", "todo:T-10"]


def test_the_slug_of_the_contract():
    assert names.slug_of("fixture:TASK_1.x") == "fixture-task-1-x"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text())
def test_any_slug_is_safe_as_a_file_branch_and_session_name(task_id):
    assert re.fullmatch(r"([a-z0-9]+(-[a-z0-9]+)*)?", names.slug_of(task_id))


def test_tasks_whose_slugs_clash_have_different_file_stems():
    assert names.file_stem("a:T-1") != names.file_stem("a:t_1")


@pytest.mark.parametrize(
    ("reference", "meant"),
    [
        ("jira:T-1", "jira:T-1"),
        ("t-1", "jira:T-1"),
        ("JIRA:t-10", "jira:T-10"),
        ("todo-fix-login", "todo:fix_login"),
        ("todo:fix-login", None),
        ("T-", None),
    ],
)
def test_a_reference_names_one_task_or_none(reference, meant):
    assert names.match_task(reference, TASKS) == meant


def test_an_ambiguous_reference_lists_the_full_ids():
    with pytest.raises(CrewError, match="jira:T-10 or todo:T-10"):
        names.match_task("T-10", TASKS)


def test_a_near_miss_is_suggested_by_its_full_id():
    assert names.suggest_tasks("fix_logn", TASKS) == " Did you mean todo:fix_login?"
