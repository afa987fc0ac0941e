@extended @core
Feature: Damage in the state folder
  A file that is empty, torn or of the wrong type may cost its own task only, and is named.

  @DAMAGE-01
  Scenario: A file among the sessions' folders stops nothing, and is set aside
    Given "TASK-1" has been dispatched
    And a file "${STATE}/sessions/stranger" with ""
    When I run the doctor
    Then a line of the output mentions "warn" and "${STATE}/sessions/stranger"
    When I ask for the status
    Then the output mentions "running" and "${STATE}/sessions/stranger"
    When "TASK-2" has been dispatched
    And I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    And the log has a "state_set_aside" warning

  @DAMAGE-02
  Scenario: A torn record and a torn attic entry are named to whoever asks for their tasks
    Given "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    And a file "${WORKSPACE:TASK-2}/notes.md" with "findings"
    And I clean up "TASK-2"
    And the shell runs "for file in runs/* attic/*/*/entry.json; do echo { > $file; done" in "${STATE}"
    When the agent of "TASK-1" tries:
      """yaml
      - done
      """
    Then the output mentions "${RECORD:TASK-1}"
    When I try to restore "TASK-2"
    Then the output mentions "entry.json" and "damaged"

  @DAMAGE-03
  Scenario: With every record gone, new tasks start and no old one starts again
    Given the source never moves its tasks
    And "TASK-1" has been dispatched
    And I pause "TASK-1"
    And the shell runs "rm -r runs && touch runs" in "${STATE}"
    When "TASK-2" has been dispatched
    Then "TASK-1" is queued as "ineligible" because of "no run record"
