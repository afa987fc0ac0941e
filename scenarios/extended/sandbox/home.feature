@extended @sandbox
Feature: A confined task has a home folder of its own
  Tools keep their state there as they do in the user's, which they never touch.

  @HOME-01
  Scenario: Home is writable, lasts across a pause, and is no other task's
    Given a file "~/.config/git/ignore" with "*.mine"
    And the setting "workspace.prepareWorktree" is "echo from-the-hook > ~/.hook-state"
    And "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: mkdir -p ~/.config/tool ~/.local/share/tool && echo remembered > ~/.local/share/tool/state
      """
    And I pause "TASK-1"
    And I resume "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - run: cat ~/.local/share/tool/state ~/.hook-state ~/.config/git/ignore
      """
    Then the output mentions "remembered", "from-the-hook" and "*.mine"
    And "~/.local/share/tool" does not exist
    And "~/.hook-state" does not exist
    When the agent of "TASK-2" does:
      """yaml
      - run: test ! -e ~/.local/share/tool && test ! -e ~/.hook-state
      """

  @HOME-02
  Scenario: Cleanup saves what the agent wrote in its home, but not what tools keep there
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: mkdir -p ~/try/node_modules ~/.cache && echo findings > ~/try/report.md
      - run: touch ~/try/node_modules/package ~/.cache/download ~/.tool-login
      """
    And I clean up "TASK-1"
    Then the output mentions "home/try/report.md"
    When I restore "TASK-1"
    And I resume "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - run: test ! -e ~/.tool-login && test ! -e ~/try/node_modules && cat ~/try/report.md
      """
    Then the output mentions "findings"

  @HOME-03
  Scenario: A link that the agent leaves where a folder is to be shown is not followed
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: ln -s ${HOME}/elsewhere ~/shelf
      """
    And I pause "TASK-1"
    Given a file "~/shelf/books/one.txt" with "a chapter"
    And a file "~/elsewhere/mine.txt" with "mine"
    And the setting "sandbox.readOnlyDirectories" is ["~/shelf/books"]
    When I resume "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - run: test ! -L ~/shelf && cat ~/shelf/books/one.txt
      """
    Then the output mentions "a chapter"
    And "~/elsewhere/books" does not exist

  @HOME-04
  Scenario: The way to the workspace cannot be moved from under its guards
    Given the setting "workspace.worktreeDirectory" is ~/tasks/all
    And "TASK-1" has been dispatched with "alpha"
    Then the agent of "TASK-1" cannot:
      """yaml
      - run: mv ~/tasks ~/moved
      """

  @HOME-05
  Scenario: Settings that the user keeps outside home are found, and tools can write beside them
    Given the variable "XDG_DATA_HOME" is "${ROOT}/data"
    And a file "${ROOT}/data/fonts/list" with "the user's fonts"
    And the setting "sandbox.readOnlyDirectories" is ["${ROOT}/data/fonts"]
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: mkdir "$XDG_DATA_HOME/tool" && cat "$XDG_DATA_HOME/fonts/list"
      """
    Then the output mentions "the user's fonts"
    And "${ROOT}/data/tool" does not exist
