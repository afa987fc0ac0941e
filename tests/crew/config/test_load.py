import json
from pathlib import Path

import jsonschema
import pytest

from groundcrew.config import load, locate, schema, secrets
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.places import secrets_file

BASE = '"workspace": {"baseDirectory": "dev"}'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_paths_start_at_the_file_and_expand_the_home(tmp_path):
    text = '{"workspace": {"baseDirectory": "../dev", "worktreeDirectory": "~/trees"}}'
    config = load.load(write(tmp_path / "etc/crew.config.jsonc", text))
    assert config.base_directory == tmp_path / "dev"
    assert config.worktree_directory == tmp_path / "home/trees"
    assert [source.kind for source in config.sources] == ["todo-txt"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("[]", "the file must be an object"),
        ("{}", "workspace is missing"),
        (f'{{\n{BASE}\n"git": {{}}}}', ":3:1: not valid JSON"),
        (f"{{{BASE}", "never closed"),
        ('{"workspace": {"baseDirectry": "x"}}', "baseDirectry. Did you mean baseDirectory"),
        ('{"Workspace": {}}', "Did you mean workspace"),
        (f'{{{BASE}, "orchestrator": {{"maximumInProgress": "4"}}}}', 'whole number, not "4"'),
        (f'{{{BASE}, "orchestrator": {{"maximumInProgress": -1}}}}', "at least 0"),
        (f'{{{BASE}, "presenter": "screen"}}', 'presenter must be "tmux"'),
        (f'{{{BASE}, "agents": {{"profiles": {{"x": {{"cmd": ""}}}}}}}}', "agents.profiles.x.cmd"),
        (f'{{{BASE}, "agents": {{"profiles": {{"x": {{}}}}}}}}', 'needs a "command"'),
        (f'{{{BASE}, "agents": {{"default": "x"}}}}', "no profile has that name"),
        (f'{{{BASE}, "sources": [{{"kind": "a"}}, {{"kind": "A"}}]}}', "second source"),
        (f'{{{BASE}, "sources": [{{"kind": "a", "name": "../b"}}]}}', "Use letters"),
        (f'{{{BASE}, "git": {{"remote": "--upload-pack=x"}}}}', "git.remote"),
        ('{"workspace": {"baseDirectory": "a/b", "worktreeDirectory": "a"}}', "hold your clones"),
        (f"{{{BASE}}}".encode("utf-16"), "not UTF-8"),
        (" " * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_broken_config_names_the_file_and_the_cause(tmp_path, text, said):
    file = write(tmp_path / "c.jsonc", text)
    with pytest.raises(CrewError) as refusal:
        load.load(file)
    assert str(file) in str(refusal.value)
    assert said in str(refusal.value)


def test_a_local_config_counts_once_accepted_and_never_in_a_workspace(tmp_path):
    everywhere = write(locate.global_file(), "{}")
    here = write(locate.local_file(), "{}")
    assert locate.find() == everywhere
    locate.accept(here)
    assert locate.find() == here
    write(tmp_path / locate.MARKER_PATH, "{}")
    assert locate.find() == everywhere


def test_secrets_are_read_as_saved_and_the_environment_wins(monkeypatch):
    write(secrets_file(), "\ufeffONE = a$b${c}\r\n\r\nexport TWO='é'\r\nTHREE=file\r\nOTHER=x")
    monkeypatch.setenv("THREE", "environment")
    found = secrets.lookup(["ONE", "TWO", "THREE", "FOUR"])
    assert found == {"ONE": "a$b${c}", "TWO": "é", "THREE": "environment"}


def test_the_schema_accepts_and_refuses_what_crew_does():
    validator = jsonschema.Draft202012Validator(json.loads(schema.render()))
    assert validator.is_valid({"$schema": "x", "workspace": {"baseDirectory": "dev"}})
    assert not validator.is_valid({"workspace": {"baseDirectory": "dev", "projectDir": "dev"}})


def test_the_schema_in_the_docs_is_current():
    published = Path(__file__).parents[3] / "docs/crew.config.schema.json"
    assert published.read_text() == schema.render(), "run `make docs`"


def test_a_path_that_no_record_could_hold_is_refused_by_name(tmp_path):
    file = write(tmp_path / "caf\udce9/c.jsonc", '{"workspace": {"baseDirectory": "dev"}}')
    with pytest.raises(CrewError, match=r"caf./c.jsonc is not UTF-8"):
        load.load(file)
