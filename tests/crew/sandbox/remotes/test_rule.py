import io

import pytest

from groundcrew.sandbox.remotes import packets, push, urls
from groundcrew.sandbox.remotes.rule import Rule, Update, objection_to_option

NONE, OLD, NEW = "0" * 40, "1" * 40, "2" * 40
RULE = Rule(
    "refs/heads/me/crew/task",
    prefixes=["me/crew"],
    defaults=["refs/heads/trunk"],
    existing=["refs/heads/theirs", "refs/heads/mine", "refs/heads/café", "refs/heads/me/crew/task"],
    created={"refs/heads/mine": OLD, "refs/heads/trunk": OLD},
)


@pytest.mark.parametrize(
    ("old", "new", "ref", "objection"),
    [
        (OLD, NEW, "heads/me/crew/task", None),
        (NONE, NEW, "heads/fresh", None),
        (NONE, NEW, "heads/me/crewel", None),
        (OLD, NEW, "heads/mine", None),
        (OLD, NONE, "heads/mine", None),
        (NEW, OLD, "heads/mine", "has moved it"),
        (NEW, NONE, "heads/mine", "delete only"),
        (NONE, NONE, "heads/mine", "delete only"),
        (OLD, NONE, "heads/me/crew/task", "delete only"),
        (NONE, NONE, "heads/hidden", "delete only"),
        (OLD, NEW, "heads/theirs", "did not create"),
        (OLD, NEW, "heads/hidden", "did not create"),
        (NONE, NEW, "heads/theirs", "did not create"),
        (NONE, NEW, "heads/Theirs", "did not create"),
        (NONE, NEW, "heads/cafe\u0301", "did not create"),
        (OLD, NEW, "heads/trunk", "default"),
        (NONE, NEW, "heads/TRUNK", "default"),
        (NONE, NEW, "heads/me/crew/task-2", "kept for"),
        (NONE, NEW, "heads/me/crew", "kept for"),
        (NONE, NEW, "heads/me", "kept for"),
        (NONE, NEW, "heads/HEAD", "pass for"),
        (NONE, NEW, "heads/refs/tags/v1", "pass for"),
        (NONE, NEW, "heads/../tags/v1", "pass for"),
        (NONE, NEW, "tags/v1", "only branches"),
        (NONE, NEW, "for/trunk", "only branches"),
    ],
)
def test_what_a_push_may_do(old, new, ref, objection):
    said = RULE.objection(Update(old, new, f"refs/{ref}"))
    assert objection in said if objection else said is None


def test_only_harmless_options_and_the_users_own_are_passed_on():
    users = ["topic=a", "merge_request.auto_merge"]
    passed = ["merge_request.create", "mr.title=a=b", "ci.skip", "topic=a"]
    refused = ["merge_request.auto_merge", "mr.merge_when_pipeline_succeeds", "repo.private=false"]
    refused += ["ci.variable=DEPLOY=1", "merge_request.target_project=o/r", "submit", "topic=b"]
    assert [it for it in passed + refused if not objection_to_option(it, users)] == passed


@pytest.mark.parametrize(
    "lines",
    [
        ["push-cert\0 report-status"],
        [f"{OLD} {NEW} refs/heads/a", f"{OLD} {NEW} refs/heads/b\0push-options"],
        [f"{OLD} {NEW} refs/heads/a b"],
        [f"{OLD} {NEW} refs/heads/a"] * (push.MAX_LINES + 1),
    ],
    ids=["signed", "late capabilities", "a space", "too many"],
)
def test_a_request_that_is_not_plain_is_refused(lines):
    with pytest.raises(packets.ProtocolError):
        push.read_request(io.BytesIO(packets.section(map(str.encode, lines))))


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://me:p@ss@Forge.example:443/o/r.git/", "https://forge.example/o/r"),
        ("git@forge.example:o/r.git", "ssh://forge.example/o/r"),
        ("ssh://git@[::1]:2222/~me/r%20s", "ssh://[::1]:2222/~me/r s"),
        ("file:///srv/r.git", "/srv/r.git"),
        ("ssh://-oProxyCommand=x/r", None),
        ("git://forge.example/r", None),
        ("codecommit::region://r", None),
    ],
)
def test_a_url_is_known_by_its_repository(url, name):
    place = urls.parse(url)
    assert (place and place.name) == name


@pytest.mark.parametrize(
    ("url", "superproject", "whole"),
    [
        ("../lib.git", "https://forge.example/o/r.git/", "https://forge.example/o/lib.git"),
        ("../../p/lib", "git@forge.example:o/r", "git@forge.example:p/lib"),
        ("./lib", "forge:r", "forge:r/lib"),
    ],
)
def test_a_submodules_url_may_be_relative(url, superproject, whole):
    assert urls.of_submodule(url, superproject) == whole
