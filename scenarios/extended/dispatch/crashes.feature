@extended @core
Feature: SIGKILL at every call
  Crew is killed before and after each call that a command makes to git, tmux or the source. One
  tick later no work is lost, no task has two agents and no claim is stranded. The commands that
  follow show that no lock is stuck.

  Background:
    Given cloned repos "alpha" and "beta"

  @KILL-01 @calls:15
  Scenario: Dispatch, when a claim takes the task off the source's list
    Given the backlog:
      | id     | repos       |
      | TASK-1 | alpha, beta |
    And the next command will be killed at one of its calls
    When the orchestrator is ticking in the background
    And the command has been killed
    And the orchestrator ticks
    Then the record, the machine and the source agree about "TASK-1"
    When the source moves "TASK-1" to ready
    And the orchestrator ticks
    Then "TASK-1" is running with worktrees of "alpha" and "beta"
    And the agent of "TASK-1" was launched 1 time

  @KILL-02 @calls:14
  Scenario: Dispatch onto an earlier branch, when the task stays ready
    Given the source never moves its tasks
    And the clone of "alpha" has a commit "earlier work" on "crew/fixture-task-1"
    And the setting "workspace.prepareWorktree" is "echo ready > prepared.txt"
    And a backlog of 1 task for "alpha"
    And the next command will be killed at one of its calls
    When the orchestrator is ticking in the background
    And the command has been killed
    And the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" has the commit "earlier work"
    And the file "${WORKSPACE:TASK-1}/alpha/app.txt" contains "one"
    And the file "${WORKSPACE:TASK-1}/alpha/prepared.txt" contains "ready"
    And the agent of "TASK-1" was launched 1 time
    And the source acknowledged the claim of "TASK-1"

  @KILL-03 @calls:17
  Scenario: A dispatch that is being rolled back
    Given the clone of "alpha" has a commit "earlier work" on "crew/fixture-task-1"
    And the setting "workspace.prepareWorktree" is "false"
    And a backlog of 1 task for "alpha"
    And the next command will be killed at one of its calls
    When the orchestrator is ticking in the background
    And the command has been killed
    And the orchestrator ticks
    Then "TASK-1" has no workspace
    And "TASK-1" has no session
    And the "completed" event for "TASK-1" includes:
      """yaml
      artifacts: []
      """
    And the clone of "alpha" keeps the commit "earlier work" on "crew/fixture-task-1"

  @KILL-04 @calls:7
  Scenario: Done
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: the work}
      - artifact: {locator: pr-7, kind: pr}
      """
    And the next command will be killed at one of its calls
    When the agent of "TASK-1" tries:
      """yaml
      - done
      """
    And the command has been killed
    And the orchestrator ticks
    Then the record, the machine and the source agree about "TASK-1"
    When the agent of "TASK-1" tries:
      """yaml
      - done
      """
    Then "TASK-1" is complete as "delivered"
    And the "completed" event for "TASK-1" includes:
      """yaml
      outcome: delivered
      artifacts: [{locator: pr-7}]
      """
    And the worktree of "alpha" for "TASK-1" has the commit "the work"

  @KILL-05 @calls:6
  Scenario: Repo add
    Given the setting "workspace.prepareWorktree" is "echo ready > prepared.txt"
    And "TASK-1" has been dispatched with "alpha"
    And the next command will be killed at one of its calls
    When the agent of "TASK-1" tries:
      """yaml
      - repo-add: beta
      """
    And the command has been killed
    And the orchestrator ticks
    Then "TASK-1" is running
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: beta
      """
    Then "TASK-1" is running with worktrees of "alpha" and "beta"
    And the record, the machine and the source agree about "TASK-1"
    And the file "${WORKSPACE:TASK-1}/beta/app.txt" contains "one"
    And the file "${WORKSPACE:TASK-1}/beta/prepared.txt" contains "ready"

  @KILL-06 @calls:4
  Scenario: A repo add that is never repeated
    Given "TASK-1" has been dispatched with "alpha"
    And the next command will be killed at one of its calls
    When I try to add the repo "beta" to "TASK-1"
    And the command has been killed
    And the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - done
      """
    And I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    And the source heard "claimed" and "completed" for "TASK-1"

  @KILL-07 @calls:2
  Scenario: Pause
    Given "TASK-1" has been dispatched with "alpha"
    And a file "${WORKSPACE:TASK-1}/alpha/draft.md" with "half done"
    And the next command will be killed at one of its calls
    When I try to pause "TASK-1"
    And the command has been killed
    And the orchestrator ticks
    Then the record, the machine and the source agree about "TASK-1"
    When I try to pause "TASK-1"
    And I resume "TASK-1"
    Then "TASK-1" is running with a worktree of "alpha"
    And the file "${WORKSPACE:TASK-1}/alpha/draft.md" contains "half done"

  @KILL-08 @calls:2
  Scenario: Resume
    Given "TASK-1" has been dispatched with "alpha"
    And a file "${WORKSPACE:TASK-1}/alpha/draft.md" with "half done"
    And I pause "TASK-1"
    And the next command will be killed at one of its calls
    When I try to resume "TASK-1"
    And the command has been killed
    And the orchestrator ticks
    Then the record, the machine and the source agree about "TASK-1"
    When I try to resume "TASK-1"
    Then "TASK-1" is running with a worktree of "alpha"
    And the agent of "TASK-1" was launched 2 times
    And the file "${WORKSPACE:TASK-1}/alpha/draft.md" contains "half done"

  @KILL-09 @calls:24
  Scenario: Forced cleanup of a running task
    Given "TASK-1" has been dispatched with "alpha" and "beta"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: alpha work}
      - commit: {repo: beta, message: beta work}
      - write: {alpha/app.txt: half done, plan.md: the plan}
      """
    And the next command will be killed at one of its calls
    When I try to clean up "TASK-1" by force
    And the command has been killed
    And the orchestrator ticks
    Then the clone of "alpha" keeps the commit "alpha work"
    And the clone of "beta" keeps the commit "beta work"
    And the agent of "TASK-1" was launched 1 time
    When I try to clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    And the source has "TASK-1" as stopped
    When I restore "TASK-1"
    Then the worktree of "alpha" for "TASK-1" has the commit "alpha work"
    And the worktree of "beta" for "TASK-1" has the commit "beta work"
    And the file "${WORKSPACE:TASK-1}/alpha/app.txt" contains "half done"
    And the file "${WORKSPACE:TASK-1}/plan.md" contains "the plan"

  @KILL-10 @calls:15
  Scenario: Reap
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/.gitignore: .env, alpha/.env: TOKEN=1}
      - commit: {repo: alpha, message: never pushed}
      - done
      """
    And the source moves "TASK-1" to done
    And the next command will be killed at one of its calls
    When the orchestrator is ticking in the background
    And the command has been killed
    And the orchestrator ticks
    Then nothing is left of "TASK-1"
    And the source heard "claimed" and "completed" for "TASK-1"
    When I restore "TASK-1"
    Then the worktree of "alpha" for "TASK-1" has the commit "never pushed"
    And the file "${WORKSPACE:TASK-1}/alpha/.env" contains "TOKEN=1"

  @KILL-13 @calls:16
  Scenario: Cleanup of many, whose branches go together
    Given the agent will:
      """yaml
      - run: echo "$GROUNDCREW_TASK_ID" > notes.md
      - run: git -C alpha commit --allow-empty -m "for $GROUNDCREW_TASK_ID"
      - done
      """
    And "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched with "alpha"
    And "TASK-1" is complete as "delivered"
    And "TASK-2" is complete as "delivered"
    And the next command will be killed at one of its calls
    When I try to clean up everything delivered
    And the command has been killed
    And I clean up everything delivered
    Then nothing is left of "TASK-1"
    And nothing is left of "TASK-2"
    And the clone of "alpha" keeps the commit "for fixture:TASK-1"
    When I restore "TASK-2"
    Then the worktree of "alpha" for "TASK-2" has the commit "for fixture:TASK-2"
    And the file "${WORKSPACE:TASK-2}/notes.md" contains "TASK-2"

  @KILL-11 @calls:75 @long
  Scenario: Merge, with two repos and a source that does not know of merges
    Given the source never moves its tasks
    And "TASK-1" has been dispatched with "alpha" and "beta"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/new.txt: alpha work, beta/new.txt: beta work}
      - commit: {repo: alpha, message: alpha work}
      - commit: {repo: beta, message: beta work}
      - done
      """
    And the shell runs "echo mine > app.txt && git commit -qam mine" in "${BASE}/alpha"
    And the next command will be killed at one of its calls
    When I try to run crew with "merge TASK-1"
    And the command has been killed
    And I run crew with "merge TASK-1"
    And the orchestrator ticks
    Then nothing is left of "TASK-1"
    And the source heard "claimed" and "completed" for "TASK-1"
    And "TASK-1" is queued as "ineligible" because of "its work was merged"
    When I run "cd ${BASE}/alpha; git status -s; git log -2 --format=%s; cd ../beta; git status -s; cat new.txt"
    Then the output is "alpha work\nmine\nbeta work"

  @KILL-12 @calls:85 @long
  Scenario: Merge with a check, and the rebase of a chained task
    Given the setting "sources" is [{kind: todo-txt}]
    And a file "~/todo.txt" with "One repo:alpha id:one\nTwo repo:alpha id:two after:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:one}/alpha && touch first && git add . && git commit -qm first && crew done
      """
    And the orchestrator ticks
    And the agent of "todo-txt:two" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:two}/alpha && touch second && git add . && git commit -qm second && crew done
      """
    And the setting "workspace.verify" is "test -e first"
    And the shell runs "echo mine > app.txt && git commit -qam mine" in "${BASE}/alpha"
    And the next command will be killed at one of its calls
    When I try to run crew with "merge one"
    And the command has been killed
    And I run crew with "merge one"
    Then nothing is left of "todo-txt:one"
    When I run "grep -c '^x ' ~/todo.txt; cd ${WORKSPACE:todo-txt:two}/alpha; git status -s; git log -3 --format=%s; git branch --list '*check*'"
    Then the output is "1\nsecond\nfirst\nmine"
