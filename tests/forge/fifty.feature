@core
Feature: Many pull requests

  Scenario: Fifty open pull requests cost a few requests a poll, and none is neglected
    Given a forge with the private repo "alpha"
    And I run "seq 50 | sed 's/.*/Task & repo:alpha id:t&/' > todo.txt"
    And the agent will, on launch 1:
      """yaml
      - run: echo "$GROUNDCREW_TASK_ID" > alpha/app.txt
      - commit: {repo: alpha, message: work}
      - done: delivered
      """
    When the orchestrator is watching in the background
    Then the forge comes to have 50 pull requests
    When crew has polled the forge 8 more times
    Then the last 4 polls cost at most 6 requests each
    When the reviewer requests changes on "todo-txt:t7" with "Seven is wrong"
    And the check "unit" of "todo-txt:t42" fails with "FAILED the answer"
    Then launch 2 of "todo-txt:t7" resumes its conversation with "Seven is wrong"
    And launch 2 of "todo-txt:t42" resumes its conversation with "FAILED the answer"
    And the forge has 50 pull requests
