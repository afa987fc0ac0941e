@core @long
Feature: A chained task that crew has rebased

  Background:
    Given a cloned repo "alpha"
    And a scripted forge
    And the setting "sources" is [{kind: todo-txt}]
    And the setting "workspace.verify" is "if test -e poison; then echo poisoned; exit 1; fi"
    And a file "~/todo.txt" with "One repo:alpha id:one\nTwo id:two after:one @crew"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - write: {alpha/app.txt: one}
      - commit: {repo: alpha, message: first}
      - done: delivered
      """
    And the orchestrator ticks
    And the agent of "todo-txt:two" does:
      """yaml
      - write: {alpha/app.txt: two}
      - commit: {repo: alpha, message: second}
      - done: delivered
      """
    And the orchestrator ticks
    And the shell runs "git merge -q --squash crew/todo-txt-one && git commit -qm squashed && git push -q" in "${BASE}/alpha"
    And the scripted forge shows for "todo-txt:one" in "alpha":
      """yaml
      state: merged
      """

  @PULL-26
  Scenario: It is pushed once it has passed `verify` again
    When the orchestrator ticks 2 times
    Then the log has a "recheck_finished" event for "todo-txt:two"
    When the orchestrator ticks
    Then the latest commits of "crew/todo-txt-two" at the remote of "alpha" are "second" and "squashed"
    And the agent of "todo-txt:two" was launched 1 time

  @PULL-27
  Scenario: If it fails, it goes back to its agent and is not pushed
    Given the shell runs "touch poison && git add poison && git commit -qm poison && git push -q" in "${BASE}/alpha"
    When the orchestrator ticks 2 times
    Then the latest commits of "crew/todo-txt-two" at the remote of "alpha" are "second" and "first"
    And the log has a "recheck_finished" event for "todo-txt:two"
    When the orchestrator ticks
    Then the agent of "todo-txt:two" was given "--resume" and "> poisoned"
    And the latest commits of "crew/todo-txt-two" at the remote of "alpha" are "second" and "first"
    When the agent of "todo-txt:two" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:two}/alpha && git rm -q poison && git commit -qm cured
      - done: delivered
      """
    And the orchestrator ticks
    Then the latest commits of "crew/todo-txt-two" at the remote of "alpha" are "cured", "second" and "poison"

  @PULL-28
  Scenario: A follow-up of a person's ends a check that is under way
    Given the setting "workspace.verify" is "sleep 600"
    And the orchestrator ticks 2 times
    And the log has a "recheck_started" event for "todo-txt:two"
    When I ask for the status
    Then the output mentions "is checked again before it is pushed"
    When the setting "workspace.verify" is "exit 0"
    And I resume "todo-txt:two" with the message "More"
    And the agent of "todo-txt:two" does:
      """yaml
      - commit: {repo: alpha, message: third}
      - done: delivered
      """
    And the orchestrator ticks
    Then the latest commits of "crew/todo-txt-two" at the remote of "alpha" are "third", "second" and "squashed"
