@extended @sandbox
Feature: Linear, Jira and GitHub Issues

  Each bundle runs confined, against a stand-in on loopback.

  Background:
    Given a cloned repo "alpha"

  @TRACKER-01
  Scenario Outline: From label to reap
    Given the only source is a <vendor> stand-in
    And the tracker has the issues:
      | title         | description                     | labels         |
      | Fix the login | It loops.\nRepos: alpha, beta   | agent-scripted |
      | Not for crew  | Repos: alpha                    | bug            |
    And a cloned repo "beta"
    When the orchestrator ticks
    Then "<issue>1" is running with worktrees of "alpha" and "beta"
    And the agent of "<issue>1" was given "Fix the login", "It loops." and "://"
    And issue 1 is in "In Progress"
    And nothing is provisioned for "<issue>2"
    When the agent of "<issue>1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: add notes}
      - artifact: {locator: "https://forge.example/pull/7", kind: pr}
      - done: {outcome: delivered, message: The loop is gone}
      - exit
      """
    Then issue 1 is in "In Review"
    And issue 1 has 1 comment, the last with "delivered", "The loop is gone" and "https://forge.example/pull/7"
    When the orchestrator ticks
    Then "<issue>1" is complete as "delivered"
    When a person moves issue 1 to "Done"
    And the orchestrator ticks
    Then nothing is left of "<issue>1"
    And the file "${STATE}/groundcrew.jsonl" does not contain "${TOKEN}"

    Examples:
      | vendor | issue              |
      | Linear | linear:ENG-        |
      | Jira   | jira:ENG-          |
      | GitHub | github:acme/alpha# |

  @TRACKER-02
  Scenario Outline: Among 1,000 issues, the most urgent one that is not blocked goes first, and is reaped
    Given the only source is a <vendor> stand-in
    And the tracker has 499 issues
    And the tracker has the issues:
      | priority | blockers |
      | urgent   | 1        |
      | high     |          |
      | low      |          |
    And the tracker has 498 more issues
    And the setting "orchestrator.maximumInProgress" is 1
    When the orchestrator ticks
    Then "<issue>501" is running
    And "<issue>500" is queued as "ineligible" because of "waits for"
    And "<issue>1" is queued as "slots-full"
    And "<issue>1000" is queued as "slots-full"
    When the agent of "<issue>501" does:
      """yaml
      - done: delivered
      - exit
      """
    And a person moves issue 501 to "Done"
    And the orchestrator ticks
    Then nothing is left of "<issue>501"
    And "<issue>502" is running

    Examples:
      | vendor | issue              |
      | GitHub | github:acme/alpha# |

    @long
    Examples:
      | vendor | issue              |
      | Linear | linear:ENG-        |
      | Jira   | jira:ENG-          |

  @TRACKER-03
  Scenario Outline: An issue with no label needs force, and one that someone else has is not taken
    Given the only source is a <vendor> stand-in
    And the tracker has the issues:
      | labels | state       |
      | bug    | Todo        |
      | bug    | In Progress |
    When I try to start "<issue>1"
    Then it fails
    And the output mentions "label"
    When I start "<issue>1" by force
    Then "<issue>1" is running
    When I try to start "<issue>2" by force
    Then it fails
    And the output mentions "already"
    And nothing is provisioned for "<issue>2"

    Examples:
      | vendor | issue              |
      | Jira   | jira:ENG-          |

    @long
    Examples:
      | vendor | issue              |
      | Linear | linear:ENG-        |
      | GitHub | github:acme/alpha# |

  @TRACKER-04
  Scenario Outline: A failed issue waits to be put back, and a delivered one takes a follow-up
    Given the only source is a <vendor> stand-in
    And the tracker has 1 issue
    And the orchestrator ticks
    When the agent of "<issue>1" does:
      """yaml
      - done: failed
      """
    And the orchestrator ticks 2 times
    Then issue 1 has 1 comment, the last with "failed"
    And the agent of "<issue>1" was launched 1 time
    When a person moves issue 1 to "Todo"
    And the orchestrator ticks
    Then the agent of "<issue>1" was launched 2 times
    When the agent of "<issue>1" does:
      """yaml
      - done: delivered
      """
    And I resume "<issue>1" with the message "Add a test"
    Then issue 1 is in "In Progress"
    And "<issue>1" is running

    Examples:
      | vendor | issue              |
      | Linear | linear:ENG-        |

    @long
    Examples:
      | vendor | issue              |
      | Jira   | jira:ENG-          |
      | GitHub | github:acme/alpha# |

  @TRACKER-05
  Scenario Outline: The comment is posted once, though its answer is lost and the review state is missing
    Given the only source is a <vendor> stand-in
    And the tracker has 1 issue
    And the tracker has no state "In Review"
    And the orchestrator ticks
    And the tracker has one lost answer coming
    When the agent of "<issue>1" does:
      """yaml
      - done: delivered
      """
    And the orchestrator ticks 2 times
    Then issue 1 has 1 comment, the last with "delivered" and "Not moved"
    And the file "${STATE}/groundcrew.jsonl" contains "was not moved"
    And the agent of "<issue>1" was launched 1 time

    Examples:
      | vendor | issue              |
      | GitHub | github:acme/alpha# |

    @long
    Examples:
      | vendor | issue              |
      | Linear | linear:ENG-        |
      | Jira   | jira:ENG-          |

  @TRACKER-06
  Scenario Outline: A rate limit holds from one poll to the next
    Given the only source is a <vendor> stand-in
    And the tracker has 1 issue
    And the tracker has one rate limit coming
    When the orchestrator ticks 2 times
    And I ask for the status
    Then the output mentions "unavailable" and "rate limit"
    And the tracker had 1 request

    Examples:
      | vendor |
      | Linear |
      | Jira   |
      | GitHub |

  @TRACKER-07
  Scenario Outline: Doctor tells a good token from a bad one
    Given the only source is a <vendor> stand-in
    And the tracker has 1 issue
    When I run the source doctor
    Then the output mentions "healthy"
    Given a file "${CONFIG}/secrets.env" with:
      """
      LINEAR_API_KEY=stale-token
      JIRA_API_TOKEN=stale-token
      GITHUB_TOKEN=stale-token
      """
    When I try to run the source doctor
    Then it fails
    And the output mentions "<vendor> did not accept"

    Examples:
      | vendor |
      | Jira   |

    @long
    Examples:
      | vendor |
      | Linear |
      | GitHub |

  @TRACKER-08
  Scenario Outline: The report on a deleted issue is not tried for ever
    Given the only source is a <vendor> stand-in
    And the tracker has the issues:
      | labels         |
      | agent-scripted |
      | bug            |
    And the orchestrator ticks
    When a person deletes issue 1
    And the agent of "<issue>1" does:
      """yaml
      - done: delivered
      """
    And I ask for the local status
    Then the output mentions "delivered"
    But the output does not mention "pending"
    And the file "${STATE}/groundcrew.jsonl" contains "the report stays in crew's record"

    Examples:
      | vendor | issue              |
      | Linear | linear:ENG-        |
      | GitHub | github:acme/alpha# |

  @TRACKER-09
  Scenario: A report waits while GitHub has retired the API version, and is not taken for heard
    Given the only source is a GitHub stand-in
    And the tracker has 1 issue
    And the orchestrator ticks
    And the tracker has a retired API version
    When the agent of "github:acme/alpha#1" does:
      """yaml
      - done: delivered
      """
    Then the output mentions "retired" and "GITHUB_API_VERSION"
    When the variable "GITHUB_API_VERSION" is "2026-03-10"
    And the orchestrator ticks
    Then issue 1 has 1 comment, the last with "delivered"

  @TRACKER-10
  Scenario: A scoped Jira token works with the same settings, and links lead to the site
    Given the only source is a Jira stand-in
    And the tracker has a scoped token
    And the tracker has the issues:
      | priority |
      | low      |
      | high     |
    And the setting "orchestrator.maximumInProgress" is 1
    When the orchestrator ticks
    And the agent of "jira:ENG-2" does:
      """yaml
      - done: delivered
      """
    Then issue 2 has 1 comment, the last with "delivered"
    And the agent of "jira:ENG-2" was given "/browse/ENG-2"
    And the file "${RECORD:jira:ENG-2}" does not contain "/ex/jira/"
