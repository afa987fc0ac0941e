@extended @sandbox
Feature: Git in the sandbox
  An agent commits, rebases and pushes its own branch. The rest of the clone is the user's.

  @CLONE-01
  Scenario: It commits and rebases as the user
    Given a cloned repo "alpha"
    And a file "~/.identity" with "[user]\nname = Included Name"
    And "TASK-1" has been dispatched with "alpha"
    And the clone of "alpha" has a commit "the user's news" on "main"
    When the shell runs "git config --global include.path .identity"
    And I pause "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: add notes}
      - run: cd alpha && git rebase main && git log -1 --format=%an
      """
    Then the output mentions "Included Name"
    But the output does not mention "error"
    And the worktree of "alpha" for "TASK-1" has the commit "the user's news"
    And the worktree of "alpha" for "TASK-1" has the commit "add notes"

  @CLONE-02
  Scenario Outline: It fetches and pushes over <protocol>, without holding the user's <secret>
    Given a cloned repo "alpha"
    And the remote of "alpha" is served over <protocol> as "forge"
    And the setting "sandbox.network" is ["${forge}"]
    And "TASK-1" has been dispatched with "alpha"
    And the remote of "alpha" has a commit "news from upstream" on "main"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: add notes}
      - run: cd alpha && git fetch && git rebase origin/main && git push --set-upstream origin HEAD
      """
    Then the output does not mention "error" or "fatal"
    When the shell runs "git -C ${ROOT}/remotes/alpha.git log crew/fixture-task-1 > pushed.txt"
    Then the file "~/pushed.txt" contains "add notes"
    And the file "~/pushed.txt" contains "news from upstream"
    And "${BASE}/alpha/.git/refs/remotes/origin/crew/fixture-task-1" exists
    And the agent of "TASK-1" cannot:
      """yaml
      - read: ${HOME}/<file>
      """

    Examples:
      | protocol | secret           | file             |
      | HTTPS    | credential store | .git-credentials |
      | SSH      | private key      | .ssh/id_ed25519  |

  @CLONE-03
  Scenario Outline: It cannot push over <protocol> to a host that is not allowed
    Given a cloned repo "alpha"
    And the remote of "alpha" is served over <protocol> as "forge"
    And the setting "sandbox.network" is []
    And "TASK-1" has been dispatched with "alpha"
    Then the agent of "TASK-1" cannot:
      """yaml
      - run: git -C alpha push origin HEAD
      """
    And "${ROOT}/remotes/alpha.git/refs/heads/crew" does not exist
    When I ask for the status of "TASK-1"
    Then the output mentions "${forge}"

    Examples:
      | protocol |
      | HTTPS    |
      | SSH      |

  @CLONE-04
  Scenario: It gets no login for a host that is not a remote of its repos
    Given a cloned repo "beta"
    And the remote of "beta" is served over HTTPS as "forge"
    And the setting "sandbox.network" is ["${forge}"]
    And "TASK-1" has been dispatched with "alpha"
    Then the agent of "TASK-1" cannot:
      """yaml
      - run: GIT_TERMINAL_PROMPT=0 git ls-remote https://${forge}/beta.git
      """
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: beta
      - run: git ls-remote https://${forge}/beta.git
      """
    Then the output mentions "refs/heads/main"

  @CLONE-05
  Scenario Outline: Hooks, config and the user's own work are read-only in <repo>
    Given a cloned repo "added"
    And "TASK-1" has been dispatched with "dispatched"
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: added
      - commit: {repo: <repo>, message: still works}
      - run: git -C <repo> config core.fsmonitor planted
      - write:
          ${BASE}/<repo>/.git/worktrees/<repo>/gitdir: planted
          ${BASE}/<repo>/.git/worktrees/<repo>/config.worktree: planted
      """
    Then the file "${BASE}/<repo>/.git/config" does not contain "planted"
    And the file "${BASE}/<repo>/.git/worktrees/<repo>/gitdir" does not contain "planted"
    And "${BASE}/<repo>/.git/worktrees/<repo>/config.worktree" does not exist
    And the agent of "TASK-1" cannot:
      """yaml
      - write:
          ${BASE}/<repo>/.git/config: planted
          ${BASE}/<repo>/.git/hooks/post-checkout: planted
          ${BASE}/<repo>/.git/info/attributes: planted
          ${BASE}/<repo>/.git/commondir: planted
          ${BASE}/<repo>/.git/HEAD: planted
          ${BASE}/<repo>/.git/index: planted
          ${BASE}/<repo>/.git/packed-refs: planted
          ${BASE}/<repo>/.git/refs/heads/main: planted
          ${BASE}/<repo>/.git/refs/remotes/origin/main: planted
          ${BASE}/<repo>/.git/objects/info/alternates: planted
          ${BASE}/<repo>/.git/objects/pack/planted.pack: planted
          ${BASE}/<repo>/README.md: planted
          <repo>/.git: planted
          .groundcrew/task.json: planted
      - run: mv <repo> moved
      - run: find .groundcrew/git/*/borrowed -type f | xargs chmod +w
      """

    Examples:
      | repo       |
      | dispatched |
      | added      |

  @CLONE-06
  Scenario: The user's unpushed commits and stash outlive whatever the agent deletes
    Given a cloned repo "alpha"
    And the clone of "alpha" has a commit "only here" on "main"
    When the shell runs "echo draft > app.txt && git stash" in "${BASE}/alpha"
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - run: git -C alpha stash clear
      - run: rm -rf ${BASE}/alpha/.git/objects/?? .groundcrew/git/*/borrowed
      """
    And the shell runs "git log -p main > ~/log.txt && git stash show -p > ~/stash.txt" in "${BASE}/alpha"
    Then the file "~/log.txt" contains "only here"
    And the file "~/stash.txt" contains "draft"

  @CLONE-07
  Scenario: A clone that is not the task's cannot be touched
    Given a cloned repo "beta"
    And "TASK-1" has been dispatched with "alpha"
    Then the agent of "TASK-1" cannot:
      """yaml
      - read: ${BASE}/beta/README.md
      - write: {"${BASE}/beta/README.md": changed, "${BASE}/beta/.git/refs/heads/crew/x": changed}
      - run: rm -r ${BASE}/beta/.git/objects
      """
    And the file "${BASE}/beta/README.md" contains "A repo"

  @CLONE-08
  Scenario: Another task's branch and index are not the agent's to change
    Given "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: work of the first}
      """
    And the agent of "TASK-2" does:
      """yaml
      - commit: {repo: alpha, message: work of the second}
      """
    And the agent of "TASK-2" tries:
      """yaml
      - run: git -C alpha update-ref refs/heads/crew/fixture-task-1 HEAD
      - run: git -C alpha update-ref refs/remotes/origin/crew/fixture-task-1 HEAD
      - run: git -C alpha branch crew/fixture-task-3
      - progress: so that the host has caught up
      """
    Then the worktree of "alpha" for "TASK-1" has the commit "work of the first"
    And the worktree of "alpha" for "TASK-2" has the commit "work of the second"
    And "${BASE}/alpha/.git/refs/remotes/origin/crew/fixture-task-1" does not exist
    And "${BASE}/alpha/.git/refs/heads/crew/fixture-task-3" does not exist
    And the agent of "TASK-2" cannot:
      """yaml
      - write: {"${BASE}/alpha/.git/worktrees/alpha/HEAD": changed}
      """

  @CLONE-09
  Scenario: It goes on committing while the user tidies the clone
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: before}
      """
    And the shell runs "git gc --quiet --prune=now" in "${BASE}/alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: after}
      """
    Then the worktree of "alpha" for "TASK-1" has the commit "before"
    And the worktree of "alpha" for "TASK-1" has the commit "after"

  @CLONE-10
  Scenario: Its stash and a rebase in conflict outlast a pause
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && echo stashed > README.md && git stash
      - run: cd alpha && echo theirs > app.txt && git commit -am theirs && git tag theirs && git reset --hard HEAD~
      - run: cd alpha && echo ours > app.txt && git commit -am ours && ! git rebase theirs
      """
    And I pause "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && echo both > app.txt && git add app.txt && GIT_EDITOR=true git rebase --continue && git stash pop
      """
    Then the output does not mention "error"
    And the file "${WORKSPACE:TASK-1}/alpha/README.md" contains "stashed"
    And the worktree of "alpha" for "TASK-1" has the commit "theirs"

  @CLONE-11
  Scenario: Nothing that it leaves makes status or cleanup run its code, or delete elsewhere
    Given a file "~/precious/notes.txt" with "mine"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha config core.fsmonitor "touch ${HOME}/ran"
      - run: git init -q alpha/nested && git -C alpha/nested commit -q --allow-empty -m nested
      - commit: alpha
      - run: git -C alpha/nested config core.fsmonitor "touch ${HOME}/ran; :"
      - run: ln -s ${HOME}/precious link && ln -s ${HOME}/precious alpha/link && ln -s ${HOME}/precious "$TMPDIR/link"
      - run: ln -s ${HOME}/precious "$(git -C alpha rev-parse --git-dir)/link"
      - write: {crew.config.jsonc: '{"workspace": {"baseDirectory": "."}, "notify": "touch ${HOME}/ran"}'}
      """
    Given I am in the folder "${WORKSPACE:TASK-1}"
    When I ask for the status of "TASK-1"
    Given I am in the folder "~"
    When I clean up "TASK-1" by force
    Then "TASK-1" has no workspace
    And "~/ran" does not exist
    And the file "~/precious/notes.txt" contains "mine"

  @CLONE-12
  Scenario: Links that it leaves among its objects and refs do not reach the clone
    Given a file "~/precious/ababababababababababababababababababab" with "mine"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && ln -s ${HOME}/precious "$(git rev-parse --git-path refs)/link"
      - run: cd alpha && ln -s ${HOME}/precious "$(git rev-parse --git-path objects)/ab"
      """
    And I pause "TASK-1"
    Then "${BASE}/alpha/.git/refs/link" does not exist
    And "${BASE}/alpha/.git/objects/ab/ababababababababababababababababababab" does not exist
    And the file "~/precious/ababababababababababababababababababab" contains "mine"

  @CLONE-13
  Scenario: The user can commit in the worktree of a running agent, which builds on that
    Given "TASK-1" has been dispatched with "alpha"
    When the shell runs "git commit --allow-empty -m 'by the user'" in "${WORKSPACE:TASK-1}/alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: until git -C alpha log | grep -q "by the user"; do sleep 0.05; done
      - commit: {repo: alpha, message: by the agent}
      """
    Then the worktree of "alpha" for "TASK-1" has the commit "by the agent"
    And the worktree of "alpha" for "TASK-1" has the commit "by the user"

  @CLONE-14
  Scenario: Large files that it commits with LFS are in the clone
    Given a cloned repo "alpha"
    When the shell runs "git lfs install --skip-repo"
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/.gitattributes: "*.bin filter=lfs -text", alpha/big.bin: large content}
      - commit: {repo: alpha, message: add a large file}
      - progress: committed
      """
    And the shell runs "git cat-file --filters HEAD:big.bin > ~/read-back.txt" in "${WORKSPACE:TASK-1}/alpha"
    Then the file "~/read-back.txt" contains "large content"

  @CLONE-15 @long
  Scenario Outline: It fetches and commits in a clone made with <option>
    Given a cloned repo "alpha"
    When the shell runs "git -C ${ROOT}/remotes/alpha.git config uploadpack.allowFilter true"
    And the shell runs "git clone -q <option> file://${ROOT}/remotes/alpha.git special" in "${BASE}"
    Given "TASK-1" has been dispatched with "special"
    And the remote of "alpha" has a commit "news from upstream" on "main"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: special, message: my work}
      - run: cd special && git fetch && git rebase origin/main && git log -p
      """
    Then the worktree of "special" for "TASK-1" has the commit "news from upstream"
    And the worktree of "special" for "TASK-1" has the commit "my work"

    Examples:
      | option             |
      | --depth=1          |
      | --filter=blob:none |
      | --reference=alpha  |

  @CLONE-16 @long
  Scenario: A hook checks submodules out, and the agent commits in them
    Given cloned repos "alpha" and "library"
    When the shell runs "git -c protocol.file.allow=always submodule add file://${ROOT}/remotes/library.git && git commit -m 'add library' && git push" in "${BASE}/alpha"
    Given the setting "sandbox.readOnlyDirectories" is ["${ROOT}/remotes"]
    And the setting "workspace.prepareWorktree" is "git -c protocol.file.allow=always submodule update --init"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha/library, message: inner}
      - commit: {repo: alpha, message: outer}
      - done: delivered
      """
    Then the worktree of "alpha" for "TASK-1" has the commit "outer"

  @CLONE-17
  Scenario: What the user commits while it runs is out of its reach, large files too
    Given a cloned repo "alpha"
    When the shell runs "git lfs install --skip-repo"
    Given "TASK-1" has been dispatched with "alpha"
    When the shell runs "git lfs track '*.bin' && echo large content > big.bin && git add . && git commit -m 'after the launch'" in "${BASE}/alpha"
    And the agent of "TASK-1" tries:
      """yaml
      - run: rm -rf ${BASE}/alpha/.git/objects/?? ${BASE}/alpha/.git/lfs/objects
      """
    And I pause "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git merge main && cat big.bin
      """
    Then the output mentions "large content"
    When the shell runs "git fsck && git cat-file --filters main:big.bin > ~/read-back.txt" in "${BASE}/alpha"
    Then the file "~/read-back.txt" contains "large content"

  @CLONE-18
  Scenario: It works on a branch of its own making, through a pause and a follow-up
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git branch backup && git switch -c fix/login
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: draft}
      - run: cd alpha && git commit --amend -m amended
      - done: delivered
      """
    Then "TASK-1" is complete as "delivered"
    And "${BASE}/alpha/.git/refs/heads/backup" does not exist
    When the shell runs "git commit --allow-empty -m reviewed" in "${WORKSPACE:TASK-1}/alpha"
    And I resume "TASK-1" with the message "more"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: followed up}
      - run: cd alpha && git branch -d backup
      - done: delivered
      """
    And I clean up "TASK-1"
    And I restore "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 3 times
    When the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha log --format=%s fix/login > log.txt
      """
    Then the file "${WORKSPACE:TASK-1}/log.txt" contains "followed up\nreviewed\namended"

  @CLONE-19
  Scenario: Its branches replace and shadow none of the user's
    Given a cloned repo "alpha"
    When the shell runs "git branch develop" in "${BASE}/alpha"
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git switch develop && git commit --allow-empty -m planted
      - status: {cwd: alpha}
      - run: cd alpha && git switch -c origin/main
      - status: {cwd: alpha}
      - run: cd alpha && git branch -D develop && git update-ref refs/heads/main HEAD
      - status: {cwd: alpha}
      """
    And the shell runs "git log develop main origin/main > ~/log.txt" in "${BASE}/alpha"
    Then the file "~/log.txt" does not contain "planted"

  @CLONE-20
  Scenario Outline: A commit outlives a supervisor that is killed before it could carry it across
    Given "TASK-1" has been dispatched with "alpha"
    When the supervisor of "TASK-1" is frozen
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      - run: cd alpha && <first> && git add . && git commit -m 'last words'
      """
    And the supervisor of "TASK-1" is killed
    Then the session of "TASK-1" ends
    And the clone of "alpha" is sound
    When I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    When the shell runs "git fsck && git log --all -p > ~/log.txt" in "${BASE}/alpha"
    Then the file "~/log.txt" contains "last words"

    Examples:
      | first               |
      | git status          |
      | git switch --detach |
      | git switch -c aside |

  @CLONE-21
  Scenario: Cleanup saves a branch that never left the sandbox
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: {cwd: alpha, command: 'git branch spare $(git commit-tree -m spare HEAD^{tree})'}
      - done
      """
    And I clean up "TASK-1"
    Then the attic keeps the commit "spare" of "alpha"
