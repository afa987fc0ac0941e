@extended @core
Feature: Removal never loses work
  Cleanup, reap, rollback and reconcile first save to the attic whatever exists nowhere else.

  @REMOVE-01
  Scenario Outline: A commit that was never pushed outlives its worktree
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: {cwd: alpha, command: "<before>"}
      - write: {alpha/app.txt: mine}
      - commit: {repo: alpha, message: never pushed}
      - run: {cwd: alpha, command: "<after>"}
      """
    When I clean up "TASK-1" by force
    Then the output mentions "saved" and "crew restore"
    And nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "never pushed"

    Examples:
      | before                | after                                                  |
      | true                  | true                                                   |
      | git switch --detach   | true                                                   |
      | git switch --detach   | git switch -                                           |
      | git switch -c side    | git switch - && git branch -D side                     |
      | true                  | git reset --hard origin/main                           |
      | true                  | ! git rebase --force-rebase --exec false origin/main   |
      | true                  | git bisect start HEAD HEAD~2                           |
      | true                  | git worktree lock .                                    |
      | git switch --detach   | rm .git                                                |
      | git switch --detach   | cd .. && rm -r alpha                                   |

  @REMOVE-02
  Scenario: Work that is on the remote leaves nothing in the attic
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: pushed}
      - run: git -C alpha push origin HEAD
      - done
      """
    When I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    When I list the attic
    Then the output mentions "empty"

  @REMOVE-03
  Scenario: A reap saves commits and small ignored files, and lets generated folders go
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write:
          alpha/.gitignore: ".env\nnode_modules\nsecrets/\n"
          alpha/.env: TOKEN=1
          alpha/secrets/dev.key: KEY
          alpha/node_modules/left-pad/index.js: generated
      - commit: {repo: alpha, message: never pushed}
      - done
      """
    When the source moves "TASK-1" to done
    And the orchestrator ticks
    Then the output mentions "saved" and "crew restore"
    And nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "never pushed"
    And the attic has a file "alpha/.env" with "TOKEN=1"
    And the attic has a file "alpha/secrets/dev.key" with "KEY"
    And the attic has no file "index.js"

  @REMOVE-04
  Scenario: A failed launch deletes only the branch that it made
    Given cloned repos "alpha" and "beta"
    And the clone of "alpha" has a commit "earlier work" on "crew/fixture-task-1"
    And the setting "agents.profiles.scripted.command" is "no-such-agent"
    And the backlog:
      | id     | repos       |
      | TASK-1 | alpha, beta |
    When I try to start "TASK-1"
    Then "TASK-1" is complete as "failed" with the reason "launch"
    And "TASK-1" has no workspace
    And "${BASE}/beta/.git/refs/heads/crew/fixture-task-1" does not exist
    When I clean up "TASK-1"
    Then the clone of "alpha" keeps the commit "earlier work" on "crew/fixture-task-1"

  @REMOVE-05
  Scenario: A document in a workspace with no repo is saved
    Given "TASK-1" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - write: {research/findings.md: what I found}
      - done
      """
    When I clean up "TASK-1"
    Then the output mentions "findings.md"
    And nothing is left of "TASK-1"
    And the attic has a file "research/findings.md" with "what I found"

  @REMOVE-06
  Scenario: What a forced cleanup discards comes back, paused and resumable
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: first half}
      - artifact: {locator: pr-7, kind: pr}
      - write: {alpha/app.txt: second half, alpha/new.md: draft}
      - run: rm alpha/README.md
      """
    And I clean up "TASK-1" by force
    When I list the attic
    Then a line of the output mentions "fixture:TASK-1" and "1 commit"
    When I restore "TASK-1"
    Then "TASK-1" is paused
    And the worktree of "alpha" for "TASK-1" has the commit "first half"
    And the file "${WORKSPACE:TASK-1}/alpha/app.txt" contains "second half"
    And the file "${WORKSPACE:TASK-1}/alpha/new.md" contains "draft"
    And "${WORKSPACE:TASK-1}/alpha/README.md" does not exist
    When I resume "TASK-1"
    Then "TASK-1" is running with a worktree of "alpha"
    And the record of "TASK-1" includes:
      """yaml
      artifacts: [{locator: pr-7}]
      """

  @REMOVE-07
  Scenario: A dirty workspace whose record was lost stays, and is flagged
    Given "TASK-1" has been dispatched with "alpha"
    And a file "${WORKSPACE:TASK-1}/alpha/draft.md" with "half done"
    And I pause "TASK-1"
    When "${RECORD:TASK-1}" is deleted
    And the source moves "TASK-1" to done
    And the orchestrator ticks
    And I ask for the status
    Then the output mentions "fixture:TASK-1" and "unrecorded"
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And the output mentions "dirty" and "draft.md"
    And the file "${WORKSPACE:TASK-1}/alpha/draft.md" contains "half done"

  @REMOVE-08
  Scenario Outline: No git setting hides dirt from the guard
    Given "TASK-1" has been dispatched with "alpha"
    And the shell runs "<setting>" in "${WORKSPACE:TASK-1}/alpha"
    And a file "${WORKSPACE:TASK-1}/alpha/<file>" with "two\n"
    And the shell runs "! git status --porcelain | grep ." in "${WORKSPACE:TASK-1}/alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - done
      """
    Then it fails with exit code 1
    And the output mentions "dirty" and "<file>"
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And the output mentions "dirty" and "<file>"

    Examples:
      | setting                                                            | file    |
      | git config --global status.showUntrackedFiles no                   | new.md  |
      | git update-index --assume-unchanged app.txt                        | app.txt |
      | git update-index --skip-worktree app.txt                           | app.txt |
      | git config core.ignoreStat true; rm app.txt; git checkout app.txt  | app.txt |
      | git config core.fsmonitor 'printf x\\\\0'; git status; git status  | app.txt |

  @REMOVE-09
  Scenario: A worktree that cannot be checked counts as dirty
    Given "TASK-1" has been dispatched with "alpha"
    And a file "${WORKSPACE:TASK-1}/alpha/app.txt" with "half done"
    And a file "${BASE}/alpha/.git/worktrees/alpha/index" with "torn"
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And "TASK-1" is running
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    And the attic has a file "alpha/app.txt" with "half done"

  @REMOVE-10
  Scenario: Clearing a crashed dispatch saves what was already in the workspace
    Given a cloned repo "alpha"
    And a backlog of 1 task for "alpha"
    And the setting "workspace.prepareWorktree" is "git commit --allow-empty -m early; echo seed > db.sql; sleep 600"
    And the orchestrator is ticking in the background
    And the file "${WORKSPACE:TASK-1}/alpha/db.sql" contains "seed"
    When the orchestrator is killed
    And the orchestrator ticks
    Then nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "early"
    And the attic has a file "alpha/db.sql" with "seed"

  @REMOVE-11
  Scenario: The attic is emptied by task or by age, and only when asked
    Given the agent will:
      """yaml
      - write: {notes.md: mine}
      - run: git -C alpha commit --allow-empty -m "for $GROUNDCREW_TASK_ID"
      - done
      """
    And "TASK-1" has been dispatched with "alpha"
    And "TASK-10" has been dispatched with "alpha"
    And "TASK-1" is complete as "delivered"
    And "TASK-10" is complete as "delivered"
    And I clean up everything
    When I try to empty the attic
    Then it fails with exit code 1
    When I empty the attic of what is over 30 days old
    And I empty the attic of "TASK-1"
    Then the clone of "alpha" does not keep the commit "for fixture:TASK-1"
    And the clone of "alpha" keeps the commit "for fixture:TASK-10"
    When I empty the attic of what is over 0 days old
    Then the clone of "alpha" does not keep the commit "for fixture:TASK-10"
    And the attic has no file "notes.md"

  @REMOVE-12
  Scenario: Restore overwrites no newer workspace
    Given "TASK-1" has been dispatched
    And a file "${WORKSPACE:TASK-1}/notes.md" with "first try"
    And I clean up "TASK-1"
    And the source moves "TASK-1" to ready
    And I start "TASK-1"
    And a file "${WORKSPACE:TASK-1}/notes.md" with "second try"
    When I try to restore "TASK-1"
    Then it fails with exit code 1
    And the file "${WORKSPACE:TASK-1}/notes.md" contains "second try"
    And the attic has a file "notes.md" with "first try"

  @REMOVE-13
  Scenario: A folder that git does not know goes only by force, and is saved
    Given "TASK-1" has been dispatched with "alpha"
    And I pause "TASK-1"
    And a file "${WORKSPACE:TASK-1}/alpha/draft.md" with "half done"
    And "${BASE}/alpha/.git/worktrees" is deleted
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And the output mentions "--force"
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    And the attic has a file "alpha/draft.md" with "half done"
