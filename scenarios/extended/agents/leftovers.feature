@extended @core
Feature: What an agent leaves running
  With the sandbox off too, nothing that an agent started outlives its workspace.

  Background:
    Given a program "linger" that runs "echo $$ > ${HOME}/$1.pid; exec /bin/sleep 600"

  @LEFTOVER-01
  Scenario: Daemons of the agent and of its hook end with the workspace, and nobody else's do
    Given the setting "workspace.prepareWorktree" is "setsid linger hook > /dev/null 2>&1 &"
    And "TASK-1" has been dispatched with "alpha"
    And "TASK-10" has been dispatched
    And the agent of "TASK-1" does:
      """yaml
      - run: (cd / && setsid sh -c 'linger forked &' &) > /dev/null 2>&1
      - run: env -i HOME=$HOME setsid ${ROOT}/bin/linger bare > /dev/null 2>&1 &
      - run: (trap '' TERM HUP; setsid linger stubborn &) > /dev/null 2>&1
      - run: tmux -L side new-session -d "linger pane"
      - done: delivered
      - exit
      """
    And the agent of "TASK-10" does:
      """yaml
      - run: setsid linger neighbour > /dev/null 2>&1 &
      """
    And the shell runs "GROUNDCREW_WORKSPACE=$PWD setsid linger mine > /dev/null 2>&1 &" in "${WORKSPACE:TASK-1}"
    And the process in "~/stubborn.pid" is running
    When the source moves "TASK-1" to done
    And the orchestrator ticks
    Then nothing is left of "TASK-1"
    And the process in "~/hook.pid" has ended
    And the process in "~/forked.pid" has ended
    And the process in "~/bare.pid" has ended
    And the process in "~/stubborn.pid" has ended
    And the log has a "processes_ended" event for "TASK-1"
    But the process in "~/mine.pid" is running
    And the process in "~/neighbour.pid" is running
    And the process in "~/pane.pid" is running

  @LEFTOVER-02
  Scenario: A refused cleanup ends nothing, and a forced one spares the minder that the agent started
    Given "TASK-1" has been dispatched with "alpha"
    And the setting "notify" is "linger notified"
    And the agent of "TASK-1" does:
      """yaml
      - run: setsid linger server > /dev/null 2>&1 &
      - write: {alpha/draft.md: half done}
      - done: {outcome: delivered, allow-dirty: true}
      """
    And the process in "~/notified.pid" is running
    When I try to clean up "TASK-1"
    Then it fails
    And the process in "~/server.pid" is running
    When I clean up "TASK-1" by force
    Then the process in "~/server.pid" has ended
    But the process in "~/notified.pid" is running
