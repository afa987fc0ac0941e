@extended @core
Feature: A task's text stays text

  @TEXT-01
  Scenario: A long description arrives whole
    Given a text "long" of 60 KB
    And the backlog also lists:
      """yaml
      - {id: TASK-1, title: Long, description: "${long}"}
      """
    When the orchestrator ticks
    Then the agent of "TASK-1" was given "${long}"

  @TEXT-02
  Scenario: A description too large for an argument arrives as a file that the prompt names
    Given a text "huge" of 300 KB
    And the backlog also lists:
      """yaml
      - {id: TASK-1, title: Huge, description: "${huge}"}
      """
    When the orchestrator ticks
    Then the agent of "TASK-1" was given "${WORKSPACE:TASK-1}/.groundcrew/notes/prompt.md"
    And the file "${WORKSPACE:TASK-1}/.groundcrew/notes/prompt.md" contains "${huge}"

  @TEXT-03
  Scenario Outline: Nothing in a title is run, filled in or obeyed
    Given the setting "prompts.initial" is "{{title}} ({{id}})"
    And the backlog:
      | id     | title   |
      | TASK-1 | <title> |
    When the orchestrator ticks
    Then the agent of "TASK-1" was given "<title> (fixture:TASK-1)"
    And "~/ran" does not exist
    When I ask for the status of "TASK-1"
    Then the output mentions "<title>"

    Examples:
      | title                                  |
      | it's `touch ~/ran` or $(touch ~/ran)   |
      | '; touch ~/ran; '                      |
      | {{model}} {{prompt}} {{description}} é |
      | --version #(touch ~/ran) %s            |

  @TEXT-04
  Scenario: Terminal escapes reach neither the status nor the output of a tick
    Given the backlog also lists:
      """yaml
      - {id: TASK-1, title: "Say \"hi\" \e]0;owned\a\e[2J\0 there"}
      - {id: "T\e[2J", title: Waits, blocked: true}
      """
    When the orchestrator ticks
    Then the output is plain text
    And the agent of "TASK-1" was given "owned"
    When I ask for the status
    Then the output is plain text
    When I ask for the status of "TASK-1"
    Then the output mentions "owned"
    And the output is plain text

  @TEXT-05
  Scenario: A command that would hand the prompt to a second shell is refused before any claim
    Given the setting "agents.profiles.scripted.command" is "sh -c 'echo {{prompt}}'"
    And a backlog of 1 task
    When I try to start "TASK-1"
    Then it fails with exit code 1
    And the output mentions "agents.profiles.scripted.command" and "argument of its own"
    And the source heard nothing about "TASK-1"
