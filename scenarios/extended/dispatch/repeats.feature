@extended @core
Feature: No run repeats by accident

  Background:
    Given a backlog of 1 task

  @REPEAT-01
  Scenario: A read-only source's task runs once, even after cleanup
    Given the source is read-only
    And the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    When the orchestrator ticks 2 times
    And I clean up "TASK-1"
    And the orchestrator ticks 2 times
    Then "TASK-1" is queued as "ineligible" because of "crew start"
    And the agent of "TASK-1" was launched 1 time
    When I start "TASK-1"
    Then the agent of "TASK-1" was launched 2 times

  @REPEAT-02
  Scenario Outline: A task that did not deliver waits, though its source offers it again
    Given the source lists a task again once it completes
    And the orchestrator ticks 2 times
    And the agent of "TASK-1" does:
      """yaml
      - done: <outcome>
      """
    When the orchestrator ticks 3 times
    Then "TASK-1" is queued as "ineligible" because of "<outcome>"
    And the source heard "claimed" and "completed" for "TASK-1"

    Examples:
      | outcome |
      | failed  |
      | stopped |

  @REPEAT-03
  Scenario: A launch that failed is not tried again
    Given the source never moves its tasks
    And the setting "agents.profiles.scripted.command" is "no-such-agent {{prompt}}"
    When the orchestrator ticks 3 times
    Then "TASK-1" is complete as "failed" with the reason "launch"
    And the source heard "claimed" and "completed" for "TASK-1"

  @REPEAT-04
  Scenario: A source that never moves its task gets one repeat, and one more when the task changes
    Given the source never moves its tasks
    And the agent will:
      """yaml
      - done: delivered
      """
    When the orchestrator ticks
    And "TASK-1" is complete as "delivered"
    And the orchestrator ticks
    And "TASK-1" is complete as "delivered"
    And the orchestrator ticks 2 times
    Then "TASK-1" is queued as "ineligible" because of "has not moved it"
    And the source got 2 "claimed" events
    When the source retitles "TASK-1" as "Second thoughts"
    And the orchestrator ticks
    Then the source got 3 "claimed" events

  @REPEAT-05
  Scenario: A failed task that a person puts back runs again, in the same workspace
    Given the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - write: {notes.md: half way}
      - done: failed
      """
    And the orchestrator ticks
    When the source moves "TASK-1" to ready
    And the orchestrator ticks
    Then the agent of "TASK-1" was launched 2 times
    And there is 1 session
    And each claim of "TASK-1" had a run id of its own
    And the file "${WORKSPACE:TASK-1}/notes.md" contains "half way"

  @REPEAT-06
  Scenario: An outage is not taken for the task having been put back
    Given the source never moves its tasks
    And the orchestrator ticks
    And I clean up "TASK-1"
    When the source fails on "list" with "tracker is down"
    And the orchestrator ticks
    And the source recovers
    And the orchestrator ticks
    Then "TASK-1" is queued as "ineligible" because of "stopped"
    And the source heard "claimed" and "completed" for "TASK-1"

  @REPEAT-07
  Scenario: An agent that dies at every start does not burn the backlog
    Given the backlog:
      | id     |
      | TASK-2 |
      | TASK-3 |
      | TASK-4 |
      | TASK-5 |
    And the setting "orchestrator.maximumInProgress" is 1
    And the agent will:
      """yaml
      - say: Your login has expired
      - exit: 1
      """
    When the orchestrator is watching in the background
    Then "TASK-4" is queued as "ineligible" because of "halted"
    And the source got 3 "claimed" events
    When I ask for the status
    Then the output mentions "halted" and "dead"
    When the agent will:
      """yaml
      - wait
      """
    And I resume "TASK-1"
    Then "TASK-1" is running
    When the orchestrator ticks
    Then "TASK-4" is queued as "slots-full"

  @REPEAT-08
  Scenario: A missing agent fails three tasks, however many slots are free
    Given the backlog:
      | id     |
      | TASK-2 |
      | TASK-3 |
      | TASK-4 |
    And the setting "agents.profiles.scripted.command" is "no-such-agent {{prompt}}"
    When the orchestrator ticks 2 times
    Then "TASK-4" is queued as "ineligible" because of "no-such-agent"
    And the source got 3 "claimed" events

  @REPEAT-09
  Scenario: A task whose record is torn is held, and harms no other
    Given the source never moves its tasks
    And the orchestrator ticks
    And I pause "TASK-1"
    And a file "${RECORD:TASK-1}" with "{"
    When "TASK-2" has been dispatched
    Then "TASK-1" is queued as "ineligible" because of "no run record"
    And the file "${RECORD:TASK-1}" contains "{"
    And the source heard "claimed" for "TASK-1"
