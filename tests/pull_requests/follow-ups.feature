@core @long
Feature: What becomes of a pull request

  Background:
    Given a cloned repo "alpha"
    And a scripted forge
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: work}
      - artifact: {locator: "https://forge.example/pull/1/files", kind: pr}
      - done: delivered
      """

  @PULL-03
  Scenario: Three rounds are free, a fourth is asked for once, and a person's message gives more
    Given the setting "notify" is "cat >> ~/news"
    And the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: try 1}
      - done: delivered
      """
    And the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: try 2}
      - done: delivered
      """
    And the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: try 3}
      - done: delivered
      """
    And the orchestrator ticks
    When I ask for the status
    Then the output does not mention "attention"
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the orchestrator ticks 2 times
    And I ask for the status
    Then the output mentions "after 3 rounds" and "the red check lint"
    And the file "~/news" contains "after 3 rounds"
    And the agent of "TASK-1" was launched 4 times
    When I resume "TASK-1" with the message "Look at the config"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: try 4}
      - done: delivered
      """
    And the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the orchestrator ticks
    Then the agent of "TASK-1" was launched 6 times

  @PULL-04
  Scenario: A follow-up waits for a slot, and then goes ahead of a new task
    Given the setting "orchestrator.maximumInProgress" is 1
    And "TASK-2" has been dispatched
    And the backlog also lists:
      """yaml
      - {id: TASK-3, title: Later}
      """
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "a follow-up waits" and "every slot is taken"
    When the agent of "TASK-2" does:
      """yaml
      - done: delivered
      """
    And I run crew with "start --dry-run"
    Then the output mentions "Would reopen fixture:TASK-1 for the red check lint"
    And the output does not mention "Would start"
    When the orchestrator ticks
    Then "TASK-1" is running
    And "TASK-3" is queued as "slots-full"

  @PULL-05
  Scenario: A person's commit is taken in, and never pushed over
    Given the orchestrator ticks
    And the remote of "alpha" has a commit "by hand" on "crew/fixture-task-1"
    And I resume "TASK-1" with the message "More"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: more}
      - done: delivered
      """
    When the orchestrator ticks 2 times
    Then the latest commits of "crew/fixture-task-1" at the remote of "alpha" are "by hand" and "work"
    And the agent of "TASK-1" was given "git pull --no-rebase origin crew/fixture-task-1"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd ${WORKSPACE:TASK-1}/alpha && git pull -q --rebase origin crew/fixture-task-1
      - done: delivered
      """
    And the orchestrator ticks
    Then the latest commits of "crew/fixture-task-1" at the remote of "alpha" are "more", "by hand" and "work"

  @PULL-06
  Scenario: A merge during a follow-up waits for the agent, and its late commit is kept
    Given the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the orchestrator ticks
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      state: merged
      """
    And the orchestrator ticks
    Then "TASK-1" is running
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: too late}
      - done: delivered
      """
    And the orchestrator ticks
    Then the output mentions "merged without the latest delivery"
    And nothing is left of "TASK-1"
    And the latest commits of "crew/fixture-task-1" at the remote of "alpha" are "work"
    And the clone of "alpha" keeps the commit "too late"

  @PULL-07
  Scenario: A closed pull request needs attention, and is followed again once it is reopened
    Given the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      {state: closed, checks: [{name: lint, state: failed}]}
      """
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "closed without a merge"
    And "TASK-1" is complete as "delivered"
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the orchestrator ticks
    Then "TASK-1" is running

  @PULL-08
  Scenario: A link that the forge does not bear out is exposed, and git has to bear out a conflict
    Given I run crew with "resume TASK-1 --message again"
    And the agent of "TASK-1" does:
      """yaml
      - artifact: {locator: "https://forge.example/pull/12", kind: pr}
      - done: delivered
      """
    And the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      conflict: "yes"
      """
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "unconfirmed" and "it reported https://forge.example/pull/12"
    And "TASK-1" is complete as "delivered"

  @PULL-09
  Scenario: A message outlasts a source that is down, a person's own, and an agent that dies
    Given the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And the source fails on "update" with "down"
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "its follow-up could not begin"
    When the source recovers
    And I resume "TASK-1" with the message "Mind the docs"
    Then the agent of "TASK-1" was given "Mind the docs" and "> lint"
    When the session of "TASK-1" is killed
    And I resume "TASK-1"
    Then the agent of "TASK-1" was given "follow-up.md"
    And the file "${WORKSPACE:TASK-1}/.groundcrew/notes/follow-up.md" contains "> lint"

  @PULL-14
  Scenario: A follow-up waits while its profile is halted, and reopens a session that has closed
    Given the orchestrator ticks
    And the session of "TASK-1" is killed
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed}]
      """
    And a file "${STATE}/launch-failures.json" with:
      """
      {"version": 1, "failures": {"scripted": [
        {"taskId": "fixture:A", "launchedAt": 1, "why": "died"},
        {"taskId": "fixture:B", "launchedAt": 2, "why": "died"},
        {"taskId": "fixture:C", "launchedAt": 3, "why": "died"}]}}
      """
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "a follow-up waits, since profile scripted is halted"
    And "TASK-1" is complete as "delivered"
    When the backlog also lists:
      """yaml
      - {id: TASK-2, title: Lifts the halt}
      """
    And I start "TASK-2"
    And the orchestrator ticks
    Then the agent of "TASK-1" was given "--resume" and "> lint"

  @PULL-22
  Scenario: The green of an earlier commit does not pass for the latest delivery's
    Given the orchestrator ticks
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: passed}]
      """
    And I resume "TASK-1" with the message "More"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: more}
      - done: delivered
      """
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "checks of that earlier commit: 1 passed"
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "checks: none"

  @PULL-30
  Scenario: `crew merge` says that it leaves the pull request as it is
    Given the orchestrator ticks
    When I run crew with "merge TASK-1"
    Then the output mentions "no longer follows https://forge.example" and "close it"
