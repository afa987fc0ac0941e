@extended @sandbox
Feature: An agent pushes without a key
  The supervisor reaches the task's own remotes with the user's logins, and checks each ref first.

  Background:
    Given a cloned repo "alpha"

  @REMOTE-01
  Scenario: It may create a branch and force it after a pause, but may not push to main
    Given the remote of "alpha" is served over HTTPS as "forge"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: draft}
      - run: git -C alpha push origin HEAD:fix
      """
    And I pause "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git commit --amend --allow-empty -m final && git push --force-with-lease origin HEAD:fix
      - run: "! git -C alpha push --force origin HEAD:main"
      """
    Then the output mentions "remote rejected" and "default branch"
    When I ask for the status of "TASK-1"
    Then the output mentions "refused a push to main"
    When I run "git -C ${ROOT}/remotes/alpha.git branch --contains fix --format='%(refname) %(subject)'"
    Then the output mentions "refs/heads/fix final"
    But the output does not mention "main"

  @REMOTE-02
  Scenario Outline: Only a profile that names it holds the <login> login
    Given the remote of "alpha" is served over <protocol> as "forge"
    And the setting "sandbox.network" is ["${forge}"]
    And "TASK-1" has been dispatched with "alpha"
    Then the agent of "TASK-1" cannot:
      """yaml
      - run: <attempt>
      """
    Given the setting "agents.profiles.scripted.passLogins" is ["<login>"]
    When I pause "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: <attempt>
      - commit: {repo: alpha, message: straight to main}
      - run: git -C alpha push origin HEAD:main
      """
    And I run "git -C ${ROOT}/remotes/alpha.git log main"
    Then the output mentions "straight to main"

    Examples:
      | protocol | login     | attempt                                          |
      | HTTPS    | https     | echo url=https://${forge} \| git credential fill |
      | SSH      | ssh-agent | ssh forge true                                   |
