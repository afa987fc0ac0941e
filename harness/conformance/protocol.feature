Feature: Source protocol 1

  Every call is also held to the shapes of the protocol: one JSON answer on stdout, with the
  right keys and types and no nulls.

  Scenario: The manifest is valid and names programs that exist
    Then every command and prerequisite can be run

  Scenario: Each task has a name of its own
    When the bundle lists its tasks
    Then no two ids give the same slug

  Scenario: Ids are the same from one poll to the next
    When the bundle lists its tasks
    And the bundle lists its tasks
    Then each listing had the same ids

  Scenario: Keys that the bundle does not know are ignored
    When the bundle lists its tasks
    And list is sent:
      """yaml
      addedInALaterVersion: true
      """
    Then each listing had the same ids

  Scenario: A poll keeps to the rules of the sandbox
    When the bundle lists its tasks
    Then the bundle's folder is unchanged
    And no secret was printed

  Scenario: Get agrees with list
    Given the bundle has the command "get"
    When the bundle lists its tasks
    Then get gives the listed tasks as list did

  Scenario: An unknown id is an error, not a crash
    Given the bundle has the command "get"
    When the bundle lists its tasks
    Then get answers "NOSUCHTASK-999999999" with an error
    And no secret was printed

  Scenario: A task can be claimed again after a crash
    Given a task that may be written to
    When the task is claimed
    And the task is claimed
    Then every update was acknowledged

  Scenario: Events may be repeated, and carry any text
    Given a task that may be written to
    When the task is claimed
    And the task is sent 2 times:
      """yaml
      type: progress
      note: "crewspec is checking this source: it's \"half\" done, café ✓"
      """
    And the task is sent 2 times:
      """yaml
      type: completed
      outcome: delivered
      message: "crewspec is checking this source.\nNo work was done."
      artifacts:
        - {kind: pr, locator: "https://example.com/pull/1", title: An example, repo: alpha}
        - {kind: file, locator: notes.md}
      """
    Then every update was acknowledged
    And the task is not listed as ready, if the bundle said so
    And the bundle's folder is unchanged
    And no secret was printed

  Scenario Outline: A finished task can be claimed for a follow-up
    Given a task that may be written to
    When the task is claimed
    And the task is sent:
      """yaml
      {type: completed, outcome: <outcome>, artifacts: []}
      """
    Then every update was acknowledged
    And the task is not listed as ready, if the bundle said so

    Examples:
      | outcome |
      | failed  |
      | stopped |

  # Last, since it closes the task.
  Scenario: A merged task is closed, however often it is told
    Given a task that may be written to
    And the bundle takes the event "finished"
    When the task is claimed
    And the task is sent:
      """yaml
      {type: completed, outcome: delivered, artifacts: []}
      """
    And the task is sent 2 times:
      """yaml
      type: finished
      """
    Then every update was acknowledged
    And the task is terminal, or no longer listed
