"""The real gh, in a confined agent. The stand-in is the user's proxy, so nothing can pass it."""

import json
import shutil
import ssl

import pytest

from groundcrew.sandbox.gh.mark import MARK

from . import stand_in

GH = shutil.which("gh")
HOST, TASK = "github.example.test", "TASK-1"
pytestmark = [pytest.mark.sandbox, pytest.mark.skipif(not GH, reason="needs gh: scripts/need gh")]

USERS_CONFIG = """\
# The user's own.
version: "1"
aliases:
    mine: |-
        pr view 7 --json title
git_protocol: ssh
http_unix_socket:
"""
# Each command, and what it must print.
ALLOWED = {
    "pr create --head me:new --title T --body B --label bug": "acme/alpha/pull/7",
    "pr view 7": "A change to acme/alpha",
    "pr view 7 --comments": "Mine.",
    "pr edit 7 --title New": "acme/alpha/pull/7",
    "pr comment 7 --body Hello": "issuecomment",
    "pr checks 7": "unit tests",
    "pr ready 7": "ready for review",
    "pr list": "A change to acme/alpha",
    "pr list --search change": "A change to acme/alpha",
    "pr diff 7": "diff --git",
    "pr status": "A change to acme/alpha",
    "issue view 3": "A fault in acme/alpha",
    "run view 5 --log": "expected 2, got 3",
    "repo view --json description": "All about acme/alpha",
    "api repos/me/alpha": '"temp_clone_token"',
    "auth status": "Logged in",
    f"auth token --hostname {HOST}": "groundcrew-adds-the-token",
    "mine": "A change to acme/alpha",
    "config get git_protocol": "ssh",
}
REFUSED = {
    "pr review 7 --approve": "may only comment",
    "pr close 7": "closePullRequest",
    "repo delete acme/alpha --yes": "DELETE /api/v3/repos/acme/alpha",
    "repo edit --description New": "PATCH /api/v3/repos/acme/alpha",
    "gist create README.md": "POST /api/v3/gists",
    "api -X POST repos/acme/alpha/actions/workflows/2/dispatches": "dispatches",
    "repo view me/diary": "me/diary is not one of this task's repos",
    "repo view else/library": "else/library is not one of this task's repos",
    "pr merge 7 --squash": "mergePullRequest",
}


@pytest.fixture
def github(world):
    certificate, key = world.root / "github.pem", world.root / "github.key"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
    names = f"-subj /CN=stand-in -addext subjectAltName=DNS:{HOST},DNS:{stand_in.STORAGE}"
    world.run(*request.split(), *names.split(), "-keyout", key, "-out", certificate)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    github = stand_in.GitHub(HOST)
    with stand_in.serving(github, tls) as port:
        world.env |= {"https_proxy": f"http://127.0.0.1:{port}", "SSL_CERT_FILE": str(certificate)}
        yield github


@pytest.fixture
def gh(world, github):
    """Runs it as the agent of a task in a fork, and gives its exit code and all that it prints."""
    (world.bin / "gh").unlink(missing_ok=True)
    (world.bin / "gh").symlink_to(GH)
    settings = world.home / ".config/gh"
    settings.mkdir(parents=True)
    (settings / "config.yml").write_text(USERS_CONFIG)
    (settings / "hosts.yml").write_text(f"{HOST}:\n  user: me\n  oauth_token: {stand_in.TOKEN}\n")
    world.repos.clone("alpha")
    for name, url in (("fork", f"git@{HOST}:me/alpha"), ("upstream", f"https://{HOST}/acme/alpha")):
        world.run("git", "remote", "add", name, f"{url}.git", cwd=world.places.clone("alpha"))
    world.config.set("sandbox.additionalNetwork", [HOST])
    world.source().add([{"id": TASK, "title": "Work", "repos": ["alpha"]}])
    world.crew.run(["start"])

    def run(*commands):
        actions = [{"run": {"cwd": "alpha", "command": f"gh {it} 2>&1"}} for it in commands]
        results = world.agents.order(TASK, json.dumps(actions))
        return {it: (ran.exit_code, ran.stdout) for it, ran in zip(commands, results, strict=True)}

    return run


def test_gh_reads_and_works_on_pull_requests_and_does_nothing_else(world, github, gh):
    assert not github.seen
    ran = gh(*ALLOWED)
    assert {
        it: ran[it] for it, text in ALLOWED.items() if ran[it][0] or text not in ran[it][1]
    } == {}
    assert not [
        it for it in ran.values() if stand_in.TOKEN in it[1] or stand_in.CLONE_TOKEN in it[1]
    ]
    changes = dict(github.changes)
    assert changes["createPullRequest"]["repositoryId"] == "R_acme/alpha"
    assert changes["updatePullRequest"]["title"] == "New"
    assert changes["addComment"]["body"] == f"Hello\n\n{MARK}"
    assert "markPullRequestReadyForReview" in changes
    assert "refused" not in world.crew.run(["status", TASK]).stdout

    github.changes.clear()
    for command, (exit_code, output) in gh(*REFUSED).items():
        assert exit_code, command
        assert "crew refused" in output, command
        assert REFUSED[command] in output, command
    assert not github.changes
    assert "mergePullRequest" in world.crew.run(["status", TASK]).stdout
    assert "mergePullRequest" in next(world.home.glob(".state/groundcrew/*.jsonl")).read_text()
    assert {it.host for it in github.seen if "Authorization" in it.headers} == {HOST}


def test_a_user_who_is_not_logged_in_is_told_how_to(world, github, gh):
    (world.home / ".config/gh/hosts.yml").unlink()
    ((exit_code, output),) = gh("pr view 7").values()
    assert exit_code
    assert f"gh auth login --hostname {HOST}" in output
    assert not github.seen


def test_ghs_credential_helper_gives_an_agent_nothing(world, gh):
    world.run("sh", "-c", f"gh auth setup-git --hostname {HOST}")
    asking = f"printf 'url=https://{HOST}/acme/alpha\\n' | git credential fill"
    assert stand_in.TOKEN in world.run("sh", "-c", asking).stdout
    ((_, output),) = gh(f"--version; ({asking})").values()
    assert stand_in.TOKEN not in output
