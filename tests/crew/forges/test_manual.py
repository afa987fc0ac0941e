"""docs/forges.md is enough to write a forge from."""

import json
import re
from pathlib import Path

import msgspec
import pytest

from groundcrew.bundling.answers import BundleError, read_answer
from groundcrew.config import load
from groundcrew.forges import protocol
from groundcrew.forges.forge import configured
from groundcrew.foundation import places
from groundcrew.foundation.process import Finished

PAGE = (Path(__file__).parents[3] / "docs/forges.md").read_text("utf-8")
ANSWERS = re.findall(r'```json\n(\{"ok".*?)```', PAGE, re.DOTALL)


def test_its_bundle_opens_a_pull_request_once_and_lists_it(tmp_path):
    folder = places.user_forges() / "desk"
    folder.mkdir(parents=True)
    for name, text in re.findall(r"Save this as `(\S+)`.*?```\w+\n(.*?)```", PAGE, re.DOTALL):
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    settings = {"workspace": {"baseDirectory": "dev"}, "forges": [{"kind": "desk"}]}
    (tmp_path / "config").write_text(json.dumps(settings))
    forge = configured(load.load(tmp_path / "config"))["desk"]

    [remote] = forge.serves(["https://desk.example/acme/api", "https://other.example/acme/api"])
    proposal = protocol.Proposal(remote=remote, branch="b", commit="a" * 40, base="main", title="T")
    assert [forge.open(proposal).number for _ in range(2)] == [1, 1]
    [pull] = forge.poll([protocol.Reference(remote, 1)]).found.values()
    assert (pull.state, pull.head, pull.base) == ("open", "a" * 40, "main")


def test_its_answers_mean_what_it_says():
    limited, listed = (Finished(0, answer.encode(), b"") for answer in ANSWERS)
    with pytest.raises(BundleError) as limit:
        read_answer(limited, protocol.Listed)
    assert limit.value.retry_at == "2027-01-31T05:30:00Z"
    entries = map(protocol.read_entry, read_answer(listed, protocol.Listed).pull_requests)
    (_, pull), (_, error) = entries
    assert (pull.checks[0].state, pull.reviews[0].comments[0].can_write) == ("failed", True)
    assert error == "the token may not read acme/web"


def test_it_names_every_key():
    shapes = (it for it in vars(protocol).values() if isinstance(it, type))
    messages = [shape for shape in shapes if issubclass(shape, protocol.Message)]
    keys = {field.encode_name for it in messages for field in msgspec.structs.fields(it)}
    assert "canWrite" in keys
    assert [key for key in keys if f"`{key}`" not in PAGE and f'"{key}"' not in PAGE] == []
