@sandbox
Feature: From a line of todo.txt to a merge

  Scenario Outline: Each event reaches the agent once, however often the watcher is killed
    Given a forge with the private repo "alpha"
    And a file "~/todo.txt" with "Greet the user repo:alpha id:greet\n"
    And the agent of "todo-txt:greet" will, on launch 1, deliver "app.txt" as "helo"
    And the agent of "todo-txt:greet" will, on launch 2, deliver "app.txt" as "hello"
    And the agent of "todo-txt:greet" will, on launch 3, deliver "README.md" as "It greets"
    And the agent of "todo-txt:greet" will, on launch 4:
      """yaml
      - run: git -C alpha fetch origin
      - run: git -C alpha rebase --strategy-option=theirs origin/main
      - write: {alpha/app.txt: "hello, two\n"}
      - commit: {repo: alpha, message: "keep both"}
      - done: delivered
      """
    When the orchestrator is watching, and is killed at the random points of seed <seed>
    Then the pull request of "todo-txt:greet" brings "helo"

    When the check "lint" of "todo-txt:greet" passes
    And the check "unit" of "todo-txt:greet" fails with "FAILED test_greeting: <unique>"
    Then launch 2 of "todo-txt:greet" resumes its conversation with "unit" and "FAILED test_greeting: <unique>"
    And the pull request of "todo-txt:greet" brings "helo" and "hello"

    When the check "unit" of "todo-txt:greet" passes
    And the reviewer requests changes on the lines of "todo-txt:greet":
      | file    | line | comment                |
      | app.txt | 1    | Say this in the README |
    Then launch 3 of "todo-txt:greet" resumes its conversation with "app.txt:1" and "> Say this in the README"
    And the pull request of "todo-txt:greet" brings "helo", "hello" and "It greets"

    When a colleague changes "app.txt" on main to "two"
    Then launch 4 of "todo-txt:greet" resumes its conversation with "conflict with main"
    And the pull request of "todo-txt:greet" brings "helo", "hello", "It greets" and "keep both"
    And the pull request of "todo-txt:greet" has all of main

    When the check "unit" of "todo-txt:greet" passes
    And the reviewer approves "todo-txt:greet" with "Thank you"
    And crew has polled the forge 5 more times
    Then the agent of "todo-txt:greet" was launched 4 times
    And the agent of "todo-txt:greet" was told once "FAILED test_greeting", "Say this in the README" and "conflict with main"
    And the agent of "todo-txt:greet" was never told "lint" and "${TOKEN}"
    And all that the agents tried has worked
    And the status comes to mention "${PULL_REQUEST}" and "reviewer approved"

    When the reviewer merges the pull request of "todo-txt:greet"
    Then "greet" is ticked off and reaped
    And "app.txt" on main is "hello, two"
    And the forge has 1 pull request

    Examples:
      | seed |
      | 1    |
      | 2    |
      | 3    |
