"""cucumber.ndjson, held to Cucumber's own schema, library and HTML formatter."""

import copy
import json
import re
import subprocess
from pathlib import Path

import pytest
from crewspec.gherkin import features
from crewspec.report.pickles import Pickles
from cucumber_messages import Envelope, message_converter
from jsonschema import Draft202012Validator
from playwright.sync_api import expect

TO_HTML = """
import { createInterface } from "node:readline";
import { CucumberHtmlStream } from "@cucumber/html-formatter";
import { parseEnvelope } from "@cucumber/messages";

const html = new CucumberHtmlStream();
html.pipe(process.stdout);
for await (const line of createInterface({ input: process.stdin })) html.write(parseEnvelope(line));
html.end();
"""


@pytest.fixture
def cucumber():
    folder = Path(__file__).parents[3] / "build" / "cucumber"
    if not (folder / "installed").exists():
        pytest.skip("run `make build/cucumber/installed` first, as `make test` does")
    return folder


@pytest.fixture
def stream(mixed_reports):
    return (mixed_reports / "cucumber.ndjson").read_text()


def test_every_message_fits_the_schema_and_is_as_the_library_writes_it(stream, cucumber):
    schema = cucumber / "node_modules/@cucumber/messages/messages.schema.json"
    validator = Draft202012Validator(json.loads(schema.read_text()))
    envelopes = list(map(json.loads, stream.splitlines()))
    for envelope in envelopes:
        validator.validate(envelope)
        assert (
            message_converter.to_dict(message_converter.from_dict(envelope, Envelope)) == envelope
        )
    assert not validator.is_valid({"testCase": {"id": "1"}})
    assert sum("testCaseFinished" in envelope for envelope in envelopes) == 7
    assert envelopes[-1]["testRunFinished"]["success"] is False


def test_the_official_formatter_shows_the_run(stream, cucumber, visit, tmp_path):
    node = ["node", "--input-type=module", "--eval", TO_HTML]
    html = subprocess.check_output(node, cwd=cucumber, input=stream.encode())
    (tmp_path / "official.html").write_bytes(html)
    body = visit(tmp_path / "official.html").locator("body")
    for words in ("(3 / 7) passed", "no record of TASK-1", "the trap sprang", '"~/two" exists'):
        expect(body).to_contain_text(words)
    expect(body).to_contain_text(re.compile(r"skipped\s*2\s*failed\s*2", re.IGNORECASE))


def test_ids_made_in_a_worker_and_in_the_main_process_never_meet():
    text = "Feature: f\nScenario: s\nThen it holds"
    of_a_worker = features.parse(text, copy.copy(features.IDS))
    pickles = Pickles({"a.feature": text, "b.feature": text}, {text: of_a_worker})
    found = re.findall(r"'id': '(\w+)'", str(vars(pickles)))
    assert len(found) == len(set(found)) == 8
