@extended
Feature: What an agent is doing
  Any agent can say it with `crew activity`. The real CLIs' own signs are in real-activity.feature.

  @DOING-01 @core
  Scenario: A question is shown and announced, gives its slot up, and ends with its launch
    Given the setting "notify" is "cat >> ~/heard"
    And the setting "orchestrator.maximumInProgress" is 1
    And the setting "orchestrator.pollIntervalMilliseconds" is 600000
    And a backlog of 2 tasks
    When the orchestrator is watching in the background
    And the agent of "TASK-1" does:
      """yaml
      - run: crew activity asking 'Red or blue?'
      """
    Then "TASK-2" is running
    And the status comes to mention "TASK-1 asking", "Red or blue?" and "1 of 1 slots"
    And the JSON lines in "~/heard" are:
      """yaml
      - {event: asking, message: "Red or blue?", summary: "fixture:TASK-1 is asking: Red or blue?"}
      """
    When I pause "TASK-1"
    And I resume "TASK-1"
    And I ask for the status
    Then the output mentions "TASK-1 running"
    But the output does not mention "Red or blue?"

  @DOING-02 @core
  Scenario: A lost login frees its slot, but does not burn the backlog
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks
    When the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - run: crew activity logged-out 'The token has expired'
      """
    And the orchestrator ticks
    And I ask for the status
    Then the output mentions "0 of 1 slots", "The token has expired" and "TASK-2 ineligible"

  @DOING-03 @sandbox
  Scenario: A confined agent reports a limit, and that it is at work again
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: crew activity limited --until 2099-01-31T05:30Z --used 100
      """
    And I ask for the status of "TASK-1" as JSON
    Then the JSON output includes:
      """yaml
      run: {activity: {kind: limited, until: "2099-01-31T05:30:00Z", usedPercent: 100}}
      """
    When the agent of "TASK-1" does:
      """yaml
      - run: crew activity working
      """
    And I ask for the status of "TASK-1" as JSON
    Then the JSON output includes:
      """yaml
      run: {activity: {kind: working, until: null}}
      """
