@extended @core
Feature: Quiet agents and notifications
  A person hears once of each task that completes, dies or goes quiet, watcher or no watcher.

  @QUIET-01
  Scenario: An agent whose screen stands still is flagged with its last lines, and left alive
    Given the setting "orchestrator.quietAfterMilliseconds" is 300
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - say: Shall I delete the database?
      """
    Then the status comes to mention "quiet", "Shall I delete the database?" and "crew attach fixture:TASK-1"
    When the orchestrator ticks
    Then "TASK-1" is running

  @EXCERPT-01
  Scenario: Status shows the error of a failed hook, and where its whole output is
    Given a cloned repo "alpha"
    And a backlog of 1 task for "alpha"
    And the setting "workspace.prepareWorktree" is "seq 50; echo error: no version $((6 * 7)); seq -f 'hint %g' 30; seq -f 'npm notice %g' 9; false"
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "no version 42" and "sessions/fixture-task-1/hook-output"
    But the output does not mention "npm notice 9"
    And the file "${STATE}/sessions/fixture-task-1/hook-output" has 90 lines

  @EXCERPT-02
  Scenario: What has scrolled off a dead agent's screen is kept
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" begins:
      """yaml
      - run: {command: "echo first words; seq 200", terminal: true}
      - exit: 7
      """
    Then the status comes to mention "dead" and "sessions/fixture-task-1/last-screen"
    And the file "${STATE}/sessions/fixture-task-1/last-screen" contains "first words"

  @QUIET-02
  Scenario: Redrawing the same screen is quiet, and a screen that changes is not
    Given the setting "orchestrator.quietAfterMilliseconds" is 2000
    And the setting "orchestrator.pollIntervalMilliseconds" is 300
    And "BUSY" has been dispatched
    And "STUCK" has been dispatched
    When the agent of "BUSY" begins:
      """yaml
      - run: {command: "n=0; while sleep 0.1; do echo step $((n += 1)); done", terminal: true}
      """
    And the agent of "STUCK" begins:
      """yaml
      - run: {command: "while sleep 0.1; do printf '\\rUsage limit reached'; done", terminal: true}
      """
    And the orchestrator is watching in the background
    Then the status comes to mention "STUCK quiet" and "BUSY running"

  @NOTIFY-01
  Scenario: A completion is announced at once, and only once
    Given the setting "notify" is "cat >> ~/heard"
    And "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - artifact: {locator: "https://forge.example/pull/7", kind: pr}
      - done: {message: "$(touch ~/ran) stays text"}
      """
    Then the JSON lines in "~/heard" are:
      """yaml
      - version: 1
        event: completed
        taskId: fixture:TASK-1
        outcome: delivered
        message: $(touch ~/ran) stays text
        artifacts: [{locator: "https://forge.example/pull/7"}]
      """
    When the orchestrator ticks 2 times
    And I clean up "TASK-2"
    Then the JSON lines in "~/heard" are:
      """yaml
      - {taskId: "fixture:TASK-1"}
      - {taskId: "fixture:TASK-2", event: completed, outcome: stopped}
      """
    And "~/ran" does not exist

  @NOTIFY-02
  Scenario: Each death is announced with no watcher running, and a pause is not one
    Given the setting "notify" is "cat >> ~/heard"
    And "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When I pause "TASK-2"
    And the agent of "TASK-1" begins:
      """yaml
      - say: Please log in again
      - exit: 7
      """
    Then the JSON lines in "~/heard" are:
      """yaml
      - {event: died, taskId: "fixture:TASK-1", lastLines: [Please log in again]}
      """
    When the orchestrator ticks 2 times
    And I resume "TASK-1"
    And the session of "TASK-1" is killed
    Then the JSON lines in "~/heard" are:
      """yaml
      - {summary: "fixture:TASK-1 died (exit status 7)"}
      - {summary: "fixture:TASK-1 died (its session was killed)"}
      """

  @NOTIFY-03
  Scenario: Each quiet spell is announced once, across a crash of the watcher
    Given the setting "notify" is "cat >> ~/heard"
    And the setting "orchestrator.quietAfterMilliseconds" is 2000
    And the agent will:
      """yaml
      - say: Which database?
      - wait
      """
    And a backlog of 1 task
    When the orchestrator is watching in the background
    Then the JSON lines in "~/heard" are:
      """yaml
      - {event: quiet, lastLines: ["Which database?"]}
      """
    When the orchestrator is killed
    And the orchestrator ticks 2 times
    And the agent of "TASK-1" does:
      """yaml
      - say: Which table?
      """
    Then the JSON lines in "~/heard" are:
      """yaml
      - {event: quiet, lastLines: ["Which database?"]}
      - {event: quiet, lastLines: ["Which database?", "Which table?"]}
      """

  @NOTIFY-04
  Scenario: A command that hangs holds up neither crew nor the next notification
    Given the setting "notify" is "cat >> ~/heard; sleep 3600"
    And "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When I clean up "TASK-1"
    Then the file "~/heard" contains "TASK-1"
    When the orchestrator ticks
    And I clean up "TASK-2"
    Then the file "~/heard" contains "TASK-2"

  @NOTIFY-05
  Scenario: Turning notifications on does not announce the past, and a failing command is logged
    Given "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - done
      """
    And the orchestrator ticks
    When the setting "notify" is "cat >> ~/heard; exit 1"
    And the orchestrator ticks
    And I clean up "TASK-2"
    Then the log has a "notify_failed" warning for "TASK-2"
    And the JSON lines in "~/heard" are:
      """yaml
      - {taskId: "fixture:TASK-2"}
      """
