@extended @real-agents @sandbox
Feature: Talking to the real agent CLIs, and keeping them moving
  They run against a scripted model, and only under `make test-agents`.

  Background:
    Given a cloned repo "alpha"
    And the real agent CLIs, with a model that follows:
      """yaml
      - when: Ask me
        steps: [{say: "Red or blue?"}]
      - when: Be slow
        steps: [{run: "echo slow$((6 * 7)); sleep 6"}, {say: "Slow enough?"}]
      - when: "Here is a message"
        steps: [{say: "Anything else?"}]
      - when: Have a bad night
        steps:
          - refuse: {why: overloaded, times: 1}
          - run: echo first
          - refuse: {why: usage-limit, seconds: 6}
          - say: I think that is it.
          - run: crew done
          - say: Finished.
      """
    And the settings:
      """yaml
      sources: null
      agents: null
      sandbox: {network: ["${model}"]}
      """

  @REAL-TALK-01
  Scenario Outline: <agent> takes messages as text, at its prompt and at work, and none in a dialog
    Given a file "~/todo.txt" with "Ask me repo:alpha id:one agent:<agent>\n"
    And a text "long" of 60 KB
    When the orchestrator ticks
    Then the status comes to mention "Red or blue?"
    When I resume "todo-txt:one" with the message "${long} the end"
    Then the output mentions "has received the message"
    And the model's latest request holds "${long} the end"
    And the status comes to mention "Anything else?"
    When I resume "todo-txt:one" with the message "!touch ran\e[201~\r/exit"
    Then the model's latest request holds "!touch ran\\x1b[201~\\r/exit"
    And the status comes to mention "Anything else?"
    When I resume "todo-txt:one" with the message "Be slow"
    Then the screen of "todo-txt:one" shows "sleep 6"
    When I resume "todo-txt:one" with the message "Meanwhile, tangerine"
    Then the model's latest request holds "slow42" and "Meanwhile, tangerine"
    And the status comes to mention "Anything else?"
    When the shell runs "t='tmux -L scenario send-keys'; $t -l /model; sleep 1; $t Enter; sleep 1"
    And I try to resume "todo-txt:one" with the message "marmalade"
    Then the output mentions "was not given the message" and "dialog"

    Examples:
      | agent  |
      | claude |
      | codex  |

  @REAL-MOVE-01
  Scenario Outline: <agent> gets past an overload, a usage limit and a forgotten done
    # codex retries an overload by itself for over half a minute.
    Given claude and codex have a subscription whose token is fresh
    And the setting "sandbox" is null
    And a file "~/todo.txt" with "Have a bad night repo:alpha id:one agent:<agent>\n"
    When the orchestrator ticks
    Then "todo-txt:one" is complete as "delivered"
    And the file "${STATE}/runs/todo-txt-one.json" contains "carried_on", "continued" and "reminded"

    Examples:
      | agent  |
      | claude |
      | codex  |
