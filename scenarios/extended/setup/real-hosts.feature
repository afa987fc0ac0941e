@extended @core
Feature: Real hosts
  A machine has a past: a tmux server of the user's, leftover variables, a full disk.

  @HOST-01
  Scenario: An earlier tmux server lends the agent neither its environment nor its habits
    Given a file "~/.tmux.conf" with:
      """
      set -g base-index 1
      set -g pane-base-index 1
      set -g remain-on-exit on
      set -g exit-empty off
      set -g destroy-unattached on
      set -g default-command "echo hello from the user"
      set -g default-shell /bin/false
      """
    And the shell runs "STALE=yes EDITOR=old tmux -L $GROUNDCREW_TMUX_SOCKET start-server"
    And the variable "EDITOR" is "new"
    When "TASK-1" has been dispatched with "alpha"
    Then "TASK-1" is running with a worktree of "alpha"
    And the environment of the agent of "TASK-1" includes:
      """yaml
      EDITOR: new
      STALE: null
      """
    When the agent of "TASK-1" does:
      """yaml
      - done
      - exit
      """
    Then the session of "TASK-1" ends

  @HOST-02
  Scenario: Looking at a worktree never disturbs an agent that is using git in it
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: the work}
      - write: {alpha/draft.md: half done}
      - run: touch -t 200001010000 alpha/app.txt
      """
    And the shell runs "ln index ~/index-before" in "${BASE}/alpha/.git/worktrees/alpha"
    When I ask for the status
    And I ask for the status of "TASK-1"
    And the orchestrator ticks
    And I try to clean up "TASK-1"
    And the shell runs "test index -ef ~/index-before" in "${BASE}/alpha/.git/worktrees/alpha"
    And a file "${BASE}/alpha/.git/worktrees/alpha/index.lock" with "a commit is under way"
    And I ask for the status of "TASK-1"
    Then the output mentions "the work" and "draft.md"
    And "${BASE}/alpha/.git/worktrees/alpha/index.lock" exists

  @HOST-03
  Scenario: A disk that fills during one checkout harms no other task
    Given cloned repos "alpha" and "beta"
    And a file "${BASE}/alpha/.git/info/attributes" with "* filter=full"
    And the shell runs "git config filter.full.smudge 'cat > /dev/full' && git config filter.full.required true" in "${BASE}/alpha"
    And the backlog:
      | id     | repos |
      | TASK-1 | alpha |
      | TASK-2 | beta  |
    When the orchestrator ticks
    Then the output mentions "No space left on device"
    And "TASK-1" is complete as "failed"
    And "TASK-1" has no workspace
    And "TASK-2" is running with a worktree of "beta"

  @HOST-04
  Scenario: Variables left by a git hook that runs crew do not aim it at that repo
    Given cloned repos "alpha" and "other"
    And the variable "GIT_DIR" is "${BASE}/other/.git"
    And the variable "GIT_INDEX_FILE" is "${BASE}/other/.git/index"
    When "TASK-1" has been dispatched with "alpha"
    And the variable "GIT_DIR" is unset
    And the variable "GIT_INDEX_FILE" is unset
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: the work}
      """
    Then the worktree of "alpha" for "TASK-1" has the commit "the work"
    And the clone of "other" does not keep the commit "the work"
    And the clone of "other" has 0 worktrees

  @HOST-05
  Scenario: An agent on a tmux server that crew cannot see is not taken for dead
    Given "TASK-1" has been dispatched with "alpha"
    And the variable "GROUNDCREW_TMUX_SOCKET" is "another"
    When I try to resume "TASK-1"
    Then it fails with exit code 1
    And the output mentions "crew-fixture-task-1" and "GROUNDCREW_TMUX_SOCKET"
    When I try to clean up "TASK-1" by force
    Then it fails with exit code 1
    When I ask for the status
    Then the output mentions "unknown"
    And the output does not mention "dead"
    When the variable "GROUNDCREW_TMUX_SOCKET" is "scenario"
    Then "TASK-1" is running with a worktree of "alpha"
    And the agent of "TASK-1" was launched 1 time

  @HOST-06
  Scenario: An agent whose session a person renamed is not taken for dead
    Given "TASK-1" has been dispatched
    And the shell runs "tmux -L $GROUNDCREW_TMUX_SOCKET rename-session -t =crew-fixture-task-1 mine"
    When I try to resume "TASK-1"
    Then it fails with exit code 1
    And the output mentions "already running"
    When I pause "TASK-1"
    Then there are 0 sessions

  @HOST-07
  Scenario: Commands do their work with nowhere to print
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: crew status >&-
      - run: crew progress going <&- >&- 2>&-
      - run: crew done >&-
      """
    Then the source heard "claimed", "progress" and "completed" for "TASK-1"

  @HOST-08
  Scenario: Accents work in a locale that has none
    Given the variable "LC_ALL" is "C"
    And the variable "PYTHONUTF8" is "0"
    And the setting "workspace.worktreeDirectory" is "~/tâches"
    And the setting "workspace.environment" is {AUTHOR: Zoë}
    And the setting "sources" is [{kind: todo-txt, environment: {TODO_FILE: ~/à-faire.txt}}]
    And a file "~/à-faire.txt" with "修复登录 @crew id:1"
    When the orchestrator ticks
    Then the agent of "todo-txt:1" was given "修复登录"
    And "~/tâches/todo-txt-1" exists
    When I run crew with "done --task 1 --message 完成"
    And I ask for the status
    Then the output mentions "完成"
