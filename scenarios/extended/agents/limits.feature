@extended
Feature: Limits for a task
  No watcher runs in any of these.

  Background:
    Given the setting "notify" is "cat >> ~/heard"

  @LIMIT-01 @core
  Scenario: A task that has had its minutes is paused, and says why until it is resumed
    Given the setting "limits.minutes" is 0.01
    And a backlog of 1 task
    When the orchestrator ticks
    Then the file "~/heard" contains "limits.minutes"
    When I ask for the status
    Then the output mentions "limits.minutes" and "crew resume"
    And "TASK-1" is paused
    When the setting "limits.minutes" is 5
    And I resume "TASK-1"
    And I pause "TASK-1"
    And I ask for the status
    Then the output does not mention "limits.minutes"

  @LIMIT-02 @core
  Scenario: A runaway that has detached itself is ended, and only its own task is paused
    Given the setting "limits.memoryMegabytes" is 100
    And "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched
    When the agent of "TASK-1" begins:
      """yaml
      - write: {alpha/draft.md: half done}
      - run: setsid sh -c 'echo $$ > ~/hog.pid; (head -c 120000000 /dev/zero; sleep 600) | tail' &
      """
    Then the file "~/heard" contains "limits.memoryMegabytes"
    And "TASK-1" is paused
    And the process in "~/hog.pid" has ended
    And the file "${WORKSPACE:TASK-1}/alpha/draft.md" contains "half done"
    And "TASK-2" is running
    When I resume "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - run: (head -c 120000000 /dev/zero; sleep 2) | tail > /dev/null
      """
    Then "TASK-1" is running

  @LIMIT-03 @sandbox
  Scenario: Memory is measured through the sandbox
    Given the setting "limits.memoryMegabytes" is 100
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" begins:
      """yaml
      - run: (head -c 120000000 /dev/zero; sleep 600) | tail
      """
    Then "TASK-1" is paused
    And the session of "TASK-1" ends

  @LIMIT-04 @core
  Scenario: A check that runs away counts as its task's
    Given the setting "limits.memoryMegabytes" is 150
    And the setting "workspace.verify" is "echo $$ > ~/check.pid; (head -c 160000000 /dev/zero; sleep 600) | tail"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" begins:
      """yaml
      - commit: {repo: alpha, message: work}
      - done: delivered
      """
    Then the file "~/heard" contains "limits.memoryMegabytes"
    And "TASK-1" is paused
    And the process in "~/check.pid" has ended

  @LIMIT-05 @core
  Scenario: Limits still hold once the process that watches them has been killed
    Given this scenario needs "pgrep"
    And a backlog of 1 task
    And the orchestrator ticks
    And a file "~/kill-minder.sh" with:
      """
      until pid=$(pgrep -f "^[^ ]*python.* groundcrew.minder ${CONFIG}/"); do sleep 0.1; done
      kill -KILL $pid
      """
    When the shell runs "sh ~/kill-minder.sh"
    And the setting "limits.minutes" is 0.01
    Then the file "~/heard" contains "limits.minutes"
