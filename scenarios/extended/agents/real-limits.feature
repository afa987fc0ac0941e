@extended @real-agents
Feature: The real agent CLIs, stopped by a limit or a reboot

  Background:
    Given a cloned repo "alpha"
    And a file "~/todo.txt" with "Write the notes repo:alpha id:notes\n"
    And the real agent CLIs, with a model that follows:
      """yaml
      - when: Write the notes
        steps:
          - run: touch began; sleep 60
      - when: Carry on
        steps:
          - run: crew done --outcome stopped --allow-dirty
          - say: Finished.
      """
    And the settings:
      """yaml
      sources: null
      agents: null
      sandbox: {network: ["${model}"]}
      """

  @REAL-LIMIT-01 @sandbox
  Scenario Outline: <agent> is paused for its tokens
    Given the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And the setting "limits.tokens" is 1
    When the orchestrator ticks
    Then "todo-txt:notes" is paused
    And the status comes to mention "limits.tokens"

    Examples:
      | agent  |
      | claude |
      | codex  |

  @REAL-LIMIT-02 @sandbox
  Scenario Outline: <agent> carries on in its conversation after a reboot
    Given the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And the orchestrator ticks
    And "${WORKSPACE:todo-txt:notes}/alpha/began" exists
    When the machine reboots
    And the orchestrator ticks
    Then "todo-txt:notes" is complete as "stopped"
    And the model's latest request holds "touch began"

    Examples:
      | agent  |
      | claude |
      | codex  |
