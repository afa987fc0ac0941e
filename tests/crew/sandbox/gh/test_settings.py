import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from groundcrew.git import private
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.gh import site
from groundcrew.sandbox.grants import gh
from groundcrew.sandbox.remotes import urls

CONFIG = """\
# What protocol to use.
git_protocol: ssh
aliases:
    co: pr checkout

    # Mine.
    café: |-
        !echo a: b
        echo c
hosts:
    github.com:
        oauth_token: hush-hush
http_unix_socket: /elsewhere
pager: less"""
HOSTS = """\
GHE.example.test:
    users:
        me:
            oauth_token: hush-hush
    git_protocol: https
    oauth_token: hush-hush
    user: me
"""


@pytest.fixture
def furnish(monkeypatch):
    for name in ("GH_TOKEN", "GITHUB_TOKEN", "GH_HOST", "GH_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)

    def furnish(config="", hosts="", **profile):
        users, folder = Path.home() / ".config/gh", SandboxFolder("task")
        users.mkdir(parents=True)
        (users / "config.yml").write_bytes(config.encode())
        (users / "hosts.yml").write_bytes(hosts.encode())
        folder.renew()
        builder = SimpleNamespace(environment=profile, grants=[], sockets=[])
        login = gh.lead_to_gate(builder, folder)
        texts = [(folder.gh_settings / name).read_text() for name in ("config.yml", "hosts.yml")]
        assert "hush-hush" not in "".join(texts)
        return login, *map(yaml.safe_load, texts)

    return furnish


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_users_settings_are_kept_without_their_tokens(furnish, start, newline):
    login, config, hosts = furnish(*(start + it.replace("\n", newline) for it in (CONFIG, HOSTS)))
    users = yaml.safe_load(CONFIG)
    assert config.pop("http_unix_socket") != users.pop("http_unix_socket")
    assert config | {"hosts": users["hosts"]} == users | {"version": "1"}
    assert login.hosts == list(hosts) == ["ghe.example.test"]
    assert hosts["ghe.example.test"].items() > {"user": "me", "git_protocol": "https"}.items()


@pytest.mark.parametrize(
    ("hosts", "variables", "known"),
    [
        ("{}\n", {}, ["github.com"]),
        (HOSTS, {"GITHUB_TOKEN": "a"}, ["ghe.example.test", "github.com"]),
        ("", {"GH_HOST": "chosen.test", "GH_ENTERPRISE_TOKEN": "a"}, ["chosen.test"]),
    ],
)
def test_the_hosts_are_those_that_the_users_gh_knows(furnish, monkeypatch, hosts, variables, known):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert furnish(hosts=hosts)[0].hosts == known


def test_a_profile_can_choose_another_account(furnish, tmp_path):
    (tmp_path / "hosts.yml").write_text("bots.test:\n    user: bot\n")
    login, _, _ = furnish(hosts=HOSTS, GH_CONFIG_DIR=str(tmp_path))
    assert (login.hosts, login.variables) == (["bots.test"], {"GH_CONFIG_DIR": str(tmp_path)})


def test_the_repos_of_a_clone_are_read_from_its_remotes(tmp_path, monkeypatch):
    ssh = tmp_path / "bin/ssh"
    ssh.parent.mkdir()
    ssh.write_text('#!/bin/sh\n[ "$3" = work ] && echo hostname ghe.test || echo "hostname $3"\n')
    ssh.chmod(0o700)
    monkeypatch.setenv("PATH", str(ssh.parent), prepend=":")
    remotes = {
        "https://me:secret@GitHub.com/a/https.git/": ("github.com", "a/https"),
        "git@github.com:a/scp.js.git": ("github.com", "a/scp.js"),
        "ssh://git@ssh.github.com:443/a/port": ("github.com", "a/port"),
        "work:a/alias": ("ghe.test", "a/alias"),
        "short:instead": ("github.com", "a/instead"),
        "https://github.com@else.test/a/login": ("else.test", "a/login"),
        "https://gitlab.test/a/group/repo": None,
        "github.com/a/folder": None,
    }
    subprocess.run(["git", "init", "-q", "--bare", "clone"], check=True)
    with open("clone/config", "a") as config:
        config.write('[url "https://github.com/a/"]\ninsteadOf = short:\n')
        config.write('[remote "r0"]\ngh-resolved = parent/https\n')
        config.writelines(f'[remote "r{n}"]\nurl = {url}\n' for n, url in enumerate(remotes))
    expected = {*filter(None, remotes.values()), ("github.com", "parent/https")}
    task = SimpleNamespace(common=tmp_path / "clone", home=tmp_path, branch="refs/heads/crew/task")
    made = {urls.parse("work:a/alias").name: ["refs/heads/extra"]}
    private.write(tmp_path / private.CREATED, private.Created(branches=made))
    found = {(repo.host, repo.name): repo.branches for repo in site.repos_of(task)}
    assert set(found) == expected
    assert found["ghe.test", "a/alias"] == {"crew/task", "extra"}
    assert found["github.com", "a/instead"] == {"crew/task"}


def test_the_gate_is_not_loaded_until_gh_is_used():
    modules = "groundcrew.agents.confine, groundcrew.sandbox.supervisor.gh_desk"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"graphql", "h11", "ssl", "yaml", "groundcrew.sandbox.gh"} & {*loaded.stdout.split()}
