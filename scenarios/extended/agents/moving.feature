@extended @core
Feature: Talking to a live agent, and keeping it moving
  `listen KIND…` is an agent that says KIND, notes each line that it is typed, and then says
  `$NEXT`. With `notify` set, the process that watches agents starts at once.

  Background:
    Given the setting "notify" is "cat >> ~/told"
    And a file "~/heard" with ""
    And a file "~/listen" with:
      """
      crew activity "$@"
      while read -r line; do
        printf '%s\n' "$line" >> ~/heard
        crew activity working
        crew activity ${NEXT:-working}
      done
      """

  @TALK-01
  Scenario: A message is confirmed, and one that is more than a plain line comes as a file
    Given the agent will:
      """yaml
      - run: {command: "NEXT=asking sh ~/listen asking 'Red or blue?'", terminal: true}
      """
    And "TASK-1" has been dispatched
    And the shell runs "until grep -qs asking ${STATE}/sessions/*/signs/said; do sleep 0.05; done"
    When I resume "TASK-1" with the message "Blue, $(not) `run`"
    Then the output mentions "has received the message"
    And the file "~/heard" contains "Blue, $(not) `run`"
    Given the shell runs "until grep -qs asking ${STATE}/sessions/*/signs/said; do sleep 0.05; done"
    When I resume "TASK-1" with the message "Red\nafter all"
    Then the file "~/heard" has 2 lines
    And the shell runs "grep -x 'after all' $(grep -o '/.*md' ~/heard)"
    And the agent of "TASK-1" was launched 1 time

  @TALK-02
  Scenario Outline: Nothing is typed <where>
    Given the agent will:
      """yaml
      - run: {command: "<command>", terminal: true}
      """
    And "TASK-1" has been dispatched
    And the screen of "TASK-1" shows "up>"
    When I try to resume "TASK-1" with the message "marmalade"
    Then it fails
    And the output mentions "was not given the message" and "<why>"
    And the shell runs "! tmux -L $GROUNDCREW_TMUX_SOCKET capture-pane -p | grep marmalade"

    Examples:
      | where                          | command                                           | why          |
      | into a dialog                  | crew activity asking --dialog; echo 'up>'; cat    | dialog open  |
      | into a shell that is left      | crew activity asking; PS1='up>' sh                | a shell has  |
      | to an agent that gives no sign | echo 'up>'; cat                                   | has not said |

  @TALK-03 @long
  Scenario: Nothing is typed over someone who is attached, and the reminder waits for them to go
    Given "TASK-1" has been dispatched
    When I attach to "TASK-1"
    Then the terminal is attached to "TASK-1"
    When the agent of "TASK-1" begins:
      """yaml
      - run: {command: "sh ~/listen turn-ended", terminal: true}
      """
    Then the file "${STATE}/runs/fixture-task-1.json" contains "someone is attached"
    When I try to resume "TASK-1" with the message "marmalade"
    Then the output mentions "someone is attached"
    And the file "~/heard" has 0 lines
    When the shell runs "tmux -L $GROUNDCREW_TMUX_SOCKET detach-client -s crew-fixture-task-1"
    Then the file "~/heard" contains "Your turn ended"
    And the file "~/heard" has 1 line

  @MOVE-01
  Scenario: One "carry on" and one reminder, and then the slot goes to the next task
    Given the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks
    And the agent of "TASK-1" will:
      """yaml
      - run: {command: "NEXT=turn-ended sh ~/listen stumbled Overloaded", terminal: true}
      """
    When the orchestrator is watching in the background
    Then "TASK-2" is running
    And the file "~/heard" contains "Carry on" and "Your turn ended"
    And the file "~/heard" has 2 lines
    And the session of "TASK-1" is alive
    And the status comes to mention "TASK-1 stalled" and "after a reminder"
    And the file "~/told" contains "stalled" and "after a reminder"

  @MOVE-02
  Scenario: At a usage limit the fallback takes new tasks, and the conversation goes on at the reset
    Given the setting "agents.profiles.spare" is {command: "scripted-agent {{prompt}}"}
    And the setting "agents.profiles.scripted.fallback" is "spare"
    And the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks
    And the agent of "TASK-1" will:
      """yaml
      - run: {command: "sh ~/listen limited --until $(($(date +%s) + 3))", terminal: true}
      """
    When the orchestrator is watching in the background
    Then the record of "TASK-2" includes:
      """yaml
      {agentProfile: spare, state: running}
      """
    When the agent of "TASK-2" does:
      """yaml
      - done: delivered
      """
    Then the file "~/heard" contains "Carry on"

  @MOVE-04 @long
  Scenario: A dialog at a usage limit is not answered; the conversation is reopened instead
    Given the agent will, on launch 1:
      """yaml
      - run: {command: "sh ~/listen limited --dialog --until $(($(date +%s) + 2))", terminal: true}
      """
    And "TASK-1" has been dispatched
    Then the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-1" was given "--resume" and "Carry on"
    And the file "~/heard" has 0 lines

  @MOVE-03
  Scenario: A profile that has used too much takes no new task, even once its agent has gone
    Given the setting "orchestrator.sessionLimitPercentage" is 85
    And the setting "orchestrator.maximumInProgress" is 1
    And a backlog of 2 tasks
    When the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - run: crew activity working --used 90
      - done: delivered
      """
    And the orchestrator ticks
    And I clean up "TASK-1"
    And the orchestrator ticks
    Then "TASK-2" is queued as "ineligible" because of "has used 90%"
    When I start "TASK-2"
    Then "TASK-2" is running

  @MOVE-05 @long
  Scenario: An agent that could not be reopened at the reset is left alive, and a person is told
    Given "TASK-1" has been dispatched
    And the setting "agents.profiles.scripted.resume" is "no-such-agent {{prompt}}"
    And the setting "agents.profiles.scripted.command" is "no-such-agent {{prompt}}"
    When the agent of "TASK-1" does:
      """yaml
      - run: crew activity limited --dialog --until $(($(date +%s) + 2))
      """
    Then the file "~/told" contains "stalled" and "no-such-agent"
    And the session of "TASK-1" is alive
