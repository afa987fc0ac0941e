@extended @core
Feature: After a reboot
  The runs that a reboot ended are resumed, and no others.

  @REBOOT-01
  Scenario Outline: Runs come back within the slots, and ahead of new tasks
    Given "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When the machine <goes down>
    And the setting "orchestrator.maximumInProgress" is 1
    And the backlog:
      | id     | priority |
      | TASK-3 | 9        |
    And the orchestrator ticks as a dry run
    Then a line of the output mentions "would resume" and "TASK-1"
    And a line of the output mentions "TASK-3" and "slots-full"
    When the orchestrator is watching in the background
    Then the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-1" was given "--resume" and "this is no answer"
    And "TASK-3" is queued as "slots-full"
    And "TASK-2" has no session
    When the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    Then the agent of "TASK-2" was launched 2 times
    And the source heard "claimed" and "completed" for "TASK-1"
    And nothing is provisioned for "TASK-3"

    Examples:
      | goes down   |
      | reboots     |
      | loses power |

  @REBOOT-02
  Scenario: What had stopped before stays so, though the shutdown's own victim was seen to die
    Given "CRASHED" has been dispatched
    And "KILLED" has been dispatched
    And "PAUSED" has been dispatched
    And "SIGNALLED" has been dispatched
    And I pause "PAUSED"
    And the session of "KILLED" is killed
    And the orchestrator ticks
    And the events of "KILLED" are 2 minutes older
    And the agent of "SIGNALLED" begins:
      """yaml
      - exit: 143
      """
    And the session of "SIGNALLED" ends
    And the orchestrator ticks
    And the agent of "CRASHED" begins:
      """yaml
      - exit: 1
      """
    And the session of "CRASHED" ends
    When the machine reboots
    And the orchestrator ticks 2 times
    Then the agent of "SIGNALLED" was launched 2 times
    And there is 1 session
    When I run crew with "resume --all"
    Then the agent of "CRASHED" was launched 2 times
    And the agent of "KILLED" was launched 2 times
    And "PAUSED" is paused

  @REBOOT-03
  Scenario: An agent that answers the shutdown's signal by exiting with 0 is resumed too
    Given the setting "agents.profiles.scripted.command" is "trap 'exit 0' TERM; touch ~/began; sleep 600 & wait # {{prompt}}"
    And a backlog of 1 task
    And the orchestrator ticks
    And "~/began" exists
    When the machine reboots
    And the orchestrator ticks
    Then the agent of "TASK-1" was given "--resume"

  @REBOOT-04
  Scenario: A run that cannot be resumed says why, and gives up its slot
    Given the setting "orchestrator.maximumInProgress" is 1
    And "TASK-1" has been dispatched with "alpha"
    When the machine loses power
    And the shell runs "mv .groundcrew/worktrees/fixture-task-1/alpha moved" in "${BASE}"
    And "TASK-2" has been dispatched
    Then the output mentions "not resumed after the reboot" and "no worktree"

  @REBOOT-05
  Scenario: Pause, resume and cleanup take several tasks, and go on past one that is refused
    Given "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When I try to run crew with "pause TASK-1 NOPE TASK-2"
    Then it fails with exit code 1
    And the output mentions "NOPE"
    And "TASK-1" is paused
    And "TASK-2" is paused
    When I run crew with "resume TASK-1 TASK-2 fixture:TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-2" was launched 2 times
    When I run crew with "cleanup TASK-1 TASK-2"
    Then nothing is left of "TASK-1"
    And nothing is left of "TASK-2"
