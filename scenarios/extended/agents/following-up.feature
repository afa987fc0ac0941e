@extended @core
Feature: Following up and clearing up

  @FOLLOW-01
  Scenario: Feedback reopens a delivered task under a new claim, with its history
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: first try}
      - artifact: {locator: "https://example.com/pull/1", kind: pr}
      - done: delivered
      """
    When I try to resume "TASK-1"
    Then it fails with exit code 1
    And the output mentions "--message"
    When I resume "TASK-1" with the message "Please add a test"
    Then the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-1" was given "--resume" and "Please add a test"
    And "TASK-1" is running with a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" has the commit "first try"
    And each claim of "TASK-1" had a run id of its own
    When the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    Then the source heard "claimed", "completed", "claimed" and "completed" for "TASK-1"
    And the "completed" event for "TASK-1" includes:
      """yaml
      artifacts: [{locator: "https://example.com/pull/1"}]
      """

  @FOLLOW-02
  Scenario: A follow-up whose claim is rejected leaves the completed run as it was
    Given "TASK-1" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    And the source rejects claims with "reassigned"
    When I try to resume "TASK-1" with the message "One more thing"
    Then it fails with exit code 1
    And the output mentions "reassigned"
    And "TASK-1" is complete as "delivered"
    And the agent of "TASK-1" was launched 1 time

  @FOLLOW-03
  Scenario: A dead agent frees its slot, and a fresh resume tells a new one the whole task
    Given the setting "orchestrator.maximumInProgress" is 1
    And "TASK-1" has been dispatched
    And the agent of "TASK-1" begins:
      """yaml
      - exit: 7
      """
    And the session of "TASK-1" ends
    When "TASK-2" has been dispatched
    Then the output mentions "dead" and "exit status 7"
    When I resume "TASK-1" afresh with the message "Mind the tests"
    Then the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-1" was given "Work on TASK-1" and "Mind the tests"
    And the source heard "claimed" for "TASK-1"

  @FOLLOW-04
  Scenario: Cleaning up many leaves live agents alone, and goes on past a refusal
    Given "DIRTY" has been dispatched with "alpha"
    And "DONE" has been dispatched with "alpha"
    And "FAILED" has been dispatched with "alpha"
    And "LIVE" has been dispatched with "alpha"
    And the agent of "DIRTY" does:
      """yaml
      - write: {alpha/draft.md: unsaved}
      - done: {outcome: delivered, allow-dirty: true}
      """
    And the agent of "DONE" does:
      """yaml
      - done: delivered
      """
    And the agent of "FAILED" does:
      """yaml
      - done: failed
      """
    And I note crew's files
    When I try to clean up everything as a dry run
    Then a line of the output mentions "would clean up" and "DONE"
    And a line of the output mentions "DIRTY" and "draft.md"
    And crew's files are as I noted them
    And "DONE" has a worktree of "alpha"
    And the session of "DONE" is alive
    When I try to clean up everything delivered
    Then it fails with exit code 1
    And nothing is left of "DONE"
    And "DIRTY" has a worktree of "alpha"
    And "FAILED" has a worktree of "alpha"
    When I clean up everything by force
    Then nothing is left of "DIRTY"
    And nothing is left of "FAILED"
    And "LIVE" is running with a worktree of "alpha"

  @FOLLOW-05
  Scenario: A refused cleanup leaves the agent at work, and an accepted one reports it stopped
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/draft.md: unsaved}
      """
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And "TASK-1" is running
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    And the source has "TASK-1" as stopped

  @FOLLOW-06
  Scenario: A task that is finished at its source is not reaped under a live agent
    Given "TASK-1" has been dispatched with "alpha"
    When the source moves "TASK-1" to done
    And the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"

  @FOLLOW-07
  Scenario Outline: A follow-up that could not reach an agent is refused before any claim
    Given "TASK-1" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    And the setting "agents.profiles.scripted.<key>" is "<value>"
    When I try to resume "TASK-1" with the message "One more thing"
    Then it fails with exit code 1
    And the output mentions "<advice>"
    And the source heard "claimed" and "completed" for "TASK-1"

    Examples:
      | key     | value                     | advice        |
      | resume  | scripted-agent --continue | --fresh       |
      | command | no-such-agent {{prompt}}  | no-such-agent |

  @FOLLOW-08
  Scenario Outline: A follow-up during an outage keeps its feedback, and no tick acts on it
    Given "TASK-1" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - done: failed
      """
    And the source fails with "tracker is down"
    When I try to resume "TASK-1" with the message "Try the other library"
    Then it fails with exit code 1
    And the output mentions "tracker is down" and "crew resume"
    When the source recovers
    And the source moves "TASK-1" to <state>
    And the orchestrator ticks 2 times
    Then "TASK-1" is paused
    And the source heard "claimed" and "completed" for "TASK-1"
    When I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-1" was given "Try the other library"
    And the source heard "claimed", "completed" and "claimed" for "TASK-1"

    Examples:
      | state       |
      | ready       |
      | in-progress |

  @FOLLOW-09
  Scenario: A follow-up whose second try at a claim is rejected ends as stopped
    Given "TASK-1" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    And the source crashes on "update" with "connection reset"
    And I try to resume "TASK-1" with the message "One more thing"
    And the source recovers
    And the source rejects claims with "already in progress"
    When I try to resume "TASK-1"
    Then it fails with exit code 1
    And "TASK-1" is complete as "stopped"
    And the source has "TASK-1" as stopped

  @FOLLOW-10
  Scenario: Cleaning up an interrupted second run removes what the first one left
    Given "TASK-1" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - done: failed
      """
    And the orchestrator ticks
    And the source moves "TASK-1" to ready
    And the source hangs on "update"
    And the orchestrator is ticking in the background
    And "TASK-1" is provisioning
    And the orchestrator is interrupted
    And the source recovers
    When I clean up "TASK-1"
    Then nothing is left of "TASK-1"

  @FOLLOW-11
  Scenario: A run that another implementation recorded is resumed with its task's text
    Given a backlog of 1 task
    And the source retitles "TASK-1" as "Mend the roof"
    And the shell runs "mkdir -p ${WORKSPACE:TASK-1}"
    And a file "${RECORD:TASK-1}" with:
      """
      {
        "version": 1, "taskId": "fixture:TASK-1", "runId": "r_03fa9c21", "source": "fixture",
        "agentProfile": "scripted", "state": "paused", "resumeCount": 0, "repos": [],
        "sessionName": "crew-fixture-task-1", "workspaceDirectory": "${WORKSPACE:TASK-1}",
        "artifacts": [], "events": [{"ts": "2026-01-01T00:00:00Z", "event": "claimed"}]
      }
      """
    When I resume "TASK-1" afresh
    Then the agent of "TASK-1" was given "Mend the roof"
