@extended @core
Feature: What git alone can tell of a delivery
  Status says whether a delivered branch is pushed, behind, in conflict or merged.

  Background:
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/shared.md: one}
      - commit: {repo: alpha, message: add one}
      - done
      """

  @STANDING-01
  Scenario: A collision becomes a conflict when the other task is merged
    Given "TASK-2" has been dispatched with "alpha"
    And the agent of "TASK-2" does:
      """yaml
      - write: {alpha/shared.md: two}
      """
    When the shell runs "git merge --squash crew/fixture-task-1 && git commit -m one" in "${BASE}/alpha"
    And I ask for the status
    Then the output mentions "merged into your local main"
    And the output mentions "uncommitted changes to alpha/shared.md"
    When the agent of "TASK-2" does:
      """yaml
      - commit: alpha
      """
    And I ask for the status
    Then the output mentions "alpha conflicts with main in shared.md"
    But the output does not mention "collision"
    When I run crew with "report"
    Then the output mentions "[merged locally]" and "conflicts with main"
    When the shell runs "git revert --no-edit HEAD" in "${BASE}/alpha"
    And I ask for the status of "TASK-1"
    Then the output mentions "has undone", "not pushed" and "both changed"
    But the output does not mention "merged" or "conflicts"

  @STANDING-02
  Scenario: A watcher learns of a push and a merge that were made elsewhere, and status asks nobody
    Given the shell runs "git push ${ROOT}/remotes/alpha.git crew/fixture-task-1 crew/fixture-task-1:main" in "${BASE}/alpha"
    When I ask for the status
    Then the output mentions "up to date with origin/main; not pushed; remote as of"
    When the orchestrator is watching in the background
    And the shell runs "until grep -qs merged ${STATE}/standings/*; do sleep 0.05; done"
    And I ask for the status as JSON
    Then the JSON output includes:
      """yaml
      runs:
        - standings: [{repo: alpha, state: merged, place: remote, against: origin/main, pushed: delivered}]
      """

  @STANDING-03
  Scenario: A follow-up that is merged does not hide that the first delivery was reverted
    Given the shell runs "git merge crew/fixture-task-1 && git revert --no-edit HEAD && git push" in "${BASE}/alpha"
    When I run crew with "resume task-1 --message more"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/more.md: two}
      - commit: {repo: alpha, message: add two}
      - done
      """
    And the shell runs "git merge --no-edit crew/fixture-task-1" in "${BASE}/alpha"
    And I ask for the status
    Then the output mentions "has undone"
    But the output does not mention "merged"
