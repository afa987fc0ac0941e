@extended @sandbox
Feature: SIGKILL at every call, confined
  Crew is killed before and after each call that a command makes to git, bwrap, tmux or the source.
  The user's clone is sound at once, and no work is lost.

  Background:
    Given cloned repos "alpha" and "beta"
    # A confined source could not count the calls to it.
    And the source is configured with:
      """yaml
      sandbox: false
      """

  @KILL-21 @calls:36
  Scenario: Dispatch, with a hook that commits
    Given the source never moves its tasks
    And the setting "workspace.prepareWorktree" is "git -c user.name=h -c user.email=h commit --allow-empty -m prepared"
    And a backlog of 1 task for "alpha"
    And the next command will be killed at one of its calls
    When the orchestrator is ticking in the background
    And the command has been killed
    Then the clone of "alpha" is sound
    When the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: the work}
      - done
      """
    Then the clone of "alpha" keeps the commit "the work" on "crew/fixture-task-1"
    And the clone of "alpha" keeps the commit "prepared" on "crew/fixture-task-1"
    And the agent of "TASK-1" was launched 1 time

  @KILL-22 @calls:26
  Scenario: Carrying out a commit, which the agent then amends
    Given "TASK-1" has been dispatched with "alpha"
    And the supervisor of "TASK-1" is frozen
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/draft.md: hello}
      - commit: {repo: alpha, message: draft}
      """
    And the next command will be killed at one of its calls
    When I try to ask for the status of "TASK-1"
    And the command has been killed
    Then the clone of "alpha" is sound
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git mv draft.md final.md && git commit --amend -m final
      """
    And I ask for the status of "TASK-1"
    Then the output does not mention "unsynced" or "dirty"
    And the clone of "alpha" keeps the commit "final" on "crew/fixture-task-1"
    When the shell runs "git diff --cached --exit-code && git symbolic-ref HEAD" in "${WORKSPACE:TASK-1}/alpha"
    Then the clone of "alpha" is sound

  @KILL-23 @calls:23
  Scenario: Resume, which takes in the user's commit
    Given "TASK-1" has been dispatched with "alpha"
    And I pause "TASK-1"
    And the shell runs "echo reviewed > review.md && git add . && git commit -m 'by the user'" in "${WORKSPACE:TASK-1}/alpha"
    And the next command will be killed at one of its calls
    When I try to resume "TASK-1"
    And the command has been killed
    And the orchestrator ticks
    And I try to resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && test -z "$(git status --porcelain)"
      - commit: {repo: alpha, message: by the agent}
      - done
      """
    Then the clone of "alpha" keeps the commit "by the agent" on "crew/fixture-task-1"
    And the clone of "alpha" keeps the commit "by the user" on "crew/fixture-task-1"
    And the clone of "alpha" is sound

  @KILL-24 @calls:10
  Scenario: Repo add, into a running sandbox
    Given "TASK-1" has been dispatched with "alpha"
    And the next command will be killed at one of its calls
    When I try to add the repo "beta" to "TASK-1"
    And the command has been killed
    Then the clone of "beta" is sound
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: beta
      - commit: {repo: beta, message: the work}
      - done
      """
    Then the clone of "beta" keeps the commit "the work" on "crew/fixture-task-1"

  @KILL-25 @calls:21
  Scenario: Forced cleanup of a running task with a stash
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: the work}
      - run: cd alpha && echo idea > app.txt && git stash && echo half done > README.md
      - progress: so that the supervisor is idle
      """
    And the next command will be killed at one of its calls
    When I try to clean up "TASK-1" by force
    And the command has been killed
    Then the clone of "alpha" is sound
    When the orchestrator ticks
    And I try to clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    Given the agent will:
      """yaml
      - run: cd alpha && git stash pop && git commit -am "$(cat app.txt), $(cat README.md)"
      """
    When I restore "TASK-1"
    And I resume "TASK-1"
    Then the worktree of "alpha" for "TASK-1" has the commit "idea, half done"
    And the worktree of "alpha" for "TASK-1" has the commit "the work"
