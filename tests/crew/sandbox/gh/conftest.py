import http.client
import json
import socket
import threading
from types import SimpleNamespace

import pytest

from groundcrew.sandbox.gh import github as client
from groundcrew.sandbox.gh.gate import Gate
from groundcrew.sandbox.gh.site import TaskRepo
from groundcrew.sandbox.supervisor.settings import GhLogin

from . import stand_in


@pytest.fixture(scope="module")
def served():
    github = stand_in.GitHub("github.com")
    with stand_in.serving(github) as port:
        yield github, port


@pytest.fixture
def gate(served, monkeypatch):
    """A gate for a fork and its parent, whose every connection ends at the stand-in."""
    github, port = served
    github.seen.clear()
    github.changes.clear()

    def connect(host):
        connection = http.client.HTTPConnection(host)
        connection.sock = socket.create_connection(("127.0.0.1", port))
        return connection

    monkeypatch.setattr(client, "_connect", connect)
    monkeypatch.setattr(client.GitHub, "_ask_gh", lambda _: stand_in.TOKEN)
    repos = [
        TaskRepo("github.com", "Acme/Alpha", {stand_in.BRANCH, "scratch"}),
        TaskRepo("github.com", "me/alpha", {stand_in.BRANCH, "topic"}),
        TaskRepo("other.test", "me/diary"),
    ]
    it = SimpleNamespace(github=github, repos=repos, refusals=[], is_allowed=True)
    real = Gate(
        GhLogin(["github.com", "unused.test"], {}),
        lambda: it.repos,
        lambda _: it.is_allowed,
        lambda what, why: it.refusals.append(f"{what}: {why}"),
    )

    def ask(method, target, body=None, host="api.github.com", **headers):
        connection = http.client.HTTPConnection(host)
        connection.sock, theirs = socket.socketpair()
        with connection.sock, theirs:
            serving = threading.Thread(target=real.serve, args=(theirs,))
            serving.start()
            sent = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, target, sent, headers)
            answer = connection.getresponse()
            answer.text = answer.read().decode("latin-1")
            serving.join()
        return answer

    def query(text, operation=None, **variables):
        body = {"query": text, "variables": variables, "operationName": operation}
        return json.loads(ask("POST", "/graphql", body).text)

    it.ask, it.query = ask, query
    return it
