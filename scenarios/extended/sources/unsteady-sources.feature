@extended @core
Feature: Sources that misbehave

  @UNSTEADY-01
  Scenario: What is reported during an outage arrives later, in order, even after cleanup
    Given "TASK-1" has been dispatched
    And the source fails with "tracker is down"
    When the agent of "TASK-1" does:
      """yaml
      - progress: half way
      - artifact: {locator: notes.md, kind: document}
      - done: {outcome: delivered, message: all done}
      """
    Then the output mentions "tracker is down"
    And "TASK-1" is complete as "delivered"
    When I clean up "TASK-1"
    And the orchestrator ticks
    And the source recovers
    And the orchestrator ticks 2 times
    Then the source heard "claimed", "progress" and "completed" for "TASK-1"
    And the "completed" event for "TASK-1" includes:
      """yaml
      message: all done
      artifacts: [{locator: notes.md, kind: document}]
      """

  @UNSTEADY-02
  Scenario: One malformed task is skipped by name, and harmless looseness is accepted
    Given a cloned repo "alpha"
    And the backlog also lists:
      """yaml
      - {id: BAD-1, title: Broken, repos: {not: a list}}
      - {title: No id at all}
      - {id: LOOSE-1, title: Loose, description: null, priority: "2", repos: alpha, extra: [1]}
      """
    When the orchestrator ticks
    Then the output mentions "BAD-1" and "No id at all"
    And "BAD-1" is queued as "ineligible" because of "repos"
    And "LOOSE-1" is running with a worktree of "alpha"

  @UNSTEADY-03
  Scenario Outline: A source that never ends is cut off with its children, and others go on
    Given a source "second"
    And the backlog of "second":
      | id     |
      | TASK-2 |
    And the source is configured with:
      """yaml
      timeoutMilliseconds: <timeout>
      """
    And the source <misbehaves> on "list"
    When the orchestrator ticks
    Then the output mentions "unavailable" and "<why>"
    And "second:TASK-2" is running
    And no process of the source is left

    Examples:
      | misbehaves | timeout | why       |
      | hangs      | 1000    | timed out |
      | floods     | 60000   | 64 MB     |

  @UNSTEADY-04
  Scenario: Status does not wait for a source that hangs
    Given "TASK-1" has been dispatched
    And the source hangs on "list"
    When I ask for the status
    Then the output mentions "TASK-1" and "unavailable"
    And no process of the source is left

  @UNSTEADY-05
  Scenario Outline: A failed poll is not an empty backlog
    Given the backlog:
      | id     | blocked |
      | TASK-1 | yes     |
    And the orchestrator ticks
    And the source answers "list" with:
      """
      <answer>
      """
    When the orchestrator ticks
    Then the output mentions "unavailable"
    And "TASK-1" is queued as "ineligible" because of "blocked"

    Examples:
      | answer                    |
      | Segmentation fault        |
      | {"ok": true}              |
      | {"ok": true, "data": {}}  |
      | {"ok": true, "data": {"ta |

  @UNSTEADY-06
  Scenario: A claim that got no answer starts nothing, and is made again
    Given a backlog of 1 task
    And the source crashes on "update" with "connection reset"
    When the orchestrator ticks
    Then "TASK-1" is queued as "ineligible" because of "connection reset"
    And nothing is provisioned for "TASK-1"
    When the source recovers
    And the orchestrator ticks
    Then "TASK-1" is running
    And the source heard "claimed" for "TASK-1"

  @UNSTEADY-07
  Scenario: A claim that got no answer, but took effect, is reported as stopped
    Given a backlog of 1 task
    And the source crashes on "update" with "connection reset"
    And the orchestrator ticks
    When the source recovers
    And the source moves "TASK-1" to in-progress
    And the orchestrator ticks 2 times
    Then the source heard "completed" for "TASK-1"
    And the source has "TASK-1" as stopped
    And "TASK-1" has no record

  @UNSTEADY-08
  Scenario: A rejected claim gives its slot to the next task
    Given a source "second"
    And the setting "orchestrator.maximumInProgress" is 1
    And the backlog:
      | id     | priority |
      | TASK-1 | 9        |
    And the backlog of "second":
      | id     |
      | TASK-2 |
    And the source rejects claims with "taken"
    When the orchestrator ticks
    Then "TASK-1" is queued as "claim-rejected"
    And "second:TASK-2" is running

  @UNSTEADY-09
  Scenario: A source gets its declared secrets and no other variable, and cannot leak them to the log
    Given the manifest of the source has:
      """yaml
      secrets: [TRACKER_TOKEN]
      """
    And a file "${CONFIG}/secrets.env" with "TRACKER_TOKEN=hunter2-secret"
    And the variable "UNRELATED_TOKEN" is "hush-hush"
    And the source crashes on "list" with "bad token hunter2-secret"
    When the orchestrator ticks
    Then the output mentions "bad token"
    And the output does not mention "hunter2"
    And the file "${STATE}/groundcrew.jsonl" does not contain "hunter2"
    And the environment of the source includes:
      """yaml
      TRACKER_TOKEN: hunter2-secret
      UNRELATED_TOKEN: null
      """

  @UNSTEADY-10
  Scenario Outline: A source that takes no claim is not asked for its whole backlog
    Given a backlog of 60 tasks
    And the source <refuses>
    When the orchestrator ticks
    Then the source got <claims> "claimed" events
    And "TASK-60" is queued as "ineligible" because of "next tick"
    And there are 0 sessions

    Examples:
      | refuses                          | claims |
      | fails on "update" with "offline" | 3      |
      | rejects claims with "taken"      | 20     |

  @UNSTEADY-11
  Scenario: Tasks whose claims always fail do not keep the rest waiting
    Given a backlog of 4 tasks
    And the source fails on "update" with "no such transition"
    When the orchestrator ticks 2 times
    Then "TASK-4" is queued as "ineligible" because of "no such transition"

  @UNSTEADY-12
  Scenario: A task is not called unknown while its source is down
    Given a backlog of 1 task
    And the source fails with "tracker is down"
    When I try to start "TASK-1"
    Then it fails with exit code 1
    And the output mentions "cannot look up" and "tracker is down"
    And the output does not mention "no source has"

  @UNSTEADY-13
  Scenario: Ids that a source does not keep apart take turns, and doctor says why
    Given the backlog:
      | id   |
      | 登录 |
      | 注册 |
    When I run the source doctor
    Then a line of the output mentions "fixture:登录", "fixture:注册" and "one slug"
    When the orchestrator ticks
    Then "fixture:注册" is queued as "ineligible" because of "fixture:登录"
    When I clean up "fixture:登录"
    And the orchestrator ticks
    Then the source heard "claimed" for "fixture:注册"

  @UNSTEADY-14
  Scenario: However many claims a source refuses, every task gets its turn
    Given a backlog of 21 tasks
    And the source rejects claims with "never"
    When the orchestrator ticks 2 times
    Then "TASK-21" is queued as "claim-rejected" because of "never"

  @UNSTEADY-15
  Scenario: A run whose completion is unsent is shown once, as a run
    Given the source never moves its tasks
    And "TASK-1" has been dispatched
    And the source fails on "update" with "tracker is down"
    When the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    And I ask for the status
    Then the output mentions "pending" and "0 queued"
    But the output does not mention "ineligible"
