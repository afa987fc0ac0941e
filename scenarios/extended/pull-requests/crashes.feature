@extended @core
Feature: SIGKILL at every call, with a forge
  As in dispatch/crashes.feature, and calls to the forge are crash points too.

  @KILL-31 @calls:22
  Scenario: A tick that reopens one task and publishes another
    Given a cloned repo "alpha"
    And a scripted forge
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: work}
      - done: delivered
      """
    And "TASK-2" has been dispatched with "alpha"
    And the agent of "TASK-2" does:
      """yaml
      - commit: {repo: alpha, message: other work}
      - done: delivered
      """
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed, log: too long}]
      """
    And the next command will be killed at one of its calls
    When the orchestrator is ticking in the background
    And the command has been killed
    And the orchestrator ticks
    Then the record, the machine and the source agree about "TASK-1"
    And the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-1" was given "--resume" and "> too long"
    And the scripted forge has 2 pull requests
    And the latest commits of "crew/fixture-task-2" at the remote of "alpha" are "other work"
    When the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    And the orchestrator ticks
    Then "TASK-1" is complete as "delivered"
