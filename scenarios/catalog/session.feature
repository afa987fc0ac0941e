@catalog @core
Feature: Sessions
  A session can be closed and reopened without touching the work, and status tells when tmux disagrees.

  Background:
    Given "TASK-1" has been dispatched with "alpha"

  @SESSION-01
  Scenario: Pausing closes the session and keeps the work
    Given the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: first half}
      - write: {alpha/draft.md: second half}
      """
    When I pause "TASK-1"
    Then "TASK-1" is paused
    And the session of "TASK-1" ends
    And "TASK-1" has a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" has the commit "first half"
    And the file "${WORKSPACE:TASK-1}/alpha/draft.md" contains "second half"
    When I resume "TASK-1"
    Then "TASK-1" is running

  @SESSION-02
  Scenario: Resuming reopens a workspace and never makes one
    Given a file "${WORKSPACE:TASK-1}/alpha/draft.md" with "half done"
    And I pause "TASK-1"
    When I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-1" was given "--resume"
    And "TASK-1" is running with a worktree of "alpha"
    And the file "${WORKSPACE:TASK-1}/alpha/draft.md" contains "half done"
    And the record of "TASK-1" includes:
      """yaml
      resumeCount: 1
      """
    When I pause "TASK-1"
    And I resume "TASK-1"
    Then the record of "TASK-1" includes:
      """yaml
      resumeCount: 2
      """
    When I pause "TASK-1"
    And "${WORKSPACE:TASK-1}" is deleted
    And the shell runs "git worktree prune" in "${BASE}/alpha"
    And I try to resume "TASK-1"
    Then it fails with exit code 1
    And "TASK-1" has no workspace
    And "TASK-1" has no session

  @SESSION-03
  Scenario: Status flags a session without a run, and a run without a session
    When I ask for the status
    Then the output mentions "TASK-1"
    But the output does not mention "dead" or "stray"
    Given a session for "TASK-<unique>" that crew did not start
    When I ask for the status
    Then the output mentions "stray" and "TASK-<unique>"
    When the session of "TASK-<unique>" is killed
    And I ask for the status
    Then the output does not mention "dead" or "stray"
    When the session of "TASK-1" is killed
    And I ask for the status
    Then the output mentions "TASK-1"
    And the output mentions one of "dead" or "stray"
