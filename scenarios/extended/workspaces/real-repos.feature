@extended @core
Feature: Real repos
  Clones come in many shapes, and their remotes are not always there.

  Background:
    Given a cloned repo "alpha"

  @REPO-01
  Scenario: Branches are cut from a fresh fetch, made once for a clone in a tick
    Given the remote of "alpha" has a commit "landed a minute ago" on "main"
    And a program "counted" that runs "echo fetched >> ${HOME}/fetches; exec git-upload-pack \"$@\""
    And the shell runs "git config remote.origin.uploadpack counted" in "${BASE}/alpha"
    And a backlog of 3 tasks for "alpha"
    When the orchestrator ticks
    Then the worktree of "alpha" for "TASK-1" has the commit "landed a minute ago"
    And the worktree of "alpha" for "TASK-3" has the commit "landed a minute ago"
    And the file "~/fetches" does not contain "fetched\nfetched"

  @REPO-02
  Scenario Outline: A remote that is away or hangs is a warning
    Given the shell runs "git config <key> '<value>'" in "${BASE}/alpha"
    And the setting "git.fetchTimeoutMilliseconds" is 300
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" is at "origin/main"
    And the log has a "fetch_failed" warning

    Examples:
      | key                      | value                 |
      | remote.origin.url        | ${ROOT}/unplugged.git |
      | remote.origin.uploadpack | sleep 600;            |

  @REPO-03
  Scenario Outline: Each repo's own default branch is the start
    Given the shell runs "git branch -m main <branch>" in "${ROOT}/remotes/alpha.git"
    And the remote of "alpha" has a commit "the latest" on "<branch>"
    And the shell runs "git fetch --prune; git remote set-head origin <note>" in "${BASE}/alpha"
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then the worktree of "alpha" for "TASK-1" is at "origin/<branch>"

    Examples:
      | branch  | note     |
      | master  | --auto   |
      | trunk   | --auto   |
      | develop | --delete |

  @REPO-04
  Scenario: A clone with no remote starts from its own main, whatever is checked out
    Given the shell runs "git remote remove origin; git switch -c mine" in "${BASE}/alpha"
    And the clone of "alpha" has a commit "my experiment" on "mine"
    When "TASK-1" has been dispatched with "alpha"
    Then the worktree of "alpha" for "TASK-1" is at "main"

  @REPO-05
  Scenario: In a repo with no commits, the agent makes the first
    Given the shell runs "git init fresh" in "${BASE}"
    And "TASK-1" has been dispatched with "fresh"
    When the agent of "TASK-1" does:
      """yaml
      - write: {fresh/README.md: hello}
      - commit: {repo: fresh, message: the very first}
      - run: test "$(git -C fresh rev-list --count HEAD)" = 1
      - done
      """
    And I ask for the status of "TASK-1"
    Then the output mentions "the very first"
    When I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    And the clone of "fresh" keeps the commit "the very first"

  @REPO-06
  Scenario: Submodules are checked out, guarded and saved
    Given a cloned repo "lib"
    And the shell runs "git config --global protocol.file.allow always"
    And the shell runs "git submodule add ../lib.git; git commit -m 'add lib'; git push" in "${BASE}/alpha"
    And the shell runs "git config --global diff.ignoreSubmodules all"
    And "TASK-1" has been dispatched with "alpha"
    And the file "${WORKSPACE:TASK-1}/alpha/lib/app.txt" contains "one"
    And a file "${WORKSPACE:TASK-1}/alpha/lib/app.txt" with "patched"
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And the output mentions "dirty" and "alpha/lib/app.txt"
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    And the attic has a file "alpha/lib/app.txt" with "patched"

  @REPO-07
  Scenario: LFS files arrive with their content, and are not taken for dirt
    Given a file "${BASE}/alpha/model.bin" with "weights"
    And the shell runs "git lfs install && git lfs track '*.bin' && git add . && git commit -m lfs && git push" in "${BASE}/alpha"
    When "TASK-1" has been dispatched with "alpha"
    Then the file "${WORKSPACE:TASK-1}/alpha/model.bin" contains "weights"
    When the shell runs "touch model.bin" in "${WORKSPACE:TASK-1}/alpha"
    And I clean up "TASK-1"
    Then nothing is left of "TASK-1"

  @REPO-08
  Scenario: LFS content that cannot be had is a warning
    Given a file "${BASE}/alpha/model.bin" with "weights"
    And the shell runs "git lfs install && git lfs track '*.bin' && git add . && git commit -m lfs && git push" in "${BASE}/alpha"
    And "${BASE}/alpha/.git/lfs" is deleted
    And "${ROOT}/remotes/alpha.git/lfs" is deleted
    When "TASK-1" has been dispatched with "alpha"
    Then the file "${WORKSPACE:TASK-1}/alpha/model.bin" contains "oid sha256"
    And the log has a "lfs_unavailable" warning for "TASK-1"

  @REPO-09
  Scenario: A task branch that is checked out elsewhere is named, and left alone
    Given the shell runs "git switch -c crew/fixture-task-1" in "${BASE}/alpha"
    And the clone of "alpha" has a commit "by hand" on "crew/fixture-task-1"
    And a backlog of 1 task for "alpha"
    When I try to start "TASK-1"
    Then it fails with exit code 1
    And the output mentions "crew/fixture-task-1" and "${BASE}/alpha"
    And "TASK-1" has no workspace
    And the clone of "alpha" keeps the commit "by hand" on "crew/fixture-task-1"

  @REPO-10
  Scenario Outline: Owners, spaces and accents in paths
    Given the setting "workspace.baseDirectory" is "~/<base>"
    And "TASK-1" has been dispatched with "<one>" and "<other>"
    And "TASK-1" is running with worktrees of "<one>" and "<other>"
    And a file "${WORKSPACE:TASK-1}/<other>/à faire.md" with "reste"
    When I try to clean up "TASK-1"
    Then the output mentions "dirty" and "<other>/à faire.md"
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    When I restore "TASK-1"
    Then the file "${WORKSPACE:TASK-1}/<other>/à faire.md" contains "reste"

    Examples:
      | base             | one      | other      |
      | code             | acme/api | globex/api |
      | Mes Projets l'été | café     | mon dépôt  |

  @REPO-11
  Scenario: A base directory that is a symbolic link
    Given the shell runs "ln -s dev linked"
    And the setting "workspace.baseDirectory" is "~/linked"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: the work}
      - done
      """
    And I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "the work"

  @REPO-12
  Scenario Outline: A repo outside the base directory, or inside a workspace, is never claimed
    Given the setting "workspace.worktreeDirectory" is "${BASE}/work"
    And the shell runs "git init outside; git init dev/work/other-task/planted"
    And the backlog also lists:
      """yaml
      - {id: TASK-1, title: Escape, repos: ["<repo>"]}
      """
    When the orchestrator ticks
    Then "TASK-1" is queued as "ineligible" because of "no repo name"
    When I try to start "TASK-1" by force
    Then it fails
    And the source heard nothing about "TASK-1"
    And nothing is provisioned for "TASK-1"

    Examples:
      | repo                    |
      | ../outside              |
      | alpha/../../outside     |
      | ${HOME}/outside         |
      | work/other-task/planted |

  @REPO-13
  Scenario Outline: A hook that fails or hangs is rolled back, with its output shown
    Given the settings:
      """yaml
      workspace:
        prepareWorktree: echo resolving; echo lockfile is stale >&2; <ending>
        prepareTimeoutMilliseconds: 2000
      """
    And a backlog of 1 task for "alpha"
    When I try to start "TASK-1"
    Then it fails with exit code 1
    And the output mentions "<cause>" and "lockfile is stale"
    And "TASK-1" is complete as "failed"
    And "TASK-1" has no workspace
    And "TASK-1" has no branch
    And the source has "TASK-1" as failed

    Examples:
      | ending    | cause         |
      | exit 7    | exit status 7 |
      | sleep 600 | timed out     |

  @REPO-14
  Scenario: A hook that fails in repo add takes back only that repo
    Given a cloned repo "beta"
    And the setting "workspace.repositories.beta.prepareWorktree" is "echo $((6 * 7)) errors; false"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - write: {alpha/draft.md: half done}
      - repo-add: beta
      """
    Then it fails with exit code 1
    And the output mentions "42 errors"
    And "TASK-1" is running with a worktree of "alpha"
    And the file "${WORKSPACE:TASK-1}/alpha/draft.md" contains "half done"

  @REPO-15
  Scenario: The repo's own hook wins, then the one for that repo, then the general one
    Given cloned repos "beta" and "gamma"
    And a file "${BASE}/alpha/.groundcrew/config.json" with:
      """
      {"hooks": {"prepareWorktree": "echo its own > hook.txt"}}
      """
    And the shell runs "git add . && git commit -m hook && git push" in "${BASE}/alpha"
    And the settings:
      """yaml
      workspace:
        prepareWorktree: echo general > hook.txt
        repositories:
          alpha: {prepareWorktree: echo configured > hook.txt}
          beta: {prepareWorktree: echo configured > hook.txt}
      """
    When "TASK-1" has been dispatched with "alpha", "beta" and "gamma"
    Then the file "${WORKSPACE:TASK-1}/alpha/hook.txt" contains "its own"
    And the file "${WORKSPACE:TASK-1}/beta/hook.txt" contains "configured"
    And the file "${WORKSPACE:TASK-1}/gamma/hook.txt" contains "general"

  @REPO-16
  Scenario Outline: Ignored files that .worktreeinclude matches are there before the hook
    Given a file "${BASE}/alpha/.gitignore" with ".env*\ncerts/\n*.log\n"
    And the shell runs "git add . && git commit -m ignore && git push" in "${BASE}/alpha"
    And a file "${BASE}/alpha/.worktreeinclude" with "<patterns>"
    And a file "${BASE}/alpha/.env" with "TOKEN=1"
    And the shell runs "mkdir certs; touch certs/dev.pem .env.prod debug.log draft.md" in "${BASE}/alpha"
    And the setting "workspace.prepareWorktree" is "cp .env ../seen-by-hook"
    When "TASK-1" has been dispatched with "alpha"
    Then the file "${WORKSPACE:TASK-1}/seen-by-hook" contains "TOKEN=1"
    And "${WORKSPACE:TASK-1}/alpha/certs/dev.pem" exists
    And "${WORKSPACE:TASK-1}/alpha/.env.prod" does not exist
    And "${WORKSPACE:TASK-1}/alpha/debug.log" does not exist
    And "${WORKSPACE:TASK-1}/alpha/draft.md" does not exist
    When I clean up "TASK-1"
    Then the attic has no file ".env"

    Examples:
      | patterns                                             |
      | .env*\\n!.env.prod\\ncerts/\\ndraft.md\\n            |
      | .env*\\r\\n\\r\\n!.env.prod \\r\\ncerts/\\r\\ndraft.md |

  @REPO-30
  Scenario: In a reftable clone, a commit that a reset left behind is saved
    Given git is 2.48 or later
    And the shell runs "git refs migrate --ref-format=reftable" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: left behind}
      - run: cd alpha && git reset --hard HEAD~ && git reset --hard
      - done
      """
    When I clean up "TASK-1"
    Then the clone of "alpha" keeps the commit "left behind"

  @REPO-31
  Scenario Outline: With <setting>, an untouched submodule is clean and a changed one is not
    Given git is <version> or later
    And the variable "<variable>" is "<setting>"
    And the shell runs "git config --global protocol.file.allow always"
    And the shell runs "git init lib && cd lib && echo one > a && git add a && git commit -m a"
    And the shell runs "git init top && cd top && git submodule add ~/lib && git commit -m lib" in "${BASE}"
    And "TASK-1" has been dispatched with "top"
    When I clean up "TASK-1" as a dry run
    Given a file "${WORKSPACE:TASK-1}/top/lib/a" with "changed"
    When I try to clean up "TASK-1"
    Then the output mentions "dirty" and "top/lib/a"

    Examples:
      | variable               | setting  | version |
      | GIT_DEFAULT_HASH       | sha256   | 2.33    |
      | GIT_DEFAULT_REF_FORMAT | reftable | 2.45    |

  @REPO-32
  Scenario: crew's own git runs no hook that is set in config
    Given git is 2.54 or later
    And a file "~/.gitconfig" with:
      """
      [user]
      name = Scenario
      email = scenario@example.invalid
      [hook "mine"]
      command = "echo ran >> ~/ran; :"
      event = reference-transaction
      event = post-index-change
      event = post-checkout
      """
    And the shell runs "git branch control && rm ~/ran" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    And a file "${WORKSPACE:TASK-1}/alpha/app.txt" with "half done"
    When I clean up "TASK-1" by force
    And I restore "TASK-1"
    Then the file "${WORKSPACE:TASK-1}/alpha/app.txt" contains "half done"
    But "~/ran" does not exist
