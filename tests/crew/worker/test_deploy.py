"""What can be said of deploy/ without Kubernetes. `make test-fleet` does the rest."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from groundcrew.config import load

TOP = Path(__file__).parents[3]


def _git(config, *arguments, stdin=""):
    variables = {"GIT_CONFIG_GLOBAL": str(config), "GIT_CONFIG_NOSYSTEM": "1", "LANG": "C.UTF-8"}
    variables |= {"GIT_TERMINAL_PROMPT": "0", "PATH": os.environ["PATH"]}
    argv = ["git", *arguments]
    return subprocess.check_output(argv, cwd="/", env=variables, input=stdin, text=True)


def test_its_config_loads():
    config = load.load(TOP / "deploy/crew.config.jsonc")
    assert all(repo.url for repo in config.settings.workspace.repositories.values())


def test_its_git_reaches_an_ssh_address_of_github_with_the_login_that_it_has():
    for url in ("git@github.com:acme/lib.git", "ssh://git@github.com/acme/lib.git"):
        used = _git(TOP / "deploy/gitconfig", "ls-remote", "--get-url", url)
        assert used == "https://github.com/acme/lib.git\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it is for the image's sed")
@pytest.mark.parametrize("saved", ["{}", "{}\n", "\n{}\r\n\r\n", "\ufeff{}\r\n"])
def test_its_git_finds_the_login_however_the_file_was_saved(tmp_path, saved):
    (tmp_path / "credentials").write_bytes(saved.format("https://ada:key@git.example").encode())
    config = tmp_path / "gitconfig"
    config.write_text((TOP / "deploy/gitconfig").read_text().replace("/secrets/git", str(tmp_path)))
    found = _git(config, "credential", "fill", stdin="url=https://git.example/api\n")
    assert found.endswith("username=ada\npassword=key\n")


def test_a_build_is_sent_only_what_it_copies():
    copies = re.findall(r"^COPY (.+) ", (TOP / "deploy/Containerfile").read_text(), re.MULTILINE)
    rules = re.findall(r"^[^#\n]+", (TOP / ".dockerignore").read_text(), re.MULTILINE)
    assert rules[0] == "*"
    assert {it[1:] for it in rules if it.startswith("!")} == set(" ".join(copies).split())


def test_the_image_is_given_every_folder_that_the_wheel_is_made_of():
    copied = re.findall(r"^COPY (\w+) ", (TOP / "deploy/Containerfile").read_text(), re.MULTILINE)
    project = tomllib.loads((TOP / "pyproject.toml").read_text())
    assert set(copied) == set(project["tool"]["setuptools"]["package-dir"].values())
