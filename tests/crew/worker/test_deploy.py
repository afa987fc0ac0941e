"""What can be said of deploy/ without Kubernetes. `make test-fleet` does the rest."""

import os
import re
import subprocess
import tomllib
from pathlib import Path

from groundcrew.config import load

TOP = Path(__file__).parents[3]


def test_its_config_loads():
    config = load.load(TOP / "deploy/crew.config.jsonc")
    assert all(repo.url for repo in config.settings.workspace.repositories.values())


def test_its_git_reaches_an_ssh_address_of_github_with_the_login_that_it_has(tmp_path):
    settings = {"GIT_CONFIG_GLOBAL": str(TOP / "deploy/gitconfig"), "GIT_CONFIG_NOSYSTEM": "1"}
    for url in ("git@github.com:acme/lib.git", "ssh://git@github.com/acme/lib.git"):
        argv = ["git", "ls-remote", "--get-url", url]
        used = subprocess.check_output(argv, cwd=tmp_path, env=os.environ | settings, text=True)
        assert used == "https://github.com/acme/lib.git\n"


def test_a_build_is_sent_only_what_it_copies():
    copies = re.findall(r"^COPY (.+) ", (TOP / "deploy/Containerfile").read_text(), re.MULTILINE)
    rules = re.findall(r"^[^#\n]+", (TOP / ".dockerignore").read_text(), re.MULTILINE)
    assert rules[0] == "*"
    assert {it[1:] for it in rules if it.startswith("!")} == set(" ".join(copies).split())


def test_the_image_is_given_every_folder_that_the_wheel_is_made_of():
    copied = re.findall(r"^COPY (\w+) ", (TOP / "deploy/Containerfile").read_text(), re.MULTILINE)
    project = tomllib.loads((TOP / "pyproject.toml").read_text())
    assert set(copied) == set(project["tool"]["setuptools"]["package-dir"].values())
