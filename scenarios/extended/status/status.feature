@extended @core
Feature: Status
  One look tells who needs a person, why, and which command deals with it.

  @STATUS-01
  Scenario: What needs attention comes first, each with its command
    Given the setting "orchestrator.maximumInProgress" is 9
    And "A-running" has been dispatched with "alpha"
    And "B-delivered" has been dispatched with "alpha"
    And "C-failed" has been dispatched with "alpha"
    And "D-dead" has been dispatched with "alpha"
    And the backlog:
      | id        | repos | blocked |
      | E-blocked | alpha | yes     |
      | F-no-repo | gamma | no      |
    When the agent of "B-delivered" does:
      """yaml
      - commit: {repo: alpha, message: add notes}
      - done: delivered
      """
    And the agent of "C-failed" does:
      """yaml
      - done: {outcome: failed, message: the tests never pass}
      """
    And the agent of "D-dead" begins:
      """yaml
      - say: Please log in again
      - exit: 7
      """
    And the session of "D-dead" ends
    And I ask for the status
    Then the output mentions, in this order, "D-dead", "C-failed", "A-running", "B-delivered" and "E-blocked"
    And the output mentions "exit status 7", "Please log in again" and "crew resume fixture:D-dead"
    And the output mentions "the tests never pass" and "crew resume fixture:C-failed --message"
    And the output mentions, in this order, "F-no-repo", "repo-not-on-disk" and "gamma"
    And the output fits 80 columns

  @STATUS-02
  Scenario: A queue of a thousand is summed up, and any one task can be asked about
    Given the setting "orchestrator.maximumInProgress" is 0
    And a backlog of 1000 tasks
    When I ask for the status
    Then the output mentions "1,000 queued" and "990 slots-full"
    And the output fits 80 columns and 30 lines
    When I run crew with "status task-777"
    Then the output mentions "fixture:TASK-777", "slots-full" and "crew start fixture:TASK-777 --force"

  @STATUS-03
  Scenario: Colour is for terminals, and NO_COLOR turns it off
    Given "TASK-1" has been dispatched
    When I ask for the status on a terminal
    Then the output is coloured
    When I ask for the status
    Then the output is plain text
    When the variable "NO_COLOR" is "1"
    And I ask for the status on a terminal
    Then the output is plain text

  @STATUS-04
  Scenario: Long, wide and hostile text stays text, inside the margin
    Given a cloned repo "alpha"
    And the backlog also lists:
      """yaml
      - {id: TASK-1, repos: [alpha], title: "\e]0;owned\a\e[2J two\nlines"}
      - {id: TASK-2, blocked: true, title: "長い題名長い題名長い題名長い題名長い題名長い題名長い題名長い題名長い題名長い題名"}
      """
    When the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: "a \e[31mred subject"}
      - progress: "half \e[5mway"
      """
    And I ask for the status
    Then the output mentions "two lines" and "subject"
    And the output is plain text
    And the output fits 80 columns
    When I ask for the status of "TASK-1"
    Then the output is plain text

  @STATUS-05
  Scenario: A task's story is in order, and keeps what git shows apart from what was reported
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: "one\ntwo\n"}
      - commit: {repo: alpha, message: add notes}
      - progress: half way
      - artifact: {locator: "https://forge.example/pull/7", kind: pr}
      - done: {message: all good}
      """
    And I ask for the status of "TASK-1"
    Then the output mentions, in this order, "claimed", "launched", "half way" and "completed"
    And the output mentions, in this order, "observed", "1 file changed (+2 -0)", "add notes", "reported" and "pr https://forge.example/pull/7"
    And the output mentions, in this order, "Cleanup", "would save" and "crew cleanup fixture:TASK-1"
    And a line of the output mentions "grep", "fixture:TASK-1" and "${STATE}/groundcrew.jsonl"

  @STATUS-06
  Scenario: The JSON is versioned
    Given "TASK-1" has been dispatched with "alpha"
    And the backlog:
      | id     | blocked |
      | TASK-2 | yes     |
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: add notes}
      """
    And I ask for the status as JSON
    Then the JSON output includes:
      """yaml
      version: 1
      slots: {used: 1, maximum: 4}
      problems: []
      runs:
        - taskId: fixture:TASK-1
          condition: running
          session: alive
          observed: [{repo: alpha, commits: [{subject: add notes}], dirty: []}]
          reported: {artifacts: []}
      queue: [{taskId: "fixture:TASK-2", reason: ineligible, detail: blocked}]
      sources: [{name: fixture, state: ok, readOnly: false, sandbox: "off"}]
      """
    When I ask for the status of "TASK-1" as JSON
    Then the JSON output includes:
      """yaml
      version: 1
      run: {state: running}
      events: [{event: claimed}, {event: launched}]
      """

  @STATUS-07
  Scenario: The local status asks no source, and shows the queue as the last poll left it
    Given the backlog:
      | id     | repos |
      | TASK-1 | gamma |
    When I ask for the local status
    Then the output mentions "not asked"
    And the source was never called
    When the orchestrator ticks
    And the source fails with "tracker is down"
    And I ask for the local status
    Then a line of the output mentions "TASK-1", "repo-not-on-disk" and "as of"
    And the output does not mention "tracker is down"

  @STATUS-08
  Scenario: A source that hangs is given up on, and the others are still shown
    Given a source "second"
    And the backlog of "second":
      | id     |
      | TASK-2 |
    And the source hangs on "list"
    When I ask for the status
    Then the output mentions "unavailable", "no answer in 4 s" and "second:TASK-2"

  @STATUS-09
  Scenario: Status writes nothing, even when there is something to repair
    Given "TASK-1" has been dispatched with "alpha"
    And the session of "TASK-1" is killed
    And the source crashes with "a line for the log"
    And I note crew's files
    When I ask for the status
    Then crew's files are as I noted them
    And the output mentions "dead"

  @STATUS-10
  Scenario: What could not be looked at is unknown, not dead or clean
    Given "TASK-1" has been dispatched with "alpha"
    And a program "tmux" that runs "echo tmux is out of order >&2; exit 1"
    And a program "git" that runs "echo git is out of order >&2; exit 128"
    When I ask for the status
    Then a line of the output mentions "TASK-1" and "unknown"
    And the output mentions "tmux is out of order" and "alpha: unknown"
    And the output does not mention "dead" or "no commits"

  @STATUS-11
  Scenario: Leftovers are flagged: a lost record, a stray session, a file that is no record
    Given "TASK-1" has been dispatched with "alpha"
    And I pause "TASK-1"
    And "${RECORD:TASK-1}" is deleted
    And the backlog:
      | id     |
      | TASK-2 |
    And a session for "TASK-2" that crew did not start
    And a file "${STATE}/runs/old.json" with "{}"
    When I ask for the status
    Then the output mentions, in this order, "stray", "crew-fixture-task-2" and "crew cleanup fixture:TASK-2 --force"
    And the output mentions, in this order, "${WORKSPACE:TASK-1}", "has no run record" and "crew cleanup fixture:TASK-1"
    And the output mentions "unrecognized state file" and "old.json"

  @STATUS-12
  Scenario: A delivered task needs attention while it is dirty or its source has not heard
    Given "TASK-1" has been dispatched with "alpha"
    And the source fails on "update" with "tracker is down"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/draft.md: unsaved}
      - done: {allow-dirty: true}
      """
    And I ask for the status
    Then the output mentions, in this order, "Needs attention", "dirty: alpha/draft.md", "writeback: pending" and "tracker is down"
    When the source recovers
    And the orchestrator ticks
    And I ask for the status of "TASK-1"
    Then the output mentions "would refuse"
    And the output does not mention "writeback"

  @STATUS-13
  Scenario: A halted profile is named, with the way to lift the halt
    Given the setting "agents.profiles.scripted.command" is "no-such-agent {{prompt}}"
    And a backlog of 5 tasks
    When the orchestrator ticks
    And I ask for the status
    Then the output mentions "profile scripted is halted" and "no-such-agent"
    And a line of the output mentions "$ crew start"

  @STATUS-14
  Scenario: Two tasks that change one file are warned of, until one is cleaned up
    Given "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched with "alpha"
    And "TASK-3" has been dispatched with "beta"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/shared.md: one, alpha/mine.md: one}
      - commit: alpha
      - done
      """
    And the agent of "TASK-2" does:
      """yaml
      - write: {alpha/shared.md: two}
      """
    And the agent of "TASK-3" does:
      """yaml
      - write: {beta/shared.md: three}
      """
    And I ask for the status as JSON
    Then the JSON output includes:
      """yaml
      problems:
        - kind: collision
          taskIds: ["fixture:TASK-1", "fixture:TASK-2"]
          message: fixture:TASK-1 and fixture:TASK-2 both changed alpha/shared.md
      """
    When I ask for the status of "TASK-2"
    Then the output mentions "collision" and "TASK-1"
    When I clean up "TASK-1"
    And I ask for the status
    Then the output does not mention "collision"

  @STATUS-15
  Scenario: An unknown task is answered with the near ones
    Given a backlog of 1 task
    When I try to run crew with "status TSAK-1"
    Then it fails with exit code 1
    And the error output mentions "Did you mean fixture:TASK-1"

  @STATUS-20
  Scenario: A failure that a person reported is not put down to the agent
    Given "TASK-1" has been dispatched
    When I run crew with "done --task TASK-1 --outcome failed"
    And I ask for the status of "TASK-1"
    Then the output mentions "crew done --outcome failed"
    And the output does not mention "gave up" or "the agent says"

  @STATUS-17
  Scenario: A report that is taller than the terminal ends by pointing up at what needs attention
    Given "TASK-1" has been dispatched
    And the session of "TASK-1" is killed
    When I ask for the status on a terminal
    Then the output does not mention "at the top"
    When a backlog of 18 tasks
    And I ask for the status on a terminal
    Then the output mentions, in this order, "dead", "Sources" and "1 needs attention, at the top"

  @STATUS-18
  Scenario: A task's story offers no command that would be refused
    Given the backlog also lists:
      """yaml
      - {id: TASK-1, title: Finished, terminal: true}
      - {id: TASK-2, title: Misrouted, agent: nobody}
      """
    When I ask for the status of "TASK-1"
    Then the output mentions "lists it as finished"
    And the output does not mention "Queued" or "crew start"
    When I ask for the status of "TASK-2"
    Then the output mentions "nobody"
    And the output does not mention "crew start"

  @STATUS-19
  Scenario: A session that belongs to no known task is one to look at, not to kill unseen
    Given a session for "NOBODYS" that crew did not start
    When I ask for the status
    Then the output mentions "stray" and "crew attach fixture-nobodys"
    And the output does not mention "kill-session"
