"""The pods, with the GitHub and the agent that they work with."""

import json
from contextlib import ExitStack

import pyjson5
from crewspec.fakes.forges.github import PASSWORD, GitHubForge

from .cluster import wait_for
from .pod import Pod

REPO = "acme/alpha"
LOOK_AROUND = "env; cat /proc/*/environ; git config --list; grep -R . /config /secrets"
# It notes what it can see, leaves uncommitted work at each launch, and delivers when it is told to.
AGENT = f"""
cd "$GROUNDCREW_WORKSPACE"
{{ {LOOK_AROUND}; }} > seen 2>&1
echo work >> {REPO}/work.txt
echo launch >> launches
until [ -e finish ]; do sleep 0.3; done
git -C {REPO} add . && git -C {REPO} commit -qm work && crew done # {{{{prompt}}}}
"""


class Fleet(ExitStack):
    def __init__(self, cluster, folder):
        super().__init__()
        self._cluster, self._folder = cluster, folder

    def set_up(self):
        self.tracker = self.enter_context(GitHubForge(self._folder / "github"))
        self.repo = self.tracker.add_repo(REPO)
        self.repo.bare.commit("main", {"README.md": "alpha"})
        self._give_login()
        self.pods = [
            Pod(self._cluster, it, self._folder / it["metadata"]["name"], self._edited)
            for it in self._cluster.pods()
        ]
        for pod in self.pods:
            self.callback(pod.close)

    def add_issues(self, count):
        for _ in range(count):
            self.tracker.add(labels=["agent-claude"], description=f"Repos: {REPO}")

    def _edited(self, files):
        config = pyjson5.loads(files["crew.config.jsonc"])
        config["workspace"]["repositories"] = {
            REPO: {"url": self.tracker.remote(self.repo)},
            "acme/gone": {"url": f"{self.tracker.url}/acme/gone.git"},
        }
        config["sources"][0]["environment"] = self.tracker.settings()
        config["forges"][0]["environment"] = self.tracker.settings()
        config["agents"]["profiles"]["claude"] = {"preset": "claude", "command": AGENT}
        config["orchestrator"]["pollIntervalMilliseconds"] = 3000
        return files | {"crew.config.jsonc": json.dumps(config)}

    def _give_login(self):
        line = self.tracker.url.replace("//", f"//crew:{PASSWORD}@")
        secret = ("secret", "generic", "crew-git", f"--from-literal=credentials={line}")
        self._cluster.kubectl("create", *secret)
        self.callback(self._cluster.kubectl, "delete", "secret", "crew-git")


def runs(pod):
    """By slug."""
    return {it.stem: json.loads(it.read_text()) for it in sorted(pod.state.glob("runs/*.json"))}


def workspace(pod, slug):
    return pod.home / "repos/.groundcrew/worktrees" / slug


def launches(pod):
    """How often each agent has started, in the order of their slugs."""
    files = sorted(workspace(pod, "").glob("*/launches"))
    return [len(file.read_text().split()) for file in files]


def wait_for_launches(pod, counts):
    wait_for(f"{counts} launches on {pod.name}", lambda: launches(pod) == counts, 60)
    wait_for("the records", lambda: all(it["state"] != "provisioning" for it in runs(pod).values()))
