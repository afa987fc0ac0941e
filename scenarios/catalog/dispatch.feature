@catalog @core
Feature: Dispatch
  A tick turns ready tasks into workspaces with an agent in each, and says why the others wait.

  Background:
    Given a cloned repo "alpha"

  @DISPATCH-01
  Scenario: A ready task gets a worktree, a session and a claim
    Given the clone of "alpha" has a commit "never pushed" on "main"
    And the backlog:
      | id     | title                 | repos |
      | TASK-1 | Fix the <unique> page | alpha |
    When the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" is at "origin/main"
    And the agent of "TASK-1" was given "fixture:TASK-1" and "Fix the <unique> page"
    And the environment of the agent of "TASK-1" includes:
      """yaml
      GROUNDCREW_TASK_ID: fixture:TASK-1
      GROUNDCREW_WORKSPACE: ${WORKSPACE:TASK-1}
      """
    And the source heard "claimed" for "TASK-1"
    And the source acknowledged the claim of "TASK-1"

  @DISPATCH-02
  Scenario: No more tasks run than there are slots
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks for "alpha"
    When the orchestrator ticks 2 times
    Then "TASK-1" is running with a worktree of "alpha"
    And "TASK-2" is queued as "slots-full"
    And nothing is provisioned for "TASK-2"
    And the source heard nothing about "TASK-2"

  @DISPATCH-03
  Scenario: The higher priority takes the only slot
    Given the setting "orchestrator.maximumInProgress" is 1
    And the backlog:
      | id     | repos | priority |
      | TASK-1 | alpha | 1        |
      | TASK-2 | alpha | 10       |
      | TASK-3 | alpha | 2        |
    When the orchestrator ticks
    Then "TASK-2" is running with a worktree of "alpha"
    And nothing is provisioned for "TASK-1"
    And nothing is provisioned for "TASK-3"

  @DISPATCH-04
  Scenario: A blocked task waits for its blocker
    Given the backlog:
      | id     | repos | blocked |
      | TASK-1 | alpha | yes     |
    When the orchestrator ticks
    Then "TASK-1" is queued as "ineligible"
    And nothing is provisioned for "TASK-1"
    And the source heard nothing about "TASK-1"
    When the source unblocks "TASK-1"
    And the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"

  @DISPATCH-05
  Scenario: A task that is routed to no agent stays in the queue
    Given the setting "agents.default" is null
    When I ask for the status
    Then the output does not mention "ineligible"
    Given the backlog:
      | id            | repos |
      | TASK-<unique> | alpha |
    When the orchestrator ticks
    Then "TASK-<unique>" is queued as "ineligible"
    And nothing is provisioned for "TASK-<unique>"
    And the source heard nothing about "TASK-<unique>"
    And the source has "TASK-<unique>" as ready
    When I ask for the status
    Then the output mentions "TASK-<unique>" and "ineligible"

  @DISPATCH-06
  Scenario: A task whose repo is not cloned is skipped, visibly
    When I ask for the status
    Then the output does not mention "repo-not-on-disk"
    Given a backlog of 1 task for "gamma-<unique>"
    When the orchestrator ticks
    Then "TASK-1" is queued as "repo-not-on-disk" because of "gamma-<unique>"
    And nothing is provisioned for "TASK-1"
    And the source heard nothing about "TASK-1"
    And the source has "TASK-1" as ready
    And the log says that "TASK-1" was skipped as "repo-not-on-disk"
    When I ask for the status
    Then the output mentions "TASK-1", "repo-not-on-disk" and "gamma-<unique>"

  @DISPATCH-07
  Scenario: Force overrides eligibility, but never a missing repo
    Given the setting "agents.default" is null
    And the clone of "alpha" has a commit "never pushed" on "main"
    And the backlog:
      | id     | repos          | blocked |
      | TASK-1 | alpha          | yes     |
      | TASK-2 | gamma-<unique> |         |
    When I start "TASK-1" by force with the agent "scripted"
    Then "TASK-1" is running with a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" is at "origin/main"
    And the source acknowledged the claim of "TASK-1"
    When I try to start "TASK-2" by force with the agent "scripted"
    Then it fails with exit code 2
    And the error output mentions "gamma-<unique>" and "${BASE}"
    And nothing is provisioned for "TASK-2"
    And the source heard nothing about "TASK-2"
    And the source has "TASK-2" as ready
    And the log says that "TASK-2" was skipped as "repo-not-on-disk"

  @DISPATCH-08
  Scenario: A branch from earlier work is picked up again
    Given the clone of "alpha" has a commit "earlier work" on "crew/fixture-task-1"
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" has the commit "earlier work"

  @DISPATCH-09
  Scenario: A task that its source lists again is run again
    Given the source lists a task again once it completes
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - done: delivered
      - exit
      """
    Then "TASK-1" is complete as "delivered"
    And the source has "TASK-1" as ready
    When the orchestrator ticks
    Then the agent of "TASK-1" was launched 2 times
    And "TASK-1" is running with a worktree of "alpha"
    And the source heard "claimed", "completed" and "claimed" for "TASK-1"
    And each claim of "TASK-1" had a run id of its own
    And the source acknowledged the claim of "TASK-1"
