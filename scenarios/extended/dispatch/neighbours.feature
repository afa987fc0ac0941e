@extended @core
Feature: Two state folders on one machine
  A workspace and a session belong to the state folder that has their run. Any other leaves them be.

  Background:
    Given the source never moves its tasks
    And "TASK-1" has been dispatched with "alpha"

  @NEIGHBOUR-01
  Scenario Outline: A second state folder neither enters a live workspace nor removes it
    Given the shell runs "mkdir second && <first step>" in "~"
    And the variable "XDG_STATE_HOME" is "${HOME}/second"
    And the variable "GROUNDCREW_TMUX_SOCKET" is "<tmux server>"
    When the orchestrator ticks
    And I try to start "TASK-1" by force
    Then it fails with exit code 1
    When I try to resume "TASK-1"
    Then it fails with exit code 1
    When I try to clean up "TASK-1" by force
    Then it fails with exit code 1
    And the output mentions "another state folder" and "${STATE}"
    When I ask for the status
    Then the output mentions "another state folder"
    But the output does not mention "crew cleanup"
    When the variable "GROUNDCREW_TMUX_SOCKET" is "scenario"
    Then "TASK-1" is running with a worktree of "alpha"
    And the agent of "TASK-1" was launched 1 time

    Examples:
      | first step            | tmux server |
      | true                  | scenario    |
      | true                  | another     |
      | cp -R ${STATE} second | another     |

  @NEIGHBOUR-02
  Scenario: With a base of its own, it does not close the other's session of the same name
    Given the variable "XDG_STATE_HOME" is "${HOME}/second"
    And the setting "workspace.worktreeDirectory" is "~/elsewhere"
    When the orchestrator ticks
    Then a line of the output mentions "TASK-1", "crew-fixture-task-1" and "${STATE}"
    When I try to clean up "TASK-1" by force
    Then it fails with exit code 1
    And the session of "TASK-1" is alive

  @NEIGHBOUR-03
  Scenario: A state folder that was moved keeps its workspaces
    Given I pause "TASK-1"
    And the shell runs "mkdir moved && mv ${STATE} moved" in "~"
    And the variable "XDG_STATE_HOME" is "${HOME}/moved"
    When I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When I clean up "TASK-1"
    Then "TASK-1" has no workspace

  @NEIGHBOUR-04
  Scenario: A workspace that no state folder has a record of waits for a person
    Given I pause "TASK-1"
    And "${RECORD:TASK-1}" is deleted
    When the orchestrator ticks
    Then "TASK-1" is queued as "ineligible" because of "no run record"
    When I start "TASK-1"
    Then "TASK-1" is running with a worktree of "alpha"
