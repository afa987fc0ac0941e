@extended @core
Feature: Beyond the catalog
  Where the specification leaves an implementation free, this crew promises more.

  @FLOW-04
  Scenario: A progress note reaches the source
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - progress: halfway there
      """
    Then the source heard "claimed" and "progress" for "TASK-1"
    And the "progress" event for "TASK-1" includes:
      """yaml
      note: halfway there
      """
    And "TASK-1" is running
    And crew itself contacted no forge

  @BEYOND-01
  Scenario: Starting a task whose launch fails exits 1
    Given the setting "agents.profiles.scripted.command" is "no-such-agent {{prompt}}"
    And a backlog of 1 task
    When I try to start "TASK-1"
    Then it fails with exit code 1
    And "TASK-1" is complete as "failed" with the reason "launch"

  @BEYOND-02
  Scenario: A refusal over uncommitted changes says that the workspace is dirty
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - write: {alpha/draft.md: not committed}
      - done: delivered
      """
    Then it fails
    And the output mentions "dirty"
    When I try to clean up "TASK-1"
    Then it fails
    And the output mentions "dirty"

  @BEYOND-03
  Scenario: Status names a run's repos, even when the source is down
    Given "TASK-1" has been dispatched with "alpha-<unique>"
    And the source fails on "list" with "tracker is down"
    When I ask for the status
    Then the output mentions "unavailable" and "alpha-<unique>"
