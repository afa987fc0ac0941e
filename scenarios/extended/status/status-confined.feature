@extended @sandbox
Feature: Status and notifications for a confined agent

  @STATUS-16
  Scenario: A denied host needs attention until the config allows it
    Given a loopback server "registry"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" tries:
      """yaml
      - fetch: http://${registry}/
      """
    And I ask for the status
    Then a line of the output mentions "additionalNetwork" and "${registry}"
    When the setting "sandbox.additionalNetwork" is ["${registry}"]
    And I ask for the status
    Then the output does not mention "denied"

  @NOTIFY-06
  Scenario: The command runs outside the sandbox, once, when the agent completes
    Given the setting "notify" is "cat >> ~/heard"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - done
      """
    And the orchestrator ticks
    Then the JSON lines in "~/heard" are:
      """yaml
      - {event: completed, outcome: delivered}
      """
