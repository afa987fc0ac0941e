@extended
Feature: Starting a source of one's own

  @OWNSOURCE-01 @sandbox
  Scenario: A new bundle works as it is written, confined
    When I run crew with "source new mine"
    Then the output mentions "crewspec source"
    Given the setting "sources" is [{kind: mine}]
    When the orchestrator ticks
    And the agent of "mine:HELLO-1" does:
      """yaml
      - done: delivered
      """
    And the orchestrator ticks 2 times
    Then "mine:HELLO-1" is complete as "delivered"
    And the agent of "mine:HELLO-1" was launched 1 time

  @OWNSOURCE-02 @core
  Scenario Outline: A name that is taken or unusable is refused
    When I try to run crew with "source new <name>"
    Then it fails with exit code 1
    And the error output mentions "<cause>"
    And "${CONFIG}/task-sources/<name>/source.py" does not exist

    Examples:
      | name    | cause       |
      | fixture | exists      |
      | linear  | exists      |
      | ../up   | cannot name |
