import pytest
from crewspec.strict_yaml import BadYaml
from crewspec.world.http.client import on_loopback
from crewspec.world.http.parameters import TYPES
from crewspec.world.http.script import read_answer
from crewspec.world.polling import Mismatch


@pytest.mark.parametrize(
    "url", ["http://example.invalid:80", "https://127.0.0.1:1", "http://127.0.0.1:${port}"]
)
def test_only_plain_http_on_loopback_is_an_address(url):
    with pytest.raises(Mismatch, match="on this machine"):
        on_loopback(url)


def test_an_answer_that_is_late_fails_the_request(world):
    server = world.serve("api")
    world.expect.seconds = 0.05
    server.script.add("GET /", read_answer("delay: 600"))
    with pytest.raises(Mismatch, match=r"within 0\.05 s"):
        world.http.send("GET http://${api}/", [], None)


@pytest.mark.parametrize(
    "text", ["stauts: 200", "status: 99", "status: ok", "- 200", 'headers: {A: "b\\nC: d"}']
)
def test_a_bad_answer_is_refused(text):
    with pytest.raises(BadYaml):
        read_answer(text)


@pytest.mark.parametrize(
    ("asked", "is_fine"),
    [
        ("PURGE /a", True),
        ("[..] [..]", True),
        ("DELET /a", False),
        ("get /a", False),
        ("/a", False),
    ],
)
def test_lint_knows_a_request_that_could_never_come(asked, is_fine):
    assert (TYPES["asked"].mistake(asked) is None) is is_fine
