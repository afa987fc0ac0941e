@extended @core
Feature: The morning
  What became of each task can be read at a glance, even once it has been reaped.

  @MORNING-01
  Scenario: The report puts what needs a person first, and remembers what was reaped
    Given the setting "workspace.verify" is "test -e notes.md"
    And "A-reaped" has been dispatched with "alpha"
    And "B-failed" has been dispatched with "alpha"
    When the agent of "A-reaped" does:
      """yaml
      - run: cd ${WORKSPACE:A-reaped}/alpha && seq 3 > notes.md && git add . && git commit -qm "Add notes"
      - run: crew artifact add https://example.com/pull/7 --kind pr && crew done --message "Notes written"
      """
    And the agent of "B-failed" does:
      """yaml
      - done: {outcome: failed, message: "no <b>luck</b> `at` all\e[2J"}
      """
    And the source moves "A-reaped" to done
    And the orchestrator ticks
    Then nothing is left of "A-reaped"
    When I run crew with "report"
    Then the output mentions, in this order, "Needs you", "crew resume fixture:B-failed" and "A-reaped"
    And the output mentions, in this order, "A-reaped", "passed", "+3 -0", "example.com/pull/7" and "(reaped)"
    And the output mentions "tokens unknown"
    And the output fits 80 columns
    When I run crew with "report --markdown"
    Then the output contains "- Reported: `` \"no <b>luck</b> `at` all\\x1b[2J\" ``"
    When I run crew with "report --json"
    Then the JSON output includes:
      """yaml
      tasks:
        - {taskId: "fixture:B-failed", outcome: failed}
        - {taskId: "fixture:A-reaped", gone: {how: reaped}, checks: [{passed: true}], work: [{commits: 1, added: 3}]}
      """
    And the output does not mention "usage"
    When I run crew with "report --since 0m"
    Then the output mentions "B-failed"
    But the output does not mention "A-reaped"
    When I run crew with "status a-reaped --local"
    Then the output mentions, in this order, "delivered", "reaped", "launched", "Add notes", "passed on alpha" and "Notes written"

  @MORNING-02
  Scenario: A run that another has replaced stays in the report
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - done: failed
      """
    And I run crew with "start TASK-1"
    And I run crew with "report"
    Then the output mentions "1 running", "1 failed" and "(replaced)"

  @MORNING-03
  Scenario: The conversation is text, and can be read after a cleanup
    Given an executable file "~/bin/claude" with:
      """sh
      #!/bin/sh
      folder=~/.claude/projects/$(pwd -P | sed 's/[^a-zA-Z0-9]/-/g')
      mkdir -p "$folder"
      printf '{"type":"assistant","timestamp":"%s","cwd":"%s","message":%s}\n' \
        "$(date -u +%Y-%m-%dT%H:%M:%S.999Z)" "$(pwd -P)" \
        '{"id":"m","usage":{"input_tokens":1200,"output_tokens":34},"content":"Hello\u001b[2J"}' > "$folder/s.jsonl"
      crew done
      """
    And the setting "agents" is {default: own, profiles: {own: {command: ~/bin/claude}}}
    And a backlog of 1 task
    When the orchestrator ticks
    Then "TASK-1" is complete as "delivered"
    When I run crew with "cleanup TASK-1"
    And I run crew with "log TASK-1"
    Then the output contains "agent\n  Hello\\x1b[2J"
    When "~/.claude/projects" is deleted
    And I run crew with "status TASK-1"
    Then the output mentions "1,234 (1,200 in, 34 out)"
    When I try to run crew with "log TASK-1"
    Then the output mentions "cannot be read"

  @MORNING-04
  Scenario: A question comes first, in the agent's words
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: crew activity asking "Which database?"
      """
    And I run crew with "report"
    Then the output mentions, in this order, "1 asking", "Needs you", "Which database?" and "outcome"
