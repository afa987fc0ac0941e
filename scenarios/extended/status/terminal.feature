@extended @core
Feature: The dashboard, attaching and completions
  Driven by keys in a real terminal.

  @DASHBOARD-01
  Scenario: The dashboard follows the tasks and the selected agent's screen
    Given "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When I open the dashboard
    And the agent of "TASK-1" does:
      """yaml
      - say: "[bold]Reading[/bold] the code"
      """
    And the agent of "TASK-2" does:
      """yaml
      - say: Running the tests
      """
    Then the terminal shows "TASK-1 running" and "[bold]Reading[/bold] the code"
    When I press "Down"
    Then the terminal shows "Running the tests"
    When the agent of "TASK-2" does:
      """yaml
      - run: crew activity asking '[bold]Red or blue?'
      """
    Then the terminal shows "TASK-2 asking" and "[bold]Red or blue?"
    When the session of "TASK-1" is killed
    Then the terminal shows "TASK-1 dead" and "Running the tests"
    When I press "q"
    Then the terminal shows "ready>"

  @DASHBOARD-02
  Scenario: Keys pause, resume and clean up, while the source hangs
    Given "TASK-1" has been dispatched with "alpha"
    And the source hangs on "list"
    When I open the dashboard
    Then the terminal shows "TASK-1 running"
    When I press "p"
    Then the terminal shows "TASK-1 paused"
    When I press "r"
    Then the terminal shows "TASK-1 running"
    And the agent of "TASK-1" was launched 2 times
    When I press "c"
    Then the terminal shows "Would clean up" and "y/n"
    When I press "n"
    Then the terminal stops showing "y/n"
    And "TASK-1" is running with a worktree of "alpha"
    When I press "c"
    Then the terminal shows "y/n"
    When I press "y"
    Then the terminal shows "There are no tasks"
    And nothing is left of "TASK-1"

  @DASHBOARD-03
  Scenario: Review a diff, and send feedback
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: "a new line\n"}
      - commit: alpha
      - done
      """
    When I open the dashboard
    Then the terminal shows "TASK-1 delivered"
    When I press "d"
    Then the terminal shows "notes.md" and "+a new line"
    When I press "q"
    Then the terminal stops showing "+a new line"
    When I press "r"
    Then the terminal shows "do next?"
    When I type "--add a quick test\n"
    Then the agent of "TASK-1" was given "--add a quick test"

  @DASHBOARD-04
  Scenario: Attach from the dashboard, and come back to it
    Given "TASK-1" has been dispatched
    When I open the dashboard
    Then the terminal shows "TASK-1 running"
    When I press "a"
    Then the terminal is attached to "TASK-1"
    When I press "C-b" and "d"
    Then the terminal shows "TASK-1 running" and "Clean up"

  @DASHBOARD-05
  Scenario: A refusal is shown, and the dashboard carries on
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/draft.md: unsaved}
      """
    When I open the dashboard
    Then the terminal shows "TASK-1 running"
    When I press "c"
    Then the terminal shows "workspace is dirty"
    And "TASK-1" is running with a worktree of "alpha"

  @ATTACH-01
  Scenario: Attach from outside tmux, to exactly the task named
    Given "T-10" has been dispatched
    And "T-1" has been dispatched
    When I attach to "T-1"
    Then the terminal is attached to "T-1"

  @ATTACH-02
  Scenario: Attach from inside tmux switches the terminal over, to the only agent there is
    Given "TASK-1" has been dispatched
    And the terminal is inside crew's tmux
    When I attach
    Then the terminal is attached to "TASK-1"

  @ATTACH-03
  Scenario: With several agents, attach asks which
    Given "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When I attach
    Then the terminal shows "Work on TASK-1" and "Work on TASK-2"
    When I type "2\n"
    Then the terminal is attached to "TASK-2"

  @ATTACH-04
  Scenario: With no session, attach says how to get one, and does not take a namesake's
    Given "T-10" has been dispatched
    And "T-1" has been dispatched
    And I pause "T-1"
    When I attach to "T-1"
    Then the terminal shows "paused" and "resume fixture:T-1"

  @ATTACH-05
  Scenario: Attach from inside some other tmux server
    Given "TASK-1" has been dispatched
    When I type "tmux -L other new-session \"PATH=$PATH sh\"\n"
    And the terminal shows "[0] 0:"
    And I attach to "TASK-1"
    Then the terminal is attached to "TASK-1"

  @SIZE-01
  Scenario: A new agent's screen has its full size, and an attached one has the terminal's
    Given "TASK-1" has been dispatched
    When I attach to "TASK-1"
    Then the terminal is attached to "TASK-1"
    Given "TASK-2" has been dispatched
    When I run "tmux -L $GROUNDCREW_TMUX_SOCKET list-windows -a -F '#S #{window_width}'"
    Then the output contains "crew-fixture-task-1 80" and "crew-fixture-task-2 160"

  @COMPLETIONS-01
  Scenario Outline: Tab completes commands, flags and task ids
    Given "TASK-1" has been dispatched
    And a terminal running "<shell>"
    When I type "<load>; clear\ncrew pau\t"
    Then the terminal shows "crew pause"
    When I type "fixture:T\t"
    Then the terminal shows "TASK-1"
    When I type "--rea\t"
    Then the terminal shows "--reason"
    When I type "lunch\n"
    Then "TASK-1" is paused

    Examples:
      | shell | load                              |
      | bash  | eval \"$(crew completions bash)\" |
      | zsh   | eval \"$(crew completions zsh)\"  |
      | fish  | crew completions fish \| source   |
