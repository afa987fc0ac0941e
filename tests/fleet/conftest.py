"""`scripts/test-fleet` runs this folder, with KUBERNETES_BIN naming Kubernetes' programs."""

import os

import pytest

from .cluster import Cluster

collect_ignore_glob = [] if os.environ.get("KUBERNETES_BIN") else ["*"]


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """With the fleet applied."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        started.deploy()
        yield started
