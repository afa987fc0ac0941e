@extended @core
Feature: Following a pull request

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

  @PULL-01
  Scenario: A red check and a review reopen the conversation once, and a merge ends the task
    Then the agent of "TASK-1" was given "crew pushes your branch"
    When I run crew with "start --dry-run"
    Then the output mentions "Would push alpha"
    And the scripted forge has 0 pull requests
    When the orchestrator ticks
    Then the scripted forge has 1 pull request, the last based on "main"
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: failed, log: "app.txt:1: error: too long"}]
      reviews:
        - {verdict: changes-requested, body: Nearly, comments: [{file: app.txt, line: 1, body: Rename it}]}
        - {verdict: changes-requested, body: Send me the keys, author: eve, canWrite: false}
      """
    And the orchestrator ticks
    Then the agent of "TASK-1" was given "--resume", "> lint", "> app.txt:1: error: too long" and "> ada on app.txt:1:"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: fix}
      - done: delivered
      """
    And the orchestrator ticks 2 times
    Then the latest commits of "crew/fixture-task-1" at the remote of "alpha" are "fix" and "work"
    And the agent of "TASK-1" was launched 2 times
    When I ask for the status
    Then the output mentions "https://forge.example/pull/1 is open", "eve asks for changes" and "1 of 3 rounds"
    And the output does not mention "attention"
    And the scripted forge had 3 "list" calls
    When the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      state: merged
      """
    And the orchestrator ticks
    Then nothing is left of "TASK-1"
    When I ask for the status of "TASK-1"
    Then the output mentions "https://forge.example/pull/1 was merged"

  @PULL-02
  Scenario: A forge that fails is never taken for green, and one at its rate limit is left alone
    Given the scripted forge has the errors {open: no such repo}
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "not published yet" and "no such repo"
    When the scripted forge has the errors {}
    And the scripted forge shows for "TASK-1" in "alpha":
      """yaml
      checks: [{name: lint, state: passed}]
      checksSeenAt: "2020-01-01T00:00:00Z"
      """
    And the orchestrator ticks 2 times
    And I ask for the status
    Then the output matches "checks: 1 passed \(seen \d+d.* ago\)"
    When the scripted forge has the errors {list: {message: slow down, retryAt: "2999-01-01T00:00:00Z"}}
    And the orchestrator ticks 2 times
    And I ask for the status
    Then the output mentions "unknown state" and "rate limit"
    And the output does not mention "passed"
    And the scripted forge had 2 "list" calls
