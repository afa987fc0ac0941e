@extended @core
Feature: Commands at the same moment
  Watchers, agents and people all run crew at once. Each outcome is one that some order would give.

  @RACE-01
  Scenario: Four ticks share four slots
    Given a cloned repo "alpha"
    And the source never moves its tasks
    And a backlog of 8 tasks for "alpha"
    When these happen at once:
      | command | times |
      | tick    | 4     |
    Then 4 of the last 4 commands succeeded
    And there are 4 sessions
    And the clone of "alpha" has 4 worktrees
    And the source got 4 "claimed" events
    And the source never had two updates at once

  @RACE-02
  Scenario: Two people start the same task
    Given a backlog of 1 task
    When these happen at once:
      | command | task   | times |
      | start   | TASK-1 | 3     |
    Then 1 of the last 3 commands succeeded
    And the agent of "TASK-1" was launched 1 time
    And the source heard "claimed" for "TASK-1"

  @RACE-03
  Scenario: A tick leaves another's slow provisioning alone
    Given a cloned repo "alpha"
    And the source never moves its tasks
    And the setting "workspace.prepareWorktree" is "touch ~/began; until [ -e ~/go ]; do sleep 0.05; done"
    And a backlog of 1 task for "alpha"
    And the orchestrator is ticking in the background
    And "~/began" exists
    When the orchestrator ticks
    And I clean up everything
    Then "TASK-1" is provisioning
    And "TASK-1" has a worktree of "alpha"
    When a file "~/go" with ""
    Then "TASK-1" is running with a worktree of "alpha"
    And the source heard "claimed" for "TASK-1"

  @RACE-04
  Scenario: Ten artifacts at once are ten artifacts
    Given "TASK-1" has been dispatched
    When these happen at once:
      | command  | task   | times |
      | artifact | TASK-1 | 10    |
    Then 10 of the last 10 commands succeeded
    And the record of "TASK-1" includes:
      """yaml
      artifacts: [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}]
      """

  @RACE-05
  Scenario Outline: Done and its rival give one completion
    Given "TASK-1" has been dispatched with "alpha"
    When these happen at once:
      | command | task   |
      | done    | TASK-1 |
      | <rival> | TASK-1 |
      | done    | TASK-1 |
    And the orchestrator ticks
    Then the source heard "claimed" and "completed" for "TASK-1"
    And the agent of "TASK-1" was launched 1 time

    Examples:
      | rival   |
      | done    |
      | cleanup |
      | pause   |

  @RACE-06
  Scenario: Two resumes open one session
    Given "TASK-1" has been dispatched
    And I pause "TASK-1"
    When these happen at once:
      | command | task   | times |
      | resume  | TASK-1 | 3     |
    Then 1 of the last 3 commands succeeded
    And the agent of "TASK-1" was launched 2 times

  @RACE-07
  Scenario: A second watcher says who holds the first
    Given a backlog of 1 task
    And the orchestrator is watching in the background
    And "TASK-1" is running
    When I try to run crew with "start --watch"
    Then it fails with exit code 1
    And the output mentions "already running" and "pid"
    When the orchestrator is killed
    And the orchestrator is watching in the background
    Then the output mentions "watching with"

  @RACE-08
  Scenario: A command on T-1 never touches T-10
    Given "T-10" has been dispatched with "alpha"
    And "T-1" has been dispatched with "alpha"
    And the session of "T-1" is killed
    When I pause "T-1"
    And I resume "T-1"
    And I clean up "T-1"
    And I try to clean up "T-1" by force
    Then it fails with exit code 1
    And nothing is left of "T-1"
    And "T-10" is running with a worktree of "alpha"
    And the agent of "T-10" was launched 1 time
    And the source heard "claimed" for "T-10"

  @RACE-09
  Scenario: Tasks whose slugs clash never share anything
    Given the backlog:
      | id  |
      | T-1 |
      | t_1 |
    When the orchestrator ticks
    Then "t_1" is queued as "ineligible" because of "fixture:T-1"
    And the source heard nothing about "t_1"
    When I try to clean up "t_1" by force
    Then it fails with exit code 1
    When I try to pause "t_1"
    Then it fails with exit code 1
    When I try to start "t_1" by force
    Then it fails with exit code 1
    And "T-1" is running

  @RACE-10
  Scenario: An agent cannot turn its reports on another task by rewriting its marker
    Given "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: cp ${WORKSPACE:TASK-2}/.groundcrew/task.json .groundcrew/task.json
      - done: delivered
      """
    Then "TASK-1" is complete as "delivered"
    And "TASK-2" is running
