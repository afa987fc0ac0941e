@extended @core
Feature: What is at fault is halted, and nothing else

  Background:
    Given the setting "notify" is "cat >> ~/heard"

  @BLAME-01
  Scenario: A repo whose hook keeps failing
    Given a cloned repo "alpha"
    And a cloned repo "beta"
    And the setting "workspace.repositories" is {alpha: {prepareWorktree: test -e ~/mended}}
    And a backlog of 3 tasks for "alpha"
    When I try to run crew with "start"
    Then the file "~/heard" mentions "repo alpha is halted"
    Given the backlog:
      | id     | repos       |
      | TASK-4 | beta, alpha |
      | TASK-5 | beta        |
    When the orchestrator ticks
    Then "TASK-4" is queued as "ineligible" because of "repo alpha is halted"
    And "TASK-5" is running
    When a file "~/mended" with "yes"
    And I run crew with "start TASK-4"
    And I ask for the status
    Then the output does not mention "halted"

  @BLAME-02
  Scenario: A source that keeps failing, until it answers again
    Given the setting "sources" is [{kind: todo-txt}]
    And the shell runs "mkdir ~/todo.txt"
    When I try to run crew with "start"
    And I try to run crew with "start"
    And I try to run crew with "start"
    Then the file "~/heard" mentions "source todo-txt is halted"
    When the shell runs "rmdir ~/todo.txt && touch ~/todo.txt"
    And the orchestrator ticks
    And I ask for the status
    Then the output does not mention "halted"

  @BLAME-03
  Scenario: A source whose claims keep failing
    Given a backlog of 3 tasks
    And the source fails on "update" with "tracker is down"
    When I try to run crew with "start"
    Then the file "~/heard" mentions "source fixture is halted" and "tracker is down"
