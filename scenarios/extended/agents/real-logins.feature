@extended @real-agents
Feature: The real claude and codex share one login with the user
  A stand-in plays the vendors' login servers. These run only under `make test-agents`.

  Background:
    Given a cloned repo "alpha"
    And the real agent CLIs, with a model that follows:
      """yaml
      - when: Work on
        steps:
          - run: echo half way | tr a-z A-Z
          - run: crew done
          - say: Finished.
      - when: Are you there
        steps:
          - say: Still here.
      """
    And the setting "agents" is null
    And the setting "orchestrator.maximumInProgress" is 8

  @REAL-20 @sandbox
  Scenario Outline: Eight of <agent> start on a token that has run out, beside the user's own
    Given claude and codex have a subscription whose token has run out
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And a backlog of 8 tasks for "alpha"
    When the orchestrator ticks
    And I run "<by hand> 'Are you there?'"
    Then the output mentions "Still here."
    And "TASK-1" is complete as "delivered"
    And "TASK-2" is complete as "delivered"
    And "TASK-3" is complete as "delivered"
    And "TASK-4" is complete as "delivered"
    And "TASK-5" is complete as "delivered"
    And "TASK-6" is complete as "delivered"
    And "TASK-7" is complete as "delivered"
    And "TASK-8" is complete as "delivered"
    When I run "<by hand> 'Are you there?'"
    Then the output mentions "Still here."
    And the login was renewed 1 time

    Examples:
      | agent  | by hand                          |
      | claude | claude -p                        |
      | codex  | codex exec --skip-git-repo-check |

  @REAL-21 @sandbox
  Scenario Outline: <agent> goes on when the token <changes> in the middle of its work
    Given claude and codex have a subscription whose token is fresh
    And the token <changes> just as the model is told "HALF WAY"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then "TASK-1" is complete as "delivered"
    And the login was renewed <renewals> times

    Examples:
      | agent  | changes     | renewals |
      | claude | runs out    | 1        |
      | claude | is replaced | 0        |
      | codex  | runs out    | 1        |
      | codex  | is replaced | 0        |

  @REAL-22 @sandbox
  Scenario Outline: What <agent> calls of its own accord raises no alarm
    Given claude and codex have a subscription whose token is fresh
    And the variable "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC" is unset
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then the screen of "TASK-1" shows "Finished."
    When I run "sleep 10; cat ${STATE}/*.jsonl"
    Then the output mentions "session_started"
    But the output does not mention "egress_denied"

    Examples:
      | agent  |
      | claude |
      | codex  |

  @REAL-23 @core
  Scenario Outline: Unconfined too, eight of <agent> cause one renewal
    Given claude and codex have a subscription whose token has run out
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And the setting "prompts.initial" is "Are you there?"
    And a backlog of 8 tasks for "alpha"
    When the orchestrator ticks
    Then the screen of "TASK-1" shows "Still here."
    And the screen of "TASK-4" shows "Still here."
    And the screen of "TASK-8" shows "Still here."
    And the login was renewed 1 time

    Examples:
      | agent  |
      | claude |
      | codex  |
