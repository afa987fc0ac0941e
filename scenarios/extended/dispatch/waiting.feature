@extended @core
Feature: Why a task waits
  The tick, its dry run and status make one plan, so they agree on what starts and on why the
  rest does not.

  @WAIT-01
  Scenario: A source's words for a rejection do not make it look like a blocker
    Given a backlog of 1 task
    And the source rejects claims with "blocked by release freeze"
    When I try to start "TASK-1"
    Then it fails
    And the error output mentions "blocked by release freeze"
    But the output does not mention "--force"
    When I ask for the status of "TASK-1"
    Then the output mentions "blocked by release freeze"
    But the output does not mention "--force"

  @WAIT-02
  Scenario: Status says that every slot is taken only when it is
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks
    When I ask for the status of "TASK-2"
    Then the output mentions "slots-full" and "the tasks ahead of it"
    But the output does not mention "every slot is taken"
    When the orchestrator ticks
    And I ask for the status of "TASK-2"
    Then the output mentions "every slot is taken"

  @WAIT-03
  Scenario: With no slots at all, status names the setting
    Given the setting "orchestrator.maximumInProgress" is 0
    And a backlog of 1 task
    When I ask for the status of "TASK-1"
    Then the output mentions "orchestrator.maximumInProgress"
    But the output does not mention "every slot is taken"

  @WAIT-04
  Scenario: A launch that will fail is not promised
    Given the setting "agents.profiles.scripted.command" is "no-such-agent {{prompt}}"
    And a backlog of 4 tasks
    When the orchestrator ticks as a dry run
    Then a line of the output mentions "TASK-1", "fail" and "no-such-agent"
    And a line of the output mentions "TASK-4" and "waits"
    But the output does not mention "Would start"
    When I ask for the status of "TASK-1"
    Then the output mentions "will fail" and "no-such-agent"
    When the orchestrator ticks
    Then "TASK-1" is complete as "failed" with the reason "launch"
    And "TASK-4" is queued as "ineligible"

  @WAIT-05
  Scenario: A mistake in the config that stops the tick stops its dry run, and status says so
    Given the setting "prompts.promptFile" is "no-such-prompt.md"
    And a backlog of 1 task
    When I try to start "TASK-1" as a dry run
    Then it fails
    And the error output mentions "no-such-prompt.md"
    When I ask for the status
    Then a line of the output mentions "TASK-1" and "ineligible"
    And the output mentions "no-such-prompt.md"

  @WAIT-06
  Scenario: Another task's folder in the way is foreseen
    Given a backlog of 1 task
    And a file "${WORKSPACE:TASK-1}/.groundcrew/task.json" with:
      """
      {"version": 1, "taskId": "fixture:task_1", "branch": "crew/fixture-task-1", "repos": []}
      """
    When the orchestrator ticks as a dry run
    Then a line of the output mentions "TASK-1", "clashes" and "fixture:task_1"
    But the output does not mention "Would start"

  @WAIT-07
  Scenario: A halt that the next tick will call is foreseen
    Given the setting "orchestrator.maximumInProgress" is 3
    And a backlog of 4 tasks
    And the agent will:
      """yaml
      - exit: 1
      """
    When the orchestrator ticks
    Then there are 0 sessions
    When the orchestrator ticks as a dry run
    Then a line of the output mentions "TASK-4" and "halted"
    But the output does not mention "Would start"
    When I ask for the status of "TASK-4"
    Then the output mentions "halted"
    When the orchestrator ticks
    Then "TASK-4" is queued as "ineligible" because of "halted"

  @WAIT-08
  Scenario: Status calls no task ready while one profile's mistake stops the whole tick
    Given the setting "agents.profiles.other.command" is "sh -c 'agent {{prompt}}'"
    And the backlog:
      | id     | agent |
      | TASK-1 |       |
      | TASK-2 | other |
    When I try to run crew with "start"
    Then it fails
    And nothing is provisioned for "TASK-1"
    When I ask for the status of "TASK-1"
    Then the output mentions "agents.profiles.other.command"
    But the output does not mention "the next tick starts it"

  @WAIT-09
  Scenario: The log sums up a long queue, and still names a task that waits for another reason
    Given the setting "orchestrator.maximumInProgress" is 0
    And a backlog of 350 tasks
    And the backlog:
      | id     | repos |
      | LAST-1 | gamma |
    When the orchestrator ticks
    Then the output does not mention "dispatch.json"
    And the log says that "TASK-100" was skipped as "slots-full"
    And the log says that "LAST-1" was skipped as "repo-not-on-disk"
    And the file "${STATE}/groundcrew.jsonl" contains "and 250 more tasks"
    And "TASK-350" is queued as "slots-full"
    When the orchestrator ticks
    Then the file "${STATE}/groundcrew.jsonl" has 102 lines
    And every log line fits the contract
