"""A confined git at its remotes, over each transport. `scripts/test-git` runs this."""

import json
import subprocess

import pytest
from crewspec.crew import git_servers

pytestmark = pytest.mark.sandbox

TASK, BRANCH = "TASK-1", "crew/fixture-task-1"
PRELUDE = """
save() { echo "$1" >> "$1" && git add . && git commit -qm "$1"; }
refused() { why=$1; shift; if "$@" 2> ../said; then false; else grep "$why" ../said; fi; }
"""
_REMOTE = """
git config uploadpack.allowFilter true; git config receive.advertisePushOptions true
git config uploadpack.allowAnySHA1InWant true; git branch theirs main
printf '#!/bin/sh\\necho "heard $GIT_PUSH_OPTION_0"' > hooks/pre-receive; chmod +x hooks/pre-receive
"""


class Task:
    def __init__(self, world, transport):
        self.world, self.clone = world, world.places.clone("alpha")
        self.remote = world.root / "remotes/alpha.git"
        world.repos.clone("alpha")
        self.sh(_REMOTE, self.remote)
        if transport != "folder":
            self.server = world.repos.serve("alpha", transport[-5:])
        self.url = self.sh("git remote get-url origin").strip()

    def sh(self, script, cwd=None):
        return self.world.run("sh", "-ec", PRELUDE + script, cwd=cwd or self.clone).stdout

    def start(self, repo="alpha"):
        self.world.source().add([{"id": TASK, "title": "Work", "repos": [repo]}])
        self.world.crew.run(["start"])
        self.repo = repo

    def inside(self, script):
        program = self.world.install("script", f"#!/bin/sh -ex\n{PRELUDE}{script}")
        action = {"run": {"cwd": self.repo, "command": str(program)}}
        (done,) = self.world.agents.order(TASK, json.dumps([action]))
        assert done.exit_code == 0, done.stderr
        return done.stdout + done.stderr

    def refs(self):
        return self.sh("git for-each-ref --format='%(refname:short) %(subject)'", self.remote)


@pytest.fixture(params=["HTTPS", "old-HTTPS", "SSH", "folder"])
def task(request, world, monkeypatch):
    if request.param == "old-HTTPS":

        def without_version(argv, *, env=None, run=subprocess.run, **options):
            env = env and {name: value for name, value in env.items() if name != "GIT_PROTOCOL"}
            return run(argv, env=env, **options)

        monkeypatch.setattr(git_servers.subprocess, "run", without_version)
    return Task(world, request.param)


def test_pushes(task):
    task.start()
    task.inside(f"""
        save one; git push --dry-run origin HEAD; test -z "$(git ls-remote origin {BRANCH})"
        git push -u -o ci.skip origin HEAD 2>&1 | grep 'heard ci.skip'; git push
        git commit -q --amend -m two; git push --force-with-lease
        git push --atomic origin HEAD:a HEAD:b; save three; git push origin HEAD:a :b
        refused 'stale info' git push --force-with-lease=a:main origin HEAD~:a
        git ls-remote --symref origin HEAD | grep refs/heads/main; git pull
    """)
    before = task.refs()
    assert {"a three", f"{BRANCH} two"} < set(before.splitlines())
    assert "\nb " not in before
    task.sh("git branch b main", task.remote)
    before = task.refs()
    task.inside("""
        refused 'default branch' git push origin HEAD:main
        refused 'another ref' git push origin HEAD HEAD:main
        refused 'did not create' git push -f origin HEAD:theirs
        refused 'did not create' git push -f origin HEAD:b
        refused 'delete only' git push origin :theirs
        refused 'kept for' git push origin HEAD:crew/fixture-task-2
        git tag v1; refused 'only branches' git push origin v1
        refused 'more than push' git push -o repo.private=false origin HEAD
        refused 'more than push' git push -o deploy origin HEAD
        head -c 3000000 /dev/urandom > large; save four; refused default git push origin HEAD:main
    """)
    assert task.refs() == before
    task.sh("git symbolic-ref HEAD refs/heads/a", task.remote)
    task.inside("refused 'default branch' git push origin HEAD:a")


def test_a_branch_that_appears_during_the_push_is_not_taken_over(task):
    task.start()
    worktree = task.world.places.worktree(TASK, "alpha")
    wait = "for n in $(seq 400); do test -e ../{} && break; sleep 0.05; done"
    rival = f"cd {worktree}; {wait.format('ready')}; git -C {task.remote} branch x main; : > ../go"
    with subprocess.Popen(["sh", "-c", rival], env=task.world.env):
        task.inside(f"""
            hook=$(git rev-parse --git-path hooks)/pre-push; mkdir -p "$(dirname "$hook")"
            echo '#!/bin/sh' > "$hook"; echo ': > ../ready; {wait.format("go")}' >> "$hook"
            chmod +x "$hook"; save mine; refused 'remote rejected' git push -f origin HEAD:x
            refused 'did not create' git push -f origin HEAD:x
        """)
    assert "x mine" not in task.refs()


def test_a_branch_that_a_person_makes_again_is_theirs(task):
    task.start()
    task.inside("save one; git push origin HEAD:x; save two; git push origin HEAD:x")
    task.sh("git branch -D x; git branch x main", task.remote)
    before = task.refs()
    task.inside("""
        refused 'did not create' git push -f origin HEAD:x
        refused 'delete only' git push origin :x
    """)
    assert task.refs() == before


def test_a_persons_commit_that_is_forced_away_is_kept_past_cleanup(task):
    task.start()
    own = "save one; git push origin HEAD; git commit -q --amend -m two; git push -f origin HEAD"
    assert "is kept" not in task.inside(own)
    task.sh(f"git clone -q -b {BRANCH} {task.remote} ../person")
    task.sh("cd ../person; save pulled; git push -q")
    onward = f"git pull origin {BRANCH}; save three; git push origin HEAD"
    assert "is kept" not in task.inside(onward)
    theirs = task.sh("cd ../person; git pull -q; save theirs; git push -q; git rev-parse HEAD")
    assert "is kept" in task.inside("save four; git push -f origin HEAD")
    assert f"{BRANCH} four" in task.refs()
    task.world.crew.run(["cleanup", "--force", TASK])
    assert "refs/groundcrew/attic/" in task.sh(f"git for-each-ref --contains {theirs}")


@pytest.mark.parametrize("task", ["folder"], indirect=True)
def test_a_persons_commit_that_cannot_be_fetched_is_not_forced_away(task):
    task.start()
    task.sh(f"git clone -q {task.remote} ../person; cd ../person; save theirs")
    task.sh(f"cd ../person; git push -q origin HEAD:{BRANCH}")
    task.sh("git config uploadpack.hideRefs refs/heads/crew", task.remote)
    task.inside("save mine; refused 'could not be fetched' git push -f origin HEAD")
    assert f"{BRANCH} theirs" in task.refs()


@pytest.mark.parametrize("task", ["folder"], indirect=True)
def test_no_other_branch_is_pushed_while_the_default_is_unknown(task):
    task.start()
    task.inside("save one; git push origin HEAD:x")
    # The second breaks fetching, and not pushing.
    task.sh(
        "git symbolic-ref HEAD refs/heads/x; git config uploadpack.allowFilter no!", task.remote
    )
    task.inside("save two; refused 'could not ask' git push origin HEAD:x; git push origin HEAD")
    assert {"x one", f"{BRANCH} two"} < set(task.refs().splitlines())


@pytest.mark.parametrize("task", ["folder"], indirect=True)
def test_only_the_tasks_branch_may_be_the_first_of_a_remote(task):
    task.start()
    task.sh("git update-ref -d refs/heads/main; git update-ref -d refs/heads/theirs", task.remote)
    task.sh("git symbolic-ref HEAD refs/heads/develop", task.remote)
    task.inside("save one; refused 'no default' git push origin HEAD:develop; git push origin HEAD")
    assert task.refs() == f"{BRANCH} one\n"


@pytest.mark.parametrize("task", ["HTTPS"], indirect=True)
def test_a_tasks_branch_that_is_the_default_names_no_submodule(task):
    task.sh(f"git clone -q --bare {task.remote} {task.remote}/../secret.git")
    task.sh("""
        git checkout -qb agents; git config -f .gitmodules submodule.s.url ../secret.git; save one
        git push -q origin HEAD:crew/other; git checkout -q main
        git remote set-head origin crew/other
    """)
    task.start()
    task.inside(f"! git ls-remote {task.url.replace('alpha', 'secret')}")


@pytest.mark.parametrize("task", ["HTTPS", "SSH"], indirect=True)
def test_the_host_is_open_to_nothing_else_and_a_list_of_the_users_may_close_it(task):
    task.start()
    task.inside(f"git fetch; curl -sp --noproxy '' http://{task.server} -D - | grep 403")
    task.world.config.set("sandbox.network", [])
    task.inside("refused 'sandbox denied' git fetch")


@pytest.mark.parametrize("task", ["HTTPS"], indirect=True)
def test_a_submodule_on_another_host_needs_that_host_allowed(task):
    task.world.repos.clone("beta")
    other = task.world.repos.serve("beta", "SSH")
    url = task.sh("git remote get-url origin", task.world.places.clone("beta")).strip()
    task.sh(f"git config submodule.beta.url {url}")
    task.start()
    task.inside(f"refused 'sandbox denied' git ls-remote {url}")
    task.world.config.set("sandbox.additionalNetwork", [other])
    task.inside(f"git ls-remote {url}")


@pytest.mark.parametrize("shape", ["--depth=1", "--filter=blob:none"])
def test_shallow_and_partial_clones(task, shape):
    task.sh("save a; save a; git push -q")
    task.sh(f"git clone -q {shape} {task.url} ../special")
    task.start("special")
    task.sh("save b; save b; save b; git push -q")
    task.inside("""
        git fetch --depth=2; save mine; git push origin HEAD; git fetch --deepen=1
        git fetch --unshallow; git show origin/main~4:a origin/main~2:b; git fsck
    """)
    assert f"{BRANCH} mine" in task.refs()


def test_sha_256(task):
    url = task.url.replace("alpha", "long")
    task.sh(f"git init -q --bare --object-format=sha256 -b main {task.remote.parent}/long.git")
    task.sh("git init -q --object-format=sha256 -b main ../long")
    task.sh(f"cd ../long; save a; git remote add origin {url}; git push -qu origin main")
    task.start("long")
    task.inside("""
        git fetch; save one; git push origin HEAD HEAD:x; git push origin :x
        refused 'default branch' git push origin HEAD:main
    """)
    assert BRANCH in task.sh("git branch", task.remote.parent / "long.git")


def test_the_rule_holds_at_each_of_two_urls(task):
    second = task.remote.parent / "second.git"
    task.sh(f"git clone -q --bare {task.remote} {second}; git -C {second} branch x main")
    task.sh(f"git remote set-url --add origin {task.url.replace('alpha', 'second')}")
    task.sh("git config --add push.pushOption usual")
    task.sh("git config receive.advertisePushOptions true", second)
    task.start()
    task.inside("""
        save one; git push origin HEAD 2>&1 | grep 'heard usual'
        refused 'did not create' git push origin HEAD:x
        refused 'did not create' git push origin HEAD:x
    """)
    assert {"x one", f"{BRANCH} one"} < set(task.refs().splitlines())
    assert task.sh(
        f"git branch --format='%(refname:short)' --contains {BRANCH}", second
    ).split() == [BRANCH]


@pytest.mark.parametrize("task", ["SSH"], indirect=True)
def test_a_jump_host(task):
    keys, config = task.world.root / "sshd/authorized-keys", task.world.home / ".ssh/config"
    keys.write_text(keys.read_text().replace("restrict", "restrict,port-forwarding"))
    direct = config.read_text()
    config.write_text(direct.replace("Host forge", "Host jump") + direct + "  ProxyJump jump\n")
    task.start()
    log = task.world.root / "sshd/log"
    log.write_text("")
    task.inside("save one; git push origin HEAD")
    assert log.read_text().count("Accepted publickey") == 2
    assert f"{BRANCH} one" in task.refs()


def test_pushurl_and_instead_of(task):
    task.sh(f"""
        git clone -q --bare {task.remote} {task.remote.parent}/fork.git
        git config --global url.{task.url.removesuffix("alpha.git")}.insteadOf short:
        git remote set-url origin short:alpha.git; git remote set-url --push origin short:fork.git
    """)
    task.start()
    task.inside("""
        git fetch; save one; git push origin HEAD
        git config --unset remote.origin.pushurl; refused 'does not push there' git push origin HEAD
    """)
    assert BRANCH not in task.refs()
    assert BRANCH in task.sh("git branch", task.remote.parent / "fork.git")


@pytest.mark.parametrize("task", ["HTTPS", "SSH"], indirect=True)
def test_only_submodules_that_the_user_has_are_reached(task):
    task.sh(f"""
        for it in lib secret; do git clone -q --bare {task.remote} {task.remote}/../$it.git; done
        git submodule -q add ../lib.git; git commit -qm lib; git push -q
        git submodule -q deinit lib; rm -rf .git/modules
    """)
    task.world.config.set("sandbox.additionalNetwork", [task.server])
    task.start()
    task.inside("""
        git submodule update --init; cd lib; save inner; git push origin HEAD:refs/heads/inner
        refused 'default branch' git push origin HEAD:main; cd ..
        refused passLogins git submodule add ../secret.git
    """)


@pytest.mark.parametrize("task", ["SSH"], indirect=True)
def test_a_user_who_turns_https_into_ssh(task):
    world, remotes = task.world, task.remote.parent
    task.sh(f"git clone -q --bare {task.remote} {remotes}/other.git")
    task.sh(f"git config --global url.forge:{remotes}/.insteadOf https://forge.invalid/")
    task.sh("git remote set-url origin https://forge.invalid/alpha.git")
    # The key is in no usual place, so only this command finds it.
    task.sh("mv ~/.ssh/id_ed25519 ~/key; git config core.sshCommand 'ssh -i ~/key'")
    del world.env["SSH_AUTH_SOCK"]
    task.start()
    task.inside("""
        git pull origin main; save one; git push origin HEAD
        refused 'default branch' git push origin HEAD:main
        git ls-remote --get-url https://forge.invalid/other.git | grep ^https
    """)
    assert f"{BRANCH} one" in task.refs()


@pytest.mark.parametrize("task", ["folder"], indirect=True)
def test_large_files(task):
    task.sh("git lfs install; git lfs track '*.bin'; save a.bin; git push -q")
    task.start()
    task.sh("save b.bin; git push -q")
    task.inside("git pull -q origin main; grep -x b.bin b.bin; save c.bin; git push origin HEAD")
    assert "c.bin" in task.sh("cat lfs/objects/*/*/*", task.remote)
