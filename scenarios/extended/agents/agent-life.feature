@extended @core
Feature: An agent's life
  A session lasts exactly as long as its agent, and crew's state follows the XDG defaults.

  @LIFE-01
  Scenario: The session stays open after done, and ends with its agent
    Given the agent will:
      """yaml
      - done: delivered
      - wait: goodbye
      """
    And "TASK-1" has been dispatched
    Then the agent of "TASK-1" has run "done"
    And it succeeds
    And "TASK-1" is complete as "delivered"
    And the session of "TASK-1" is alive
    When the agents get the signal "goodbye"
    Then the session of "TASK-1" ends
    And "TASK-1" is complete as "delivered"

  @LIFE-02
  Scenario: An agent reports to the default state folder when no variable names another
    Given the variable "XDG_STATE_HOME" is unset
    And the variable "XDG_CONFIG_HOME" is unset
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    Then the file "~/.local/state/groundcrew/runs/fixture-task-1.json" contains "delivered"
    And "${STATE}" does not exist
