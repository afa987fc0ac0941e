@steps
Feature: Short forms

  Scenario: nothing is left of "<task>"
    No record, workspace, worktree, branch or session.
    Then "<task>" has no record
    And "<task>" has no workspace
    And "<task>" has no branch
    And "<task>" has no session
    Examples:
      | task   |
      | TASK-1 |

  Scenario: nothing is provisioned for "<task>"
    Then nothing is left of "<task>"
    Examples:
      | task   |
      | TASK-1 |

  Scenario: "<task>" is provisioning
    Then the record of "<task>" includes:
      """yaml
      state: provisioning
      """
    Examples:
      | task   |
      | TASK-1 |

  Scenario: "<task>" is paused
    Then the record of "<task>" includes:
      """yaml
      state: paused
      """
    Examples:
      | task   |
      | TASK-1 |

  Scenario: "<task>" is complete as "<outcome>"
    Then the record of "<task>" includes:
      """yaml
      state: complete
      outcome: <outcome>
      """
    Examples:
      | task   | outcome   |
      | TASK-1 | delivered |

  Scenario: "<task>" is complete as "<outcome>" with the reason "<reason>"
    Then the record of "<task>" includes:
      """yaml
      state: complete
      outcome: <outcome>
      reason: |-
        <reason>
      """
    Examples:
      | task   | outcome | reason |
      | TASK-1 | failed  | launch |

  Scenario: the source is read-only
    Given the source "fixture" is read-only

  Scenario: the source "<name>" is read-only
    Given the manifest of the source "<name>" has:
      """yaml
      commands: {update: null}
      """
    Examples:
      | name   |
      | second |
