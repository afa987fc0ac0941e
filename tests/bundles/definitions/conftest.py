"""Holds every request that the bundles send, and the stand-ins' answers, to the vendors' own
definitions. `make test-definitions` fetches those and runs this."""

import json
import os
from pathlib import Path

import graphql
import pytest
from crewspec.fakes.trackers.base import PRIVATE_MEMBER, STRANGER

from groundcrew.bundles.kit import relief

from .openapi import Description


@pytest.fixture(scope="session")
def definitions():
    folder = os.environ.get("VENDOR_DEFINITIONS")
    if not folder:
        pytest.skip("needs the vendors' definitions: make test-definitions")
    return Path(folder).resolve()


@pytest.fixture
def exchanges(definitions, site, bundle):
    """A backlog's whole life, arranged so that every kind of request is made, on several pages."""
    site.page_limit = 2
    for _ in range(3):
        site.add(priority="high", description="Repos: alpha", comments=["a", "b", "c"])
    site.add(blockers=[1, 2, 3])
    site.add(
        blockers=[1], extra={"issue_dependencies_summary": None} if site.kind == "github" else {}
    )
    bundle.claim(1)
    site.post(site.issues[1], site.issues[1].comments[-1].body, "me")  # a repeat, to be withdrawn
    for author in (PRIVATE_MEMBER, STRANGER):
        site.post(site.issues[1], "**crew: progress**\n\n`crew run r_0 note 0`", author)
    bundle.claim(2)
    relief.relieve(bundle.source(), "", dry_run=True)
    bundle.complete(2, "stopped", neverStarted=True)
    bundle.progress(1, "half way")
    artifact = {"kind": "pr", "locator": "https://forge.example/1", "title": "Fix", "repo": "alpha"}
    bundle.complete(1, message="Done.\nReally.", artifacts=[artifact])
    bundle.finish(1)
    site.issues[2].state = "Done"
    assert bundle.tasks()[1]["terminal"]
    return site.exchanges


@pytest.fixture(scope="session")
def description(definitions):
    return Description(
        json.loads((definitions / "github/generated/api.github.com.json").read_bytes())
    )


@pytest.fixture(scope="session")
def schema(definitions):
    """GitHub's, for GraphQL."""
    text = (definitions / "github-graphql/schema.graphql").read_text()
    return graphql.build_schema(text, assume_valid=True)
