@catalog @core
Feature: Crashes and recovery
  Any process may die at any moment. What is on disk afterwards is put right, and no work is lost.

  Background:
    Given a cloned repo "alpha"

  @CRASH-01
  Scenario: A restart after SIGKILL leaves a running task running, once
    Given the source never moves its tasks
    And a backlog of 1 task for "alpha"
    And the orchestrator is watching in the background
    And "TASK-1" is running with a worktree of "alpha"
    When the orchestrator is killed
    And the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the clone of "alpha" has 1 worktree
    And there is 1 session
    And the agent of "TASK-1" was launched 1 time
    And the source heard "claimed" for "TASK-1"
    And the source acknowledged the claim of "TASK-1"

  @CRASH-02
  Scenario: Forced cleanup removes an orphan folder only at the task's own path
    Given a file "${WORKSPACE:TASK-1}/alpha/left-over.txt" with "git does not know this"
    And a file "${WORKSPACE:TASK-1}-notes/keep.txt" with "a similar name"
    And a file "~/precious/keep.txt" with "somewhere else"
    When I clean up "TASK-1" by force
    Then "TASK-1" has no workspace
    And "${WORKSPACE:TASK-1}-notes/keep.txt" exists
    When I try to clean up "${HOME}/precious" by force
    Then it fails with exit code 1
    When I try to clean up "../../../precious" by force
    Then it fails with exit code 1
    And "~/precious/keep.txt" exists

  @CRASH-03
  Scenario: Cleanup refuses a dirty worktree unless forced
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/app.txt: changed, alpha/<unique>.md: new}
      - done: {outcome: delivered, allow-dirty: true}
      """
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And the output mentions "app.txt" and "<unique>.md"
    But the output does not mention "README.md"
    And "TASK-1" has a worktree of "alpha"
    And the file "${WORKSPACE:TASK-1}/alpha/app.txt" contains "changed"
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"

  @CRASH-04
  Scenario: A record with nothing behind it is cleared, but not while tmux cannot be asked
    Given "TASK-1" has been dispatched with "alpha"
    And the session of "TASK-1" is killed
    And "${WORKSPACE:TASK-1}" is deleted
    And the shell runs "git worktree prune" in "${BASE}/alpha"
    And a program "tmux" that runs "echo out of order >&2; exit 70"
    When I try to clean up "TASK-1"
    Then the record of "TASK-1" includes:
      """yaml
      state: running
      """
    And the clone of "alpha" keeps the commit "seed app.txt" on "crew/fixture-task-1"
    And the source heard "claimed" for "TASK-1"
    When "${ROOT}/bin/tmux" is deleted
    And I clean up "TASK-1"
    Then "TASK-1" has no record

  @CRASH-05
  Scenario: What a kill during provisioning left behind is collected, and logged
    Given the setting "workspace.prepareWorktree" is "touch ${ROOT}/hook-started; sleep 600"
    And a backlog of 1 task for "alpha"
    And the orchestrator is ticking in the background
    And "${ROOT}/hook-started" exists
    And "TASK-1" is provisioning
    And "TASK-1" has a worktree of "alpha"
    When the orchestrator is killed
    # Blocked, so that the next tick clears up and does not start it over.
    And the source blocks "TASK-1"
    And the orchestrator ticks
    Then "TASK-1" has no workspace
    And "TASK-1" has no session
    And "TASK-1" has no record
    And the log has a "reconcile_gc_worktree" event for "TASK-1"
    And the log has a "reconcile_gc_run_record" event for "TASK-1"
    # No session was ever launched, so none was removed.
    But the file "${STATE}/groundcrew.jsonl" does not contain "reconcile_gc_session"
