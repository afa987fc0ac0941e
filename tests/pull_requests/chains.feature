@core @long
Feature: A chained task whose pull request is merged into its parent's branch

  Background:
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
    And the shell runs "git push -q origin crew/todo-txt-two:crew/todo-txt-one" in "${BASE}/alpha"
    And the scripted forge shows for "todo-txt:two" in "alpha":
      """yaml
      state: merged
      """
    And the orchestrator ticks

  @PULL-15
  Scenario Outline: It is finished with its parent, which is <how>
    Then "todo-txt:two" is complete as "delivered"
    When I ask for the status
    Then the output mentions "is merged into crew/todo-txt-one" and "not seen on main yet"
    And the output does not mention "attention"
    When the shell runs "git checkout -q --detach crew/todo-txt-two && <change> && git push -q origin HEAD:crew/todo-txt-one" in "${BASE}/alpha"
    And the shell runs "git checkout -q main && git merge -q --squash origin/crew/todo-txt-one && git commit -qm both && git push -q" in "${BASE}/alpha"
    And the scripted forge shows for "todo-txt:one" in "alpha":
      """yaml
      state: merged
      """
    And the orchestrator ticks 2 times
    Then the output does not mention "without the latest delivery"
    And nothing is left of "todo-txt:one"
    And nothing is left of "todo-txt:two"
    And the agent of "todo-txt:two" was launched 1 time

    Examples:
      | how                           | change                                        |
      | squashed                      | true                                          |
      | squashed after another change | echo three > app.txt && git commit -qam third |

  @PULL-16
  Scenario: It needs attention if its parent is merged without it, until its work is there too
    When the shell runs "git push -qf origin crew/todo-txt-one crew/todo-txt-one:main" in "${BASE}/alpha"
    And the scripted forge shows for "todo-txt:one" in "alpha":
      """yaml
      state: merged
      """
    And the orchestrator ticks 2 times
    And I ask for the status
    Then the output mentions "attention" and "crew does not find its work on main"
    And nothing is left of "todo-txt:one"
    And "todo-txt:two" is complete as "delivered"
    When the shell runs "git push -q origin crew/todo-txt-two:main" in "${BASE}/alpha"
    And the orchestrator ticks
    Then nothing is left of "todo-txt:two"

  @PULL-29
  Scenario: A dry run announces no rebase of it
    When the shell runs "git push -qf origin crew/todo-txt-one crew/todo-txt-one:main" in "${BASE}/alpha"
    And the scripted forge shows for "todo-txt:one" in "alpha":
      """yaml
      state: merged
      """
    And the orchestrator ticks
    And I run crew with "start --dry-run"
    Then the output does not mention "rebase"
