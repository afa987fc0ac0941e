"""The calls to a forge, made to a user's bundle that answers what the test tells it to."""

import json

import pytest

from groundcrew.config import load
from groundcrew.forges.forge import configured
from groundcrew.forges.protocol import Reference
from groundcrew.foundation.errors import CrewError

REMOTE = "git@forge.example:acme/api.git"
OPEN = {"remote": REMOTE, "url": "u", "state": "open", "head": "a" * 40, "base": "main"}


@pytest.fixture
def answering(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("WORK_TOKEN", "s3cret")
    monkeypatch.setenv("TOKEN", "another")
    bundle = tmp_path / "groundcrew/forges/mine"
    bundle.mkdir(parents=True)
    commands = dict.fromkeys(["serves", "open", "list"], "run")
    manifest = {"protocolVersion": 1, "commands": commands, "secrets": ["TOKEN"]}
    (bundle / "forge.json").write_text(json.dumps(manifest))
    (bundle / "run").write_text('#!/bin/sh\nsed "s/THE-TOKEN/$TOKEN/" answer\n')
    (bundle / "run").chmod(0o755)
    entry = {"kind": "mine", "secrets": {"TOKEN": "WORK_TOKEN"}}
    file = tmp_path / "crew.config.jsonc"
    file.write_text(json.dumps({"workspace": {"baseDirectory": "dev"}, "forges": [entry]}))

    def forge(**answer):
        (bundle / "answer").write_text(json.dumps(answer))
        return configured(load.load(file))["mine"]

    return forge


def test_each_pull_request_is_found_or_unknown_by_itself(answering):
    entries = [
        OPEN | {"number": 1},
        {"remote": REMOTE, "number": 2, "error": "THE-TOKEN may not read it"},
        OPEN | {"number": 3, "head": "--upload-pack=x"},
        OPEN | {"number": 9},
        "nonsense",
    ]
    wanted = [Reference(REMOTE, number) for number in (1, 2, 3, 4)]
    poll = answering(ok=True, data={"account": "me", "pullRequests": entries}).poll(wanted)
    assert (poll.account, poll.error, list(poll.found)) == ("me", None, wanted[:1])
    assert poll.found[wanted[0]].conflict == "unknown"
    refused, malformed, missing = poll.unknown.values()
    assert refused == "<TOKEN> may not read it"
    assert "$.head" in malformed
    assert "leaves this pull request out" in missing


@pytest.mark.parametrize(("said", "read"), [("2030-01-01T00:00:00Z",) * 2, ("soon", None)])
def test_a_rate_limit_says_when_to_come_back(answering, said, read):
    forge = answering(ok=False, error={"message": "slow down", "retryAt": said})
    poll = forge.poll([Reference(REMOTE, 1)])
    assert (poll.error, poll.retry_at, poll.found) == ("slow down", read, {})
    assert poll.unknown == {Reference(REMOTE, 1): "slow down"}


def test_a_forge_serves_only_remotes_that_it_was_asked_about(answering):
    forge = answering(ok=True, data={"remotes": ["elsewhere", REMOTE]})
    assert forge.serves(["/a/folder", REMOTE]) == [REMOTE]
    assert (forge.confined, forge.environment["TOKEN"]) == (True, "s3cret")


def test_a_token_pasted_into_the_config_is_refused_and_not_repeated(tmp_path):
    entry = {"kind": "github", "secrets": {"GITHUB_TOKEN": "ghp_pasted"}}
    file = tmp_path / "crew.config.jsonc"
    file.write_text(json.dumps({"workspace": {"baseDirectory": "dev"}, "forges": [entry]}))
    with pytest.raises(CrewError, match=r"Put the secret itself in secrets\.env") as refusal:
        load.load(file)
    assert "ghp_pasted" not in str(refusal.value)
