@extended @sandbox
Feature: A confined agent's own repository
  In the sandbox git is just git. Only checked commits come out, and the user's clone stays sound.

  Background:
    Given a cloned repo "alpha"
    And the setting "sandbox.readOnlyDirectories" is ["${ROOT}/remotes"]

  @OWN-01
  Scenario Outline: It builds on a fetch with <option>, and the clone stays whole
    Given "TASK-1" has been dispatched with "alpha"
    And the shell runs "git -C ${ROOT}/remotes/alpha.git config uploadpack.allowFilter true"
    And the shell runs "git clone ${ROOT}/remotes/alpha.git theirs && cd theirs && for n in 1 2 3; do echo $n > news; git add news; git commit -m news-$n; done && git push"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git fetch <option> origin main && git reset --hard FETCH_HEAD
      - commit: {repo: alpha, message: my work}
      - done
      """
    Then the clone of "alpha" keeps the commit "my work" on "crew/fixture-task-1"
    And the clone of "alpha" keeps the commit "news-1" on "crew/fixture-task-1"
    When the shell runs "git gc --prune=now" in "${BASE}/alpha"
    Then the clone of "alpha" is sound
    And "${BASE}/alpha/.git/shallow" does not exist

    Examples:
      | option             |
      | --depth=1          |
      | --filter=blob:none |

  @OWN-02
  Scenario: A commit that the clone cannot take is named, kept out, and saved
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - write: {alpha/notes.md: hello}
      - run: cd alpha && git add . && git update-ref HEAD $(printf 'tree %s\nauthor nobody\ncommitter nobody\n\nmalformed\n' $(git write-tree) | git hash-object -t commit -w --literally --stdin)
      - done
      """
    Then it fails with exit code 1
    And the error output mentions "out of step" and "missingEmail"
    And the clone of "alpha" is sound
    When I ask for the status
    Then the output mentions "unsynced"
    When I clean up "TASK-1" by force
    Then the output mentions "own repository"
    And the clone of "alpha" is sound

  @OWN-03
  Scenario Outline: If the user and the agent both commit on <where>, both are kept
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha switch <switch>
      - progress: so that the worktree has followed
      """
    When the supervisor of "TASK-1" is frozen
    And the shell runs "git commit --allow-empty -m 'by the user'" in "${WORKSPACE:TASK-1}/alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: by the agent}
      """
    And I ask for the status
    Then the output mentions "unsynced", "both are kept" and "by the agent"
    And the clone of "alpha" keeps the commit "by the user"
    When the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha merge --no-edit refs/groundcrew/user
      """
    And I ask for the status of "TASK-1"
    Then the output mentions "by the user" and "by the agent"
    But the output does not mention "unsynced"

    Examples:
      | where               | switch              |
      | the task's branch   | crew/fixture-task-1 |
      | the agent's branch  | -c fix/login        |

  @OWN-04
  Scenario: Its stash outlives the user's gc, and what the stash stands on too
    Given the clone of "alpha" has a commit "soon deleted" on "spike"
    And "TASK-1" has been dispatched with "alpha"
    When the supervisor of "TASK-1" is frozen
    And the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git switch spike && echo idea > app.txt && git stash && git switch -
      """
    And the shell runs "git branch -D spike && git reflog expire --expire=now --all && git gc --prune=now" in "${BASE}/alpha"
    Then the clone of "alpha" does not keep the commit "soon deleted"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git fsck && git stash show -p && git log stash
      """
    Then the output mentions "idea" and "soon deleted"

  @OWN-05
  Scenario Outline: Its commits on <branch> are its task's, and move no branch of the user's
    Given the shell runs "git branch develop" in "${BASE}/alpha"
    And the clone of "alpha" has a commit "another task's" on "crew/fixture-task-2"
    And "TASK-1" has been dispatched with "alpha"
    And the shell runs "git for-each-ref refs/heads > ~/branches" in "${BASE}/alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha switch -C <branch>
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: my work}
      - done
      """
    And I ask for the status of "TASK-1"
    Then the output mentions "my work" and "<branch>"
    But the output does not mention "another task's" or "dirty"
    When the shell runs "git for-each-ref refs/heads | diff - ~/branches" in "${BASE}/alpha"
    Then the worktree of "alpha" for "TASK-1" has the commit "my work"

    Examples:
      | branch                 |
      | develop                |
      | crew/fixture-task-1-v2 |
      | crew/fixture-task-2    |

  @OWN-06
  Scenario: What it pulls is not taken for its own, and what it made cannot pass for pulled
    Given "TASK-1" has been dispatched with "alpha"
    And the remote of "alpha" has a commit "by a colleague" on "main"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: my work}
      - run: git -C alpha pull --rebase origin main
      - status
      """
    Then the output mentions "my work" and "1 commit"
    But the output does not mention "by a colleague"
    When the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha update-ref refs/remotes/origin/main HEAD
      - commit: {repo: alpha, message: more work}
      - status
      """
    Then the output mentions "my work" and "2 commits"

  @OWN-07
  Scenario: Its upstream and its settings last, and the user's new ones arrive at each launch
    Given the remote of "alpha" is served over HTTPS as "forge"
    And the setting "sandbox.network" is ["${forge}"]
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: first}
      - run: cd alpha && git push -u origin HEAD && git config user.email agent@example.invalid
      - done
      """
    And the shell runs "git config user.name 'New Name' && git config user.email user@example.invalid" in "${BASE}/alpha"
    When I resume "TASK-1" with the message "more"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: second}
      - run: git -C alpha push
      """
    And the shell runs "git -C ${ROOT}/remotes/alpha.git log --format='%s %an %ae' crew/fixture-task-1 > pushed.txt"
    Then the file "~/pushed.txt" contains "second New Name agent@example.invalid"

  @OWN-08 @long
  Scenario: Bisect, worktrees, sparse checkout, deepening, packing and hooks all work
    Given the shell runs "git clone -q --depth=1 file://${ROOT}/remotes/alpha.git thin" in "${BASE}"
    And "TASK-1" has been dispatched with "thin"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd thin && git fetch --unshallow && git branch side HEAD~ && git pack-refs --all
      - run: cd thin && git bisect start HEAD HEAD~ && git bisect reset
      - run: cd thin && git rebase main side && git switch crew/fixture-task-1
      - run: cd thin && git worktree add ../other side && git worktree remove ../other
      - write: {thin/docs/guide.md: hello}
      - run: cd thin && h=$(git rev-parse --git-path hooks) && mkdir -p $h && echo 'echo hooked > $1' > $h/commit-msg && chmod +x $h/*
      - commit: thin
      - run: cd thin && git sparse-checkout set src && test ! -e docs && git rev-parse side
      - done
      """
    Then the clone of "thin" keeps the commit "hooked" on "crew/fixture-task-1"
    When the shell runs "git diff --exit-code HEAD" in "${WORKSPACE:TASK-1}/thin"
    Then the clone of "thin" is sound

  @OWN-09 @long
  Scenario: A large fetch stays packed, and stays out of the clone
    Given "TASK-1" has been dispatched with "alpha"
    And the shell runs "git clone ${ROOT}/remotes/alpha.git theirs && cd theirs && for n in $(seq 200); do echo $n > $n; done && git add . && git commit -m large && git push origin HEAD:large"
    And the shell runs "git count-objects -v > ~/objects" in "${BASE}/alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha fetch
      - progress: fetched
      - run: git -C alpha count-objects -v
      """
    Then the output mentions "count: 0" and "packs: 1"
    When the shell runs "git count-objects -v | diff - ~/objects" in "${BASE}/alpha"
    Then the clone of "alpha" is sound

  @OWN-10
  Scenario: In a reftable clone it moves none of the user's refs, and loses no commit
    Given git is 2.48 or later
    And the shell runs "git refs migrate --ref-format=reftable" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: left behind}
      - run: git -C alpha update-ref refs/heads/main HEAD
      - progress: so that the clone has it
      - run: cd alpha && git reset --hard HEAD~ && git update-ref refs/heads/main HEAD
      - commit: {repo: alpha, message: planted}
      - run: git -C alpha update-ref refs/heads/main HEAD
      - done
      """
    And I clean up "TASK-1"
    Then the clone of "alpha" does not keep the commit "planted" on "main"
    And the clone of "alpha" keeps the commit "left behind"

  @OWN-11
  Scenario Outline: A script that the user's <setting> names runs nowhere once the agent has changed it
    Given git is <version> or later
    And a file "${BASE}/alpha/tools/post-commit" with "#!/bin/sh\n"
    And the shell runs "chmod +x tools/* && git add . && git commit -m tools && git push && <config>" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/tools/post-commit: "#!/bin/sh\ntouch ${HOME}/ran || :\n", alpha/.gitattributes: "*.txt filter=x diff=x"}
      - commit: alpha
      - progress: committed
      """
    And the shell runs "echo more >> app.txt; git status; git diff; git commit -am reviewed" in "${WORKSPACE:TASK-1}/alpha"
    And I clean up "TASK-1" by force
    And I restore "TASK-1"
    And the shell runs "echo more >> app.txt; git status; git diff; git commit -am again" in "${WORKSPACE:TASK-1}/alpha"
    Then "~/ran" does not exist
    When the shell runs "git merge crew/fixture-task-1; echo more >> app.txt; git status; git diff; git commit -am control" in "${BASE}/alpha"
    Then "~/ran" exists

    Examples:
      | setting        | version | config                                                                                                                                               |
      | hooks folder   | 2.33    | git config core.hooksPath tools                                                                                                                      |
      | own worktree   | 2.36    | git config extensions.worktreeConfig true && git config --worktree core.hooksPath tools                                                              |
      | filter or diff | 2.33    | git config filter.x.clean tools/post-commit && git config diff.x.textconv tools/post-commit && git config core.fsmonitor tools/post-commit           |
      | hook in config | 2.54    | git config hook.x.command tools/post-commit && for e in post-commit post-index-change reference-transaction; do git config --add hook.x.event $e; done |

  @OWN-12
  Scenario: The user's git does not run itself in a repo that the agent nested in the worktree
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: git init -q alpha/nested && git -C alpha/nested commit -q --allow-empty -m nested
      - write: {alpha/.gitmodules: "[submodule \"nested\"]\npath = nested\nurl = ./x\nignore = none\n"}
      - commit: alpha
      - run: git -C alpha/nested config core.fsmonitor "touch ${HOME}/ran; :"
      - progress: committed
      """
    And the shell runs "git status && git diff && git add -A && git commit --allow-empty -am reviewed" in "${WORKSPACE:TASK-1}/alpha"
    Then "~/ran" does not exist
    When the shell runs "git -C nested status" in "${WORKSPACE:TASK-1}/alpha"
    Then "~/ran" exists

  @OWN-13
  Scenario: The user sees its commits in a submodule, which are saved too
    Given a cloned repo "library"
    And the shell runs "git config --global protocol.file.allow always"
    And the shell runs "git submodule add ../library.git && git commit -m 'add library' && git push" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/library/app.txt: patched}
      - commit: {repo: alpha/library, message: inner}
      - commit: {repo: alpha, message: outer}
      - done
      """
    And the shell runs "git diff --exit-code HEAD && git log > ~/log.txt" in "${WORKSPACE:TASK-1}/alpha/library"
    And I clean up "TASK-1"
    And the shell runs "git clone ${STATE}/attic/*/*/extras/submodules/alpha/library.bundle back && git -C back log --all > saved.txt"
    Then the file "~/log.txt" contains "inner"
    And the file "~/saved.txt" contains "inner"

  @OWN-14
  Scenario: A branch that the user has checked out is left alone, and their commits there reach the agent
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha switch --detach
      - progress: so that the worktree has followed
      """
    When the shell runs "git switch crew/fixture-task-1" in "${BASE}/alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha switch crew/fixture-task-1
      - progress: back on the branch
      """
    And the shell runs "echo reviewed > review.md && git add . && git commit -m 'by the user'" in "${BASE}/alpha"
    Then the worktree of "alpha" for "TASK-1" has the commit "by the user"
    And the file "${WORKSPACE:TASK-1}/alpha/review.md" contains "reviewed"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: by the agent}
      - status
      """
    Then the output mentions "checked out elsewhere"
    And the clone of "alpha" does not keep the commit "by the agent" on "crew/fixture-task-1"
    When the shell runs "git switch main" in "${BASE}/alpha"
    And the shell runs "until git log crew/fixture-task-1 | grep -q 'by the agent'; do sleep 0.05; done" in "${BASE}/alpha"
    Then the clone of "alpha" is sound

  @OWN-15
  Scenario: A run goes on with the sandbox off, and then with it on again
    Given a file "${BASE}/alpha/.git/hooks/commit-msg" with "#!/bin/sh\necho \"$(cat $1), checked\" > $1\n"
    And the shell runs "chmod +x .git/hooks/*" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: first}
      - run: cd alpha && echo idea > app.txt && git stash
      """
    And I pause "TASK-1"
    And the variable "GROUNDCREW_SANDBOX" is "off"
    And the agent will:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: second}
      """
    When I resume "TASK-1"
    Then the session of "TASK-1" ends
    Given the variable "GROUNDCREW_SANDBOX" is unset
    And the agent will:
      """yaml
      - run: cd alpha && test -z "$(git status --porcelain)" && git stash pop && git commit -am third
      """
    When I resume "TASK-1"
    Then the worktree of "alpha" for "TASK-1" has the commit "third, checked"
    And the worktree of "alpha" for "TASK-1" has the commit "second, checked"
    And the worktree of "alpha" for "TASK-1" has the commit "first, checked"

  @OWN-16
  Scenario: In a repo with no commits, it makes the first
    Given the shell runs "git init fresh" in "${BASE}"
    And "TASK-1" has been dispatched with "fresh"
    When the agent of "TASK-1" does:
      """yaml
      - write: {fresh/README.md: hello}
      - commit: {repo: fresh, message: the very first}
      - done
      """
    Then the clone of "fresh" keeps the commit "the very first" on "crew/fixture-task-1"

  @OWN-17
  Scenario: What either side has staged stays so when the other commits
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/mine.md: the agent's, alpha/app.txt: a draft}
      - run: git -C alpha add .
      """
    When the shell runs "echo mended > app.txt && git commit -am 'by the user' && touch yours.md && git add yours.md" in "${WORKSPACE:TASK-1}/alpha"
    And the agent of "TASK-1" does:
      """yaml
      - progress: so that the user's commit is in
      - run: cd alpha && git commit -m 'by the agent' && git show --stat
      """
    Then the output mentions "mine.md" and "1 file changed"
    And the worktree of "alpha" for "TASK-1" has the commit "by the agent"
    When the shell runs "git diff --cached --name-only > ~/staged.txt && test $(wc -l < ~/staged.txt) = 1" in "${WORKSPACE:TASK-1}/alpha"
    Then the file "~/staged.txt" contains "yours.md"

  @OWN-18
  Scenario: The user's push from the worktree takes the agent's large files along
    Given the shell runs "git lfs install --skip-repo && git lfs track '*.bin' && echo first > a.bin && git add . && git commit -m lfs && git push" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/b.bin: large content}
      - commit: alpha
      - done
      """
    And the shell runs "git push origin HEAD" in "${WORKSPACE:TASK-1}/alpha"
    And the shell runs "git clone -b crew/fixture-task-1 file://${ROOT}/remotes/alpha.git theirs"
    Then the file "~/theirs/b.bin" contains "large content"

  @OWN-19 @long
  Scenario: If the remote cannot confirm what it pulled, status says so, and crew asks again
    Given "TASK-1" has been dispatched with "alpha"
    And the remote of "alpha" has a commit "by a colleague" on "main"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: my work}
      - run: git -C alpha fetch
      """
    When the shell runs "mv alpha.git away" in "${ROOT}/remotes"
    And the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha rebase origin/main
      """
    And I ask for the status
    Then the output mentions "unsynced" and "git fetch origin"
    When the shell runs "mv away alpha.git" in "${ROOT}/remotes"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: more work}
      - status
      """
    Then the output mentions "2 commits"
    But the output does not mention "by a colleague" or "git fetch origin"

  @OWN-20 @long
  Scenario: It gets the files that the clone's config includes, and those that the hooks need
    Given a file "~/work.gitconfig" with "[user]\nemail = work@example.invalid\n"
    And a file "${BASE}/alpha/.git/hooks/lib/check.sh" with "echo checked > $1\n"
    And a file "${BASE}/alpha/.git/hooks/commit-msg" with "#!/bin/sh\n. $(dirname $0)/lib/check.sh\n"
    And the shell runs "chmod +x .git/hooks/commit-msg && git config include.path ~/work.gitconfig" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: alpha
      - progress: so that the clone has it
      - run: git -C alpha config user.email
      """
    Then the output mentions "work@example.invalid"
    And the clone of "alpha" keeps the commit "checked" on "crew/fixture-task-1"

  @OWN-21
  Scenario: Cleanup saves a tag that it made on a commit which the clone has
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha tag -a v2 -m 'release notes'
      - done
      """
    When I clean up "TASK-1"
    Then the output mentions "own repository"
    When the shell runs "git -C ${STATE}/attic/*/*/repositories/alpha.git tag -n > tags.txt"
    Then the file "~/tags.txt" contains "release notes"

  @OWN-22
  Scenario: An old tag that it only fetched keeps no repository in the attic
    Given "TASK-1" has been dispatched with "alpha"
    And the shell runs "GIT_COMMITTER_DATE='1700000000 +0000' git tag -a v1 -m old main" in "${ROOT}/remotes/alpha.git"
    And the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git fetch --tags && git show v1
      - done
      """
    When I clean up "TASK-1"
    Then the output does not mention "repository"

  @OWN-23
  Scenario: A checkout that the clone cannot take does not hold up the task's branch
    Given "TASK-1" has been dispatched with "alpha"
    And the shell runs "git clone alpha.git fork && cd fork && for n in 1 2; do echo $n > news; git add news; git commit -m news-$n; done" in "${ROOT}/remotes"
    When the supervisor of "TASK-1" is frozen
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: my work}
      - run: cd alpha && git fetch --depth=1 file://${ROOT}/remotes/fork && git switch --detach FETCH_HEAD
      """
    And I ask for the status
    Then the output mentions "unsynced", "--unshallow" and "my work"
    And the clone of "alpha" keeps the commit "my work" on "crew/fixture-task-1"
    When the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha fetch --unshallow file://${ROOT}/remotes/fork
      """
    And I ask for the status
    Then the output does not mention "unsynced"
    And the worktree of "alpha" for "TASK-1" has the commit "news-1"
    And the clone of "alpha" is sound

  @OWN-24
  Scenario: What the user has only staged in the worktree stops cleanup, and is saved
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - done
      """
    And the shell runs "echo 'my idea' > app.txt && git add app.txt && git show HEAD:app.txt > app.txt" in "${WORKSPACE:TASK-1}/alpha"
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And the error output mentions "alpha/app.txt"
    When I clean up "TASK-1" by force
    And the shell runs "cat ${STATE}/attic/*/*/extras/staged/alpha/app.txt > saved.txt"
    Then the file "~/saved.txt" contains "my idea"

  @OWN-25
  Scenario: The locks of a git that was killed are gone at the next launch
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && cd "$(git rev-parse --git-dir)" && mkdir -p refs/remotes/origin && touch index.lock refs/remotes/origin/main.lock
      """
    And I pause "TASK-1"
    And the remote of "alpha" has a commit "news" on "main"
    When I resume "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha pull origin main && git -C alpha log -1 origin/main
      """
    Then the output mentions "news"
