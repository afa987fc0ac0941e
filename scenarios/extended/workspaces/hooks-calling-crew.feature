@extended
Feature: A prepare hook that calls crew
  crew holds the run while its hook runs, so the hook cannot wait its turn as other commands do.

  Background:
    Given crew is on the PATH
    And the setting "workspace.prepareTimeoutMilliseconds" is 20000

  @HOOK-01 @core
  Scenario: Its progress notes reach the source, also from `repo add`
    Given the setting "workspace.prepareWorktree" is "crew progress \"preparing $(basename $PWD)\""
    And a cloned repo "beta"
    And "TASK-1" has been dispatched with "alpha"
    When I add the repo "beta" to "TASK-1"
    Then the source heard "claimed", "progress" and "progress" for "TASK-1"
    When I ask for the status of "TASK-1"
    Then the output mentions "preparing alpha" and "preparing beta"

  @HOOK-02 @sandbox
  Scenario: So do those of a confined hook
    Given the setting "workspace.prepareWorktree" is "crew progress installing"
    When "TASK-1" has been dispatched with "alpha"
    Then the source heard "claimed" and "progress" for "TASK-1"

  @HOOK-03 @core
  Scenario: Any other command on its run is refused at once
    Given the setting "workspace.prepareWorktree" is "crew done"
    And a cloned repo "alpha"
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then the output mentions "only `crew progress`"
    And "TASK-1" is complete as "failed" with the reason "provision"
