@core @long
Feature: SIGKILL in the tick that handles a merge
  Three points are tried, and `--all-crashes` tries each.

  @KILL-32 @calls:62
  Scenario: The task is finished, and the one after it is rebased, pushed and retargeted
    Given a cloned repo "alpha"
    And a scripted forge
    And the setting "sources" is [{kind: todo-txt}]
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
    And the next command will be killed at one of its calls
    When the orchestrator is ticking in the background
    And the command has been killed
    And the orchestrator ticks 2 times
    Then nothing is left of "todo-txt:one"
    And the file "~/todo.txt" contains "x 20"
    And the latest commits of "crew/todo-txt-two" at the remote of "alpha" are "second" and "squashed"
    And the scripted forge has 2 pull requests, the last based on "main"
    And the agent of "todo-txt:one" was launched 1 time
    And the agent of "todo-txt:two" was launched 1 time
