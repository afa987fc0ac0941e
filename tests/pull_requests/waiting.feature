@core @long
Feature: What a follow-up waits for

  Background:
    Given a cloned repo "alpha"
    And a scripted forge
    And the setting "orchestrator.maximumInProgress" is 1
    And the setting "orchestrator.sessionLimitPercentage" is 85
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: work}
      - done: delivered
      """
    And the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """

  @PULL-17
  Scenario: A person who is attached
    Given I attach to "TASK-1"
    And the terminal is attached to "TASK-1"
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "a follow-up waits, since someone is attached"
    And the terminal is attached to "TASK-1"
    When the shell runs "tmux -L $GROUNDCREW_TMUX_SOCKET detach-client -s crew-fixture-task-1"
    And the orchestrator ticks
    Then the agent of "TASK-1" was given "--resume" and "> lint"

  @PULL-18
  Scenario: An agent that is ending its turn, whose slot no new task is promised or given
    Given the agent of "TASK-1" does:
      """yaml
      - run: crew activity working
      """
    And the backlog also lists:
      """yaml
      - {id: TASK-2, title: Later}
      """
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "its agent is still ending its turn" and "slots-full"
    And the agent of "TASK-1" was launched 1 time
    When the agent of "TASK-1" does:
      """yaml
      - run: crew activity turn-ended
      """
    And the orchestrator ticks
    Then the agent of "TASK-1" was given "--resume" and "> lint"
    And "TASK-2" is queued as "slots-full"

  @PULL-19
  Scenario: A profile at its usage limit
    Given the agent of "TASK-1" does:
      """yaml
      - run: crew activity turn-ended --used 90
      """
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "a follow-up waits, since profile scripted has used 90%"
    And the agent of "TASK-1" was launched 1 time
    When the setting "orchestrator.sessionLimitPercentage" is 95
    And the orchestrator ticks
    Then the agent of "TASK-1" was given "--resume" and "> lint"

  @PULL-20
  Scenario: A person who pauses it before its launch, and the message is kept for their resume
    Given the source fails on "update" with "down"
    And the orchestrator ticks
    When I pause "TASK-1"
    And the source recovers
    And the orchestrator ticks
    Then "TASK-1" is paused
    And the agent of "TASK-1" was launched 1 time
    When I resume "TASK-1"
    Then the agent of "TASK-1" was given "--resume" and "> lint"

  @PULL-23
  Scenario: A source that fails the claim and then refuses it, and nothing is lost
    Given the source fails on "update" with "down"
    And the orchestrator ticks
    And the source recovers
    And the source rejects claims with "it is claimed already"
    When the orchestrator ticks 2 times
    And I ask for the status
    Then the output mentions "its follow-up could not begin" and "it is claimed already"
    And the output does not mention "rounds used"
    And "TASK-1" is complete as "delivered"
    When the source recovers
    And the orchestrator ticks
    Then the agent of "TASK-1" was given "--resume" and "> lint"

  @PULL-24
  Scenario: A pull request that is merged before the launch gets no follow-up
    Given the source fails on "update" with "down"
    And the orchestrator ticks
    And the source recovers
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      state: merged
      """
    And I run crew with "start --dry-run"
    Then the output mentions "Would withdraw the follow-up"
    When the orchestrator ticks 2 times
    Then nothing is left of "TASK-1"
    And the agent of "TASK-1" was launched 1 time

  @PULL-25
  Scenario: One that is closed before the launch gets it once it is reopened
    Given the source fails on "update" with "down"
    And the orchestrator ticks
    And the source recovers
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      state: closed
      """
    And the orchestrator ticks
    Then "TASK-1" is complete as "delivered"
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the orchestrator ticks
    Then the agent of "TASK-1" was given "--resume" and "> lint"
