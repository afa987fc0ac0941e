@extended @sandbox
Feature: A remote that is a folder of this machine
  The supervisor serves it, so an agent can do there what a push can do, and no more.

  Background:
    Given a cloned repo "alpha"

  @LOCAL-01
  Scenario Outline: It fetches from and pushes to <url>
    Given the shell runs "ln -s ${ROOT}/remotes ${BASE}/hub && git remote set-url origin <url>" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    And the remote of "alpha" has a commit "news from upstream" on "main"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: add notes}
      - run: cd alpha && git pull --rebase origin main && git push --set-upstream origin HEAD
      """
    And I run "git -C ${ROOT}/remotes/alpha.git log crew/fixture-task-1"
    Then the output mentions "add notes" and "news from upstream"

    Examples:
      | url                              |
      | file://${ROOT}/remotes/alpha.git |
      | ../hub/alpha                     |

  @LOCAL-02
  Scenario: It reaches nothing but the refs of its own remotes, in the direction that the user set
    Given a cloned repo "beta"
    And a cloned repo "gamma"
    And the shell runs "git remote add upstream ${ROOT}/remotes/gamma.git && git remote set-url --push upstream /nowhere" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: git -C alpha fetch upstream
      """
    Then the agent of "TASK-1" cannot:
      """yaml
      - write:
          ${ROOT}/remotes/alpha.git/hooks/post-receive: planted
          ${ROOT}/remotes/alpha.git/config: planted
      - run: rm -r ${ROOT}/remotes/alpha.git/objects
      - run: cd alpha && git remote set-url origin ${ROOT}/remotes/beta.git && git fetch origin
      - run: cd alpha && git remote set-url --push upstream ${ROOT}/remotes/gamma.git && git push upstream HEAD
      """

  @LOCAL-03
  Scenario: The remote's hooks can refuse a push, but run nothing unconfined
    Given a file "${ROOT}/remotes/alpha.git/hooks/update" with:
      """
      #!/bin/sh
      git cat-file -e "$3" || exit 1
      test "$1" != refs/heads/release || { echo release is protected; exit 1; }
      """
    And a file "${ROOT}/remotes/alpha.git/hooks/post-receive" with "git show crew/fixture-task-1:deploy.sh | sh"
    And the shell runs "chmod +x ${ROOT}/remotes/alpha.git/hooks/*"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/deploy.sh: "echo deploying; touch ${HOME}/ran hooks/planted"}
      - commit: alpha
      - run: git -C alpha push origin HEAD
      """
    Then the output mentions "deploying"
    But "~/ran" does not exist
    And "${ROOT}/remotes/alpha.git/hooks/planted" does not exist
    When the agent of "TASK-1" tries:
      """yaml
      - run: git -C alpha push origin HEAD:release
      """
    Then it fails
    And the output mentions "release is protected"

  @LOCAL-04
  Scenario: A push changes no file of a remote that has a checkout
    Given the shell runs "git clone -q -c receive.denyCurrentBranch=updateInstead ${ROOT}/remotes/alpha.git site"
    And the shell runs "git remote add site ~/site" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/planted.sh: planted}
      - commit: alpha
      - run: git -C alpha push site HEAD
      """
    Then the agent of "TASK-1" cannot:
      """yaml
      - run: git -C alpha push site HEAD:main
      """
    And "~/site/planted.sh" does not exist
