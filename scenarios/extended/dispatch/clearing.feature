@extended
Feature: Clearing an interrupted dispatch
  The log names each thing that was removed, and nothing that was never there.

  Background:
    Given a cloned repo "alpha"
    And the setting "workspace.prepareWorktree" is "touch hook-started; sleep 600"
    And a backlog of 1 task for "alpha"
    And the orchestrator is ticking in the background
    And "${WORKSPACE:TASK-1}/alpha/hook-started" exists
    And the orchestrator is killed
    And the source blocks "TASK-1"

  @CLEARING-01 @core
  Scenario: A session with nothing alive in it is removed, and there was no sandbox
    Given a file "~/dead-session.sh" with:
      """
      tmux() { command tmux -L "$GROUNDCREW_TMUX_SOCKET" "$@"; }
      tmux start-server \; set -g remain-on-exit on \; new-session -d -s crew-fixture-task-1 true
      until tmux list-panes -a -F '#{pane_dead}' | grep -q 1; do sleep 0.01; done
      """
    And the shell runs "sh dead-session.sh"
    When the orchestrator ticks
    Then "TASK-1" has no session
    And the log has a "reconcile_gc_session" event for "TASK-1"
    But the file "${STATE}/groundcrew.jsonl" does not contain "reconcile_gc_sandbox"

  @CLEARING-02 @sandbox
  Scenario: The sandbox of a hook is removed
    When the orchestrator ticks
    Then "${STATE}/sessions/fixture-task-1" does not exist
    And the log has a "reconcile_gc_sandbox" event for "TASK-1"
