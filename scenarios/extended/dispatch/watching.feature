@extended @core
Feature: Watching the backlog
  Unless a scenario says otherwise, the next poll is two minutes away.

  @WATCH-01
  Scenario Outline: A freed slot goes to the next task at once
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks
    And the orchestrator is watching in the background
    And "TASK-2" is queued as "slots-full"
    When the agent of "TASK-1" begins:
      """yaml
      - <ending>
      """
    Then "TASK-2" is running

    Examples:
      | ending          |
      | done: delivered |
      | exit: 1         |

  @WATCH-02
  Scenario: A changed config is picked up, and a broken one is not
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 3 tasks
    And the orchestrator is watching in the background
    And "TASK-2" is queued as "slots-full"
    When the setting "orchestrator.maximumInProgress" is 2
    Then "TASK-2" is running
    When the setting "orchestrator.maximumInProgres" is 3
    Then the output mentions "last good config" and "maximumInProgres"
    And nothing is provisioned for "TASK-3"
    When the agent of "TASK-1" does:
      """yaml
      - exit
      """
    Then "TASK-3" is running

  @WATCH-03
  Scenario: A slow hook shows as progress, and holds up no other task, then or later
    Given cloned repos "slow" and "quick"
    And the setting "workspace.repositories.slow.prepareWorktree" is "sleep 600"
    And the setting "orchestrator.maximumInProgress" is 2
    And the backlog:
      | id     | repos |
      | TASK-1 | slow  |
      | TASK-2 | quick |
      | TASK-3 | quick |
    When the orchestrator is watching in the background
    Then the output mentions "fetching slow" and "sleep 600"
    When the agent of "TASK-2" does:
      """yaml
      - done: delivered
      """
    Then "TASK-3" is running
    And "TASK-1" is provisioning

  @WATCH-04
  Scenario: The watcher outlives an outage, and Ctrl-C leaves its agents running
    Given the setting "orchestrator.pollIntervalMilliseconds" is 20
    And a backlog of 1 task
    And the source crashes on "list" with "tracker is down"
    And the orchestrator is watching in the background
    And the output mentions "tracker is down"
    When the source recovers
    Then "TASK-1" is running
    When the orchestrator is interrupted
    Then it succeeds
    And the output does not mention "Traceback"
    And "TASK-1" is running

  @WATCH-05
  Scenario: Ctrl-C during a hook fails nothing, and the task starts next time
    Given a cloned repo "alpha"
    And the source never moves its tasks
    And the setting "workspace.prepareWorktree" is "[ -e ~/began ] || { touch ~/began; sleep 600; }"
    And a backlog of 1 task for "alpha"
    And the orchestrator is watching in the background
    And "~/began" exists
    When the orchestrator is interrupted
    Then it succeeds
    When the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the source heard "claimed" and "claimed" for "TASK-1"

  @WATCH-06
  Scenario: A dry run shows the plan and changes nothing
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks
    When the orchestrator ticks as a dry run
    Then a line of the output mentions "would start" and "TASK-1"
    And a line of the output mentions "TASK-2" and "slots-full"
    And nothing is provisioned for "TASK-1"
    And the source heard nothing about "TASK-1"
    And "${STATE}/dispatch.json" does not exist

  @WATCH-07
  Scenario: The session of an agent that stays open after done is closed a minute later
    Given "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    When the orchestrator ticks
    Then the session of "TASK-1" is alive
    When the events of "TASK-1" are 2 minutes older
    And the events of "TASK-2" are 600 minutes older
    And the orchestrator ticks
    Then the session of "TASK-1" ends
    And "TASK-2" is running

  @WATCH-08
  Scenario: An agent that ends before its launch is recorded frees its slot at once too
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks
    And the setting "agents.profiles.scripted.command" is "false {{prompt}}"
    And a file "${ROOT}/slow-launch" with:
      """
      PATH=$(echo "$PATH" | sed 's|${ROOT}/bin:||g') tmux "$@" || exit
      case "$*" in *new-session*) sleep 1; esac
      """
    And a program "tmux" that runs ". ${ROOT}/slow-launch"
    When the orchestrator is watching in the background
    Then the source heard "claimed" for "TASK-2"

  @WATCH-09
  Scenario: The watcher tells what has changed, and not what has not
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 14 tasks
    And the orchestrator is watching in the background
    And the output mentions "13 tasks waiting"
    When the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    And the agent of "TASK-2" does:
      """yaml
      - done: failed
      """
    Then "TASK-3" is running
    When the orchestrator is interrupted
    Then the output mentions "TASK-1 is complete: delivered" and "TASK-2 is complete: failed"
    And the output does not mention "TASK-1 waits" and "TASK-12 waits"

  @WATCH-10
  Scenario: A single tick that is told to end takes its hook with it
    Given a cloned repo "alpha"
    And a file "~/hook" with:
      """
      trap 'touch ~/ended; exit' TERM
      kill $PPID
      sleep 30 & wait
      """
    And the setting "workspace.prepareWorktree" is ". ~/hook"
    And a backlog of 1 task for "alpha"
    When I try to start "TASK-1"
    Then it fails with exit code 130
    And "~/ended" exists
