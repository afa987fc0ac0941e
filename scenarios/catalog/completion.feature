@catalog @core
Feature: Completion
  The agent says how its work ended and the source hears exactly that. The workspace stays for review.

  @COMPLETE-01
  Scenario: Work is published by reporting it
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: add <unique>}
      - artifact: {locator: "https://forge.example/pull/<unique>", kind: pr}
      - done: delivered
      """
    Then the record of "TASK-1" includes:
      """yaml
      artifacts: [{kind: pr, locator: "https://forge.example/pull/<unique>"}]
      """
    And the "completed" event for "TASK-1" includes:
      """yaml
      artifacts: [{kind: pr, locator: "https://forge.example/pull/<unique>"}]
      """
    When I ask for the status of "TASK-1"
    Then the output mentions "observed" and "add <unique>"
    And the output mentions "reported" and "https://forge.example/pull/<unique>"
    And crew itself contacted no forge

  @COMPLETE-02
  Scenario: Delivery frees the slot while the workspace lingers
    Given the setting "orchestrator.maximumInProgress" is 1
    And a cloned repo "alpha"
    And a backlog of 2 tasks for "alpha"
    When the orchestrator ticks
    Then "TASK-2" is queued as "slots-full"
    When the agent of "TASK-1" does:
      """yaml
      - artifact: {locator: "https://forge.example/pull/<unique>", kind: pr, title: The fix, repo: alpha}
      - done: delivered
      - exit
      """
    Then "TASK-1" is complete as "delivered"
    And the session of "TASK-1" ends
    And the "completed" event for "TASK-1" includes:
      """yaml
      outcome: delivered
      artifacts: [{kind: pr, locator: "https://forge.example/pull/<unique>", title: The fix, repo: alpha}]
      """
    When the orchestrator ticks
    Then "TASK-2" is running with a worktree of "alpha"
    And "TASK-1" is complete as "delivered"
    And "TASK-1" has a worktree of "alpha"
    And the source heard "claimed" and "completed" for "TASK-1"

  @COMPLETE-03
  Scenario: A launch that fails is recorded, reported and rolled back
    Given the setting "agents.profiles.scripted.command" is "no-such-agent {{prompt}}"
    And a cloned repo "alpha"
    And a backlog of 1 task for "alpha"
    When I try to start "TASK-1"
    Then "TASK-1" is complete as "failed" with the reason "launch"
    And "TASK-1" has no worktree
    And "${WORKSPACE:TASK-1}/alpha" does not exist
    And "TASK-1" has no branch
    And "TASK-1" has no session
    And the source heard "claimed" and "completed" for "TASK-1"
    And the "completed" event for "TASK-1" includes:
      """yaml
      outcome: failed
      """

  @COMPLETE-04
  Scenario: An agent's failure is passed on as it was told
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - done: {outcome: failed, message: the <unique> tests would not pass}
      """
    Then "TASK-1" is complete as "failed"
    And the "completed" event for "TASK-1" includes:
      """yaml
      outcome: failed
      message: the <unique> tests would not pass
      artifacts: []
      """
    And the record of "TASK-1" includes:
      """yaml
      artifacts: []
      """
    And "TASK-1" has a worktree of "alpha"

  @COMPLETE-05
  Scenario: A read-only source is worked from start to finish
    When I ask for the status
    Then the output does not mention "read-only"
    Given the source is read-only
    And "TASK-<unique>" has been dispatched with "alpha"
    Then "TASK-<unique>" is running with a worktree of "alpha"
    When the agent of "TASK-<unique>" does:
      """yaml
      - done: delivered
      """
    Then "TASK-<unique>" is complete as "delivered"
    And the source was never called with "update"
    When I ask for the status
    Then the output mentions "TASK-<unique>", "fixture" and "read-only"

  @COMPLETE-06
  Scenario: Cleanup ends the lingering, and the source hears nothing of it
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    And "TASK-1" has a worktree of "alpha"
    When I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    And the source heard "claimed" and "completed" for "TASK-1"

  @COMPLETE-07
  Scenario: A task that its source has closed is reaped, unless it is dirty
    Given a cloned repo "alpha"
    And a backlog of 3 tasks for "alpha"
    And the agent will:
      """yaml
      - done: delivered
      """
    And the orchestrator ticks
    And "TASK-1" is complete as "delivered"
    And "TASK-2" is complete as "delivered"
    And "TASK-3" is complete as "delivered"
    And a file "${WORKSPACE:TASK-2}/alpha/draft.md" with "not committed"
    And a file "${WORKSPACE:TASK-3}/alpha/app.txt" with "edited"
    When the source moves "TASK-1" to done
    And the source moves "TASK-2" to done
    And the source moves "TASK-3" to done
    And the orchestrator ticks
    Then nothing is left of "TASK-1"
    And the log has a "reap" event for "TASK-1"
    But the log has a "reap" warning for "TASK-2"
    And the log has a "reap" warning for "TASK-3"
    And "TASK-2" is complete as "delivered"
    And "TASK-2" has a worktree of "alpha"
    And the file "${WORKSPACE:TASK-2}/alpha/draft.md" contains "not committed"
    And the file "${WORKSPACE:TASK-3}/alpha/app.txt" contains "edited"

  @COMPLETE-08
  Scenario: Done is refused over uncommitted changes, until they are allowed
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - write: {alpha/<unique>.md: not committed, alpha/app.txt: edited}
      - done: delivered
      """
    Then it fails
    And the output mentions "<unique>.md" and "app.txt"
    But the output does not mention "README.md"
    And "TASK-1" is running
    And the source heard "claimed" for "TASK-1"
    When the agent of "TASK-1" does:
      """yaml
      - done: {outcome: delivered, allow-dirty: true}
      """
    Then "TASK-1" is complete as "delivered"
    And the file "${WORKSPACE:TASK-1}/alpha/<unique>.md" contains "not committed"
    And the source heard "claimed" and "completed" for "TASK-1"
