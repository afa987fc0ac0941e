"""Scripts of git commands. Each line must succeed, unless it starts with `?`.

`edit FILE` adds a line to a file, and `save NAME` commits a new file. The remote has moved on since
the clone was made: it has `news` on main, and the branch `topic`. Pushes go to `../forge.git`.
"""

import random

FIXED = {
    "commits": """
        edit app/one; git commit -qam first
        git mv app/two app/moved; chmod +x README; ln -s README link; git add -A
        git commit -qm more
        git commit -q --amend -m amended
        git revert --no-edit HEAD
        git reset -q --soft HEAD~
        git commit -qm again
        git reset -q --hard HEAD@{2}
        git notes add -m noted
        git tag -a v2 -m tagged
        edit app/one; git add app/one; edit app/one; edit draft
    """,
    "branches": """
        git switch -q develop; save on-develop
        git switch -qc crew/fixture-task-1-v2; save second-try
        git switch -qc crew/fixture-task-2; save taken
        git switch -q crew/fixture-task-1; git merge -q --no-ff --no-edit develop
        git branch -D develop
        git branch -m renamed; save after-renaming
        git switch -q --orphan bare; save rootless
        git switch -q --detach renamed; save detached
    """,
    "rebases": """
        git switch -qc a; save a
        git switch -qc b main; save b1; save b2
        git rebase -q a b
        git rebase -q --onto main a b
        git commit -q --allow-empty --fixup HEAD~; git rebase -qi --autosquash main
        git switch -q crew/fixture-task-1; git cherry-pick a b
        git switch -qc ours; edit README; git commit -qam ours
        git switch -qc theirs HEAD~; edit README; git commit -qam theirs
        ! git rebase -q ours
        git checkout --theirs README; git add README; git rebase --continue
        git switch -q --detach theirs@{1}
        ! git merge --no-edit ours
    """,
    "stashes": """
        edit README; git stash -q
        edit app/one; edit sketch; git stash -qu
        save between
        git stash pop -q stash@{1}
        git stash branch idea
        git stash -q
        git gc -q --prune=now
        git stash show -p
    """,
    "bisect": """
        save one; save two; save bad; save four
        git bisect start HEAD HEAD~4
        git bisect run test ! -e bad
        git bisect reset
        save fixed
    """,
    "worktrees": """
        git worktree add -q ../other -b other
        cd ../other; save elsewhere
        git merge -q other
        git worktree remove ../other
        git worktree add -q --detach ../third; cd ../third; save stays-there
    """,
    "sparse": """
        git sparse-checkout set lib
        edit lib/one; git commit -qam narrow
        git sparse-checkout disable
        edit app/one; git commit -qam wide
        git sparse-checkout set --sparse-index app
        git pull -q --rebase origin main
        save app/three
    """,
    "remotes": """
        save mine
        git pull -q --rebase origin main
        git push -qu origin HEAD
        save follow-up; git push -q
        git commit -q --amend -m amended; git push -qf
        ? git fetch -q --unshallow
        git log --oneline --stat
        git fetch -q origin topic; git merge -q --no-edit FETCH_HEAD
        git remote add forge ../forge.git; git fetch -q --prune forge
    """,
    "shallow-fetch": """
        git fetch -q --depth=1 origin topic
        git switch -q --detach FETCH_HEAD; save on-topic
        git fetch -q --depth=1 origin main
        git switch -qC crew/fixture-task-1 origin/main; save on-main
    """,
    "filtered-fetch": """
        git fetch -q --filter=blob:none origin main topic
        git reset -q --hard origin/main; save on-main
    """,
    "upkeep": """
        save one; git branch kept; git tag light
        git pack-refs --all
        save two; git branch -d kept
        git repack -qad; git gc -q; git commit-graph write --reachable
        git config core.splitIndex true; save three
        git config --unset core.splitIndex; git update-index --no-split-index
        git fsck --no-dangling
        git replace HEAD~ HEAD~2; git log --oneline; git replace -d HEAD~
    """,
    "hooks": """
        h=$(git rev-parse --git-path hooks); mkdir -p $h; echo 'test ! -e no' > $h/pre-commit
        chmod +x $(git rev-parse --git-path hooks)/pre-commit; save allowed
        ! save no
        git rm -qf no; mkdir .hooks; echo 'echo hooked >> $1' > .hooks/commit-msg
        chmod +x .hooks/*; git config core.hooksPath .hooks; save hooked
        f=$(git rev-parse --git-path info/exclude); mkdir -p ${f%/*}; echo /.hooks >> $f
    """,
    "submodules": """
        git submodule -q update --init
        cd vendor; save inner
        git commit -qam 'move vendor on'
        git submodule -q add $(git remote get-url origin) app/sub; git commit -qm 'add another'
        git -C app/sub switch -q --detach HEAD~; git commit -qam 'move it back'
    """,
}
# {name} is a new word, {file} a tracked file, and the others are picked from below.
_MOVES = (
    *["save {name}", "edit {file}; git commit -qam {name}"] * 4,
    *("edit {file}", "edit {file}; git add -A", "git rm -q {file}", "git mv {file} {name}"),
    *("git commit -q --amend --allow-empty -m {name}", "git revert --no-edit HEAD"),
    *("git reset -q --hard {commit}", "git reset -q --soft {commit}", "git reset -q {commit}"),
    *["git switch -q {branch}", "git switch -qC {branch} {commit}"] * 2,
    *("git switch -q --detach {commit}", "git branch -f {branch} {commit}", "git tag {name}"),
    *("git branch -D {branch}", "git branch -M {branch}"),
    *("git merge -q --no-edit {commit}", "git rebase -q {commit}", "git cherry-pick {commit}"),
    *("git rebase -q {commit} {branch}", "git add -A; git rebase --continue"),
    *["git rebase --abort || git merge --abort || git cherry-pick --abort"] * 2,
    *("git stash -q", "git stash -qu", "git stash pop -q", "git clean -qfd"),
    *("git fetch -q", "git fetch -q --depth=1", "git fetch -q --unshallow"),
    *("git fetch -q --filter=blob:none origin", "git pull -q --rebase origin main"),
    *("git push -qfu origin HEAD", "git push -q"),
    *("git sparse-checkout set {folder}", "git sparse-checkout disable"),
    *("git pack-refs --all", "git gc -q --prune=now"),
    *("git bisect start HEAD {commit}", "git bisect reset"),
)
_BRANCHES = ("crew/fixture-task-1", "crew/fixture-task-1", "crew/other", "develop", "main", "side")
_LENGTH = 30


def named(name, seed):
    if name in FIXED:
        return [line.strip() for line in FIXED[name].strip().splitlines()]
    chance = random.Random(f"{seed} {name}")
    return [_random_line(chance, number) for number in range(_LENGTH)]


def _random_line(chance, number):
    return "? " + chance.choice(_MOVES).format(
        name=f"n{number}",
        file=chance.choice(["README", "app/one", "app/two", "lib/one"]),
        folder=chance.choice(["app", "lib"]),
        branch=chance.choice(_BRANCHES),
        commit=chance.choice(["HEAD~", "HEAD~2", "origin/main", "origin/topic", *_BRANCHES]),
    )
