@steps
Feature: Short forms for pull requests

  Scenario: the agent of "<task>" will, on launch <launch>, deliver "<file>" as "<text>"
    The commit's subject is the text too.
    Given the agent of "<task>" will, on launch <launch>:
      """yaml
      - write: {"alpha/<file>": "<text>\n"}
      - commit: {repo: alpha, message: "<text>"}
      - done: delivered
      """

  Scenario: "<id>" is ticked off and reaped
    Then the file "~/todo.txt" matches "^x .* id:<id> "
    And the run of "todo-txt:<id>" comes to be forgotten
    And "todo-txt:<id>" has no workspace
    And "todo-txt:<id>" has no session
