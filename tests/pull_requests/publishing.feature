@core @long
Feature: Which deliveries get a pull request, and when

  Background:
    Given cloned repos "alpha" and "beta"

  @PULL-10
  Scenario: Turning forges on leaves old deliveries be, and a watcher publishes a new one at once
    Given "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: old}
      - done: delivered
      """
    And a scripted forge
    And the setting "orchestrator.pollIntervalMilliseconds" is 3600000
    And the scripted forge has the errors {open: down}
    When the orchestrator is watching in the background
    And the agent of "TASK-2" does:
      """yaml
      - commit: {repo: alpha, message: new}
      - done: delivered
      """
    Then the status comes to mention "not published yet"
    When the scripted forge has the errors {}
    Then the scripted forge has 1 pull request
    And the latest commits of "crew/fixture-task-2" at the remote of "alpha" are "new"
    And the status comes to mention "https://forge.example/pull/1 is open"

  @PULL-11
  Scenario: A task with work in two repos is finished once both are merged
    Given a scripted forge
    And "TASK-1" has been dispatched with "alpha" and "beta"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: one half}
      - commit: {repo: beta, message: the other}
      - done: delivered
      """
    And the orchestrator ticks
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      state: merged
      """
    And the orchestrator ticks
    Then "TASK-1" is complete as "delivered"
    And the scripted forge had 1 "list" call
    When the scripted forge shows for "TASK-1" in "beta":
      """yaml
      state: merged
      """
    And the orchestrator ticks
    Then nothing is left of "TASK-1"

  @PULL-12
  Scenario: A chained task's pull request is based on its parent's, and moves once that is merged
    Given a scripted forge
    And the setting "sources" is [{kind: todo-txt}]
    And a file "~/todo.txt" with "One repo:alpha id:one\nTwo id:two after:one @crew"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - commit: {repo: alpha, message: first}
      - done: delivered
      """
    And the orchestrator ticks
    And the agent of "todo-txt:two" does:
      """yaml
      - commit: {repo: alpha, message: second}
      - done: delivered
      """
    And the orchestrator ticks
    Then the scripted forge has 2 pull requests, the last based on "crew/todo-txt-one"
    When the shell runs "git push -q origin crew/todo-txt-one:main" in "${BASE}/alpha"
    And the scripted forge shows for "todo-txt:one" in "alpha":
      """yaml
      state: merged
      """
    And the orchestrator ticks 2 times
    Then the scripted forge has 2 pull requests, the last based on "main"
    And the latest commits of "crew/todo-txt-two" at the remote of "alpha" are "second" and "first"
    And the file "~/todo.txt" contains "x 20"

  @PULL-13
  Scenario: A real conflict goes back to the agent, and its rebase is pushed
    Given a scripted forge
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/app.txt: mine}
      - commit: {repo: alpha, message: work}
      - done: delivered
      """
    And the orchestrator ticks
    And the shell runs "echo theirs > app.txt && git commit -qam theirs && git push -q" in "${BASE}/alpha"
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      conflict: "yes"
      """
    When the orchestrator ticks
    Then the agent of "TASK-1" was given "a conflict with main"
    When I ask for the status
    Then the output does not mention "attention"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd ${WORKSPACE:TASK-1}/alpha && git rebase -q -X theirs origin/main
      - done: delivered
      """
    And the orchestrator ticks 2 times
    Then the latest commits of "crew/fixture-task-1" at the remote of "alpha" are "work" and "theirs"
    And the agent of "TASK-1" was launched 2 times

  @PULL-21
  Scenario: The source is given the link once, also if it was down at the time
    Given a scripted forge
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: work}
      - done: delivered
      """
    And the source fails on "update" with "down"
    When the orchestrator ticks
    And the source recovers
    And the orchestrator ticks 2 times
    Then the source heard "claimed", "completed" and "progress" for "TASK-1"
    And the "progress" event for "TASK-1" includes:
      """yaml
      artifacts: [{kind: pr, locator: "https://forge.example/pull/1", repo: alpha}]
      """
    And the source has "TASK-1" as in-review
