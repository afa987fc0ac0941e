"""`scripts/test-forge` runs this folder, with FORGE naming the forge and GITEA its program."""

import os

import pytest
from crewspec.fakes.forges.github import GitHubForge

from .gitea_server import GiteaServer
from .gitea_site import GiteaSite
from .github_site import GitHubSite
from .project import Project
from .watcher import KilledWatcher

FORGE = os.environ.get("FORGE")
collect_ignore_glob = {"gitea": [], "github": ["test_gitea_*"]}.get(FORGE, ["*"])


@pytest.fixture
def project(world):
    if FORGE == "gitea":
        site = GiteaSite(world.cleanup.enter_context(GiteaServer(world.root / "gitea")))
    else:
        site = GitHubSite(world.cleanup.enter_context(GitHubForge(world.root / "github")))
    return Project(world, site)


@pytest.fixture
def killed_watcher(world, request):
    def start(seed):
        watcher = world.cleanup.enter_context(KilledWatcher(world, seed))
        world.story.at_the_end(watcher.check)
        request.addfinalizer(lambda: print(watcher.summary()))

    return start
