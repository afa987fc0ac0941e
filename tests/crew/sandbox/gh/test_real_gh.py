"""The real gh, in a confined agent. The stand-in is the user's proxy, so nothing can pass it."""

import json
import shutil
import ssl
from urllib.parse import urlsplit

import pytest

from groundcrew.sandbox.gh.mark import MARK

from . import stand_in

GH = shutil.which("gh")
TASK = "TASK-1"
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
    "pr create --fill --label bug": "acme/alpha/pull/7",
    "pr view": "The task's own",
    "pr checks": "unit tests",
    "pr comment 7 --body Hello": "issuecomment",
    "run view 5 --log-failed": "expected 2, got 3",
    "api repos/{owner}/{repo}/pulls/7/comments/1/replies -f body=Done": "{}",
}
REFUSED = {
    "pr edit 7 --base release": "only for a branch of this task's",
    f"pr create --head topic-2 --base {stand_in.BRANCH} --title T --body B": "would merge",
    "pr merge 7 --squash": "mergePullRequest",
}
ALL_ALLOWED = ALLOWED | {
    "pr view 7 --comments": "Mine.",
    "pr edit 7 --title New": "acme/alpha/pull/7",
    "pr edit --base release": "acme/alpha/pull/7",
    "pr ready 7": "ready for review",
    "pr list": "A change to acme/alpha",
    "pr list --search change": "A change to acme/alpha",
    "pr diff 7": "diff --git",
    "pr status": "A change to acme/alpha",
    "issue view 3": "A fault in acme/alpha",
    "repo view --json description": "All about acme/alpha",
    "api repos/me/alpha": '"temp_clone_token"',
    "auth status": "Logged in",
    "auth token -h $(git remote get-url upstream | cut -d/ -f3)": "groundcrew-adds-the-token",
    "mine": "A change to acme/alpha",
    "config get git_protocol": "ssh",
}
ALL_REFUSED = {
    "pr review 7 --approve": "may only comment",
    "pr close 7": "closePullRequest",
    "repo delete acme/alpha --yes": "request DELETE",
    "repo edit --description New": "request PATCH",
    "gist create README.md": "/gists",
    "api -X put repos/acme/alpha/pulls/7/merge": "pulls/7/merge: an agent may only",
    "api -X PATCH repos/acme/alpha/issues/7 -f state=closed": "request PATCH",
    "api -X POST repos/acme/alpha/actions/workflows/2/dispatches": "dispatches",
    "repo view me/diary": "one of this task's repos",
} | REFUSED
# As after `git push --set-upstream`, which the stand-in does not serve.
PUSHED = f"""git commit --allow-empty --message Work
git update-ref refs/remotes/upstream/main HEAD~
git update-ref refs/remotes/upstream/{stand_in.BRANCH} HEAD
git branch --set-upstream-to upstream/{stand_in.BRANCH}"""


@pytest.fixture(params=["github.com", pytest.param("github.example.test", marks=pytest.mark.long)])
def host(request):
    return request.param


@pytest.fixture
def github(world, host):
    certificate, key = world.root / "github.pem", world.root / "github.key"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
    served = f"DNS:{host},DNS:api.{host},DNS:{stand_in.STORAGE}"
    names = f"-subj /CN=stand-in -addext subjectAltName={served}"
    world.run(*request.split(), *names.split(), "-keyout", key, "-out", certificate)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    github = stand_in.GitHub(host)
    with stand_in.serving(github, tls) as port:
        world.env |= {"https_proxy": f"http://127.0.0.1:{port}", "SSL_CERT_FILE": str(certificate)}
        yield github


@pytest.fixture
def gh(world, github, host):
    """Runs it as the agent of a task in a fork, and gives its exit code and all that it prints."""
    (world.bin / "gh").unlink(missing_ok=True)
    (world.bin / "gh").symlink_to(GH)
    settings = world.home / ".config/gh"
    settings.mkdir(parents=True)
    (settings / "config.yml").write_text(USERS_CONFIG)
    (settings / "hosts.yml").write_text(f"{host}:\n  user: me\n  oauth_token: {stand_in.TOKEN}\n")
    world.repos.clone("alpha")
    for name, url in (("fork", f"git@{host}:me/alpha"), ("upstream", f"https://{host}/acme/alpha")):
        world.run("git", "remote", "add", name, f"{url}.git", cwd=world.places.clone("alpha"))
    world.source().add([{"id": TASK, "title": "Work", "repos": ["alpha"]}])
    world.crew.run(["start"])

    def run(*commands):
        actions = [{"run": {"cwd": "alpha", "command": f"gh {it} 2>&1"}} for it in commands]
        results = world.agents.order(TASK, json.dumps(actions))
        return {it: (ran.exit_code, ran.stdout) for it, ran in zip(commands, results, strict=True)}

    return run


@pytest.mark.parametrize(
    ("allowed", "refused"),
    [
        pytest.param(ALLOWED, REFUSED, id="a few"),
        pytest.param(ALL_ALLOWED, ALL_REFUSED, id="all", marks=pytest.mark.long),
    ],
)
def test_gh_reads_and_works_on_pull_requests_and_does_nothing_else(
    world, github, gh, allowed, refused
):
    assert not github.seen
    world.agents.order(TASK, json.dumps([{"run": {"cwd": "alpha", "command": PUSHED}}]))
    ran = gh(*allowed)
    assert {
        it: ran[it] for it, text in allowed.items() if ran[it][0] or text not in ran[it][1]
    } == {}
    assert not [
        it for it in ran.values() if stand_in.TOKEN in it[1] or stand_in.CLONE_TOKEN in it[1]
    ]
    changes = dict(github.changes)
    assert changes["createPullRequest"]["repositoryId"] == "R_acme/alpha"
    assert changes["createPullRequest"]["title"] == "Work"
    assert changes["addComment"]["body"] == f"Hello\n\n{MARK}"
    assert changes["POST /repos/acme/alpha/pulls/7/comments/1/replies"]["body"].endswith(MARK)
    assert "refused" not in world.crew.run(["status", TASK]).stdout

    github.changes.clear()
    for command, (exit_code, output) in gh(*refused).items():
        assert exit_code, command
        assert "crew refused" in output, command
        assert refused[command] in output, command
    assert not github.changes
    assert "mergePullRequest" in world.crew.run(["status", TASK]).stdout
    assert "mergePullRequest" in next(world.home.glob(".state/groundcrew/*.jsonl")).read_text()
    given_the_token = {it.host for it in github.seen if "Authorization" in it.headers}
    assert given_the_token == {urlsplit(github.api).netloc}


@pytest.mark.long
def test_only_on_github_com_is_a_public_repo_open_to_all(gh, host):
    ((_, output),) = gh("repo view else/library").values()
    assert ("All about else/library" if host == "github.com" else "crew refused") in output


@pytest.mark.long
def test_a_user_who_is_not_logged_in_is_told_how_to(world, github, gh, host):
    (world.home / ".config/gh/hosts.yml").unlink()
    ((exit_code, output),) = gh("pr view 7").values()
    assert exit_code
    assert f"gh auth login --hostname {host}" in output
    assert not github.seen


def test_ghs_credential_helper_gives_an_agent_nothing(world, gh, host):
    world.run("sh", "-c", f"gh auth setup-git --hostname {host}")
    asking = f"printf 'url=https://{host}/acme/alpha\\n' | git credential fill"
    assert stand_in.TOKEN in world.run("sh", "-c", asking).stdout
    ((_, output),) = gh(f"--version; ({asking})").values()
    assert stand_in.TOKEN not in output
