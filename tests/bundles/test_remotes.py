import pytest

from groundcrew.bundles.kit.forge import Review, mark_superseded
from groundcrew.bundles.kit.remotes import Site


@pytest.mark.parametrize(
    "remote",
    [
        "https://forge.example/acme/api.js",
        "https://Forge.Example:443/acme/api.js.git/",
        "http://me@forge.example/acme/api.js.git",
        "git@forge.example:acme/api.js.git",
        "forge.example:/acme/api.js",
        "ssh://git@forge.example:2222/acme/api.js.git",
        "git://forge.example/acme/api.js.git",
        "git@work:acme/api.js.git",
    ],
)
def test_every_spelling_of_a_remote_names_its_repo(remote):
    assert Site("https://forge.example", "home, Work").repo_of(remote) == "acme/api.js"


@pytest.mark.parametrize(
    "remote",
    [
        "https://forge.example.org/acme/api",
        "https://forge.example@other.example/acme/api",
        "https://forge.example:8443/acme/api",
        "https://forge.example:port/acme/api",
        "https://forge.example/acme/api/pulls",
        "https://forge.example/../api",
        "https://forge.example/acme/...git",
        "https://forge.example/acme/a%3Fb",
        "file://forge.example/acme/api",
        "/srv/forge.example:acme/api",
        "",
    ],
)
def test_any_other_remote_is_not_served(remote):
    assert Site("https://forge.example").repo_of(remote) is None


def test_a_forge_under_a_path_has_it_only_in_web_addresses():
    site = Site("http://127.0.0.1:3000/git")
    assert site.repo_of("http://127.0.0.1:3000/git/acme/api.git") == "acme/api"
    assert site.repo_of("git@127.0.0.1:acme/api.git") == "acme/api"
    assert site.repo_of("http://127.0.0.1:3000/acme/api.git") is None


def test_only_a_later_verdict_of_the_same_person_supersedes_a_review():
    given = [
        ("ann", "changes-requested"),
        ("bob", "changes-requested"),
        ("ann", "commented"),
        ("bob", "approved"),
        (None, "changes-requested"),
        (None, "approved"),
    ]
    reviews = [Review(id="", at="", author=who, verdict=verdict) for who, verdict in given]
    mark_superseded(reviews)
    assert [index for index, review in enumerate(reviews) if review.superseded] == [1]
