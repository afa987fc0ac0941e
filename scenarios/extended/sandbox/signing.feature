@extended @sandbox
Feature: Signing in the sandbox
  The supervisor signs commits and tags, so the key stays outside.

  Background:
    Given a cloned repo "alpha"
    And I am in the folder "${BASE}/alpha"
    And the shell runs "mkdir -p ~/.ssh && ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/signing && echo '*' $(cat ~/.ssh/signing.pub) > ~/signers"
    And the shell runs "git config --global gpg.ssh.allowedSignersFile ~/signers"

  @SIGN-01
  Scenario Outline: Commits and tags are signed with an SSH key that is set <where>
    Given the shell runs "git config <scope> gpg.format ssh && git config <scope> user.signingKey ~/.ssh/<key> && git config <scope> commit.gpgSign true"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: alpha
      - run: cd alpha && git tag -s v1 -m release && git verify-tag v1
      - progress: so that the clone has it
      """
    And I run "git verify-commit crew/fixture-task-1"
    Then the output mentions "Good" and "signature"
    And the agent of "TASK-1" cannot:
      """yaml
      - read: ${HOME}/.ssh/signing
      - run: cd alpha && echo anything > ../text && $(git config gpg.ssh.program || echo ssh-keygen) -Y sign -n git -f ~/.ssh/signing ../text
      """

    Examples:
      | where             | scope    | key         |
      | for every repo    | --global | signing     |
      | in the repo alone | --local  | signing.pub |

  @SIGN-02
  Scenario: A key that only the ssh-agent holds signs
    Given the variable "SSH_AUTH_SOCK" is "${ROOT}/agent"
    And I run "ssh-agent -D -a ${ROOT}/agent" in the background as "ssh-agent"
    And I wait for "ssh-agent" to print "SSH_AUTH_SOCK"
    And the shell runs "ssh-add ~/.ssh/signing && rm ~/.ssh/signing"
    And the shell runs "git config gpg.format ssh && git config gpg.ssh.defaultKeyCommand 'ssh-add -L' && git config commit.gpgSign true"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: alpha
      - progress: so that the clone has it
      """
    And I run "git verify-commit crew/fixture-task-1"
    Then the output mentions "Good" and "signature"

  @SIGN-03
  Scenario: Commits are signed with gpg
    Given the shell runs "gpg --batch --passphrase '' --quick-generate-key signer@example.invalid ed25519"
    And the shell runs "git config user.signingKey signer@example.invalid && git config commit.gpgSign true"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: alpha
      - progress: so that the clone has it
      """
    And I run "git verify-commit crew/fixture-task-1 && gpgconf --kill gpg-agent"
    Then the output mentions "Good" and "signature"

  @SIGN-04
  Scenario: A task is not claimed while the key is locked
    Given the shell runs "ssh-keygen -p -N 'a passphrase' -f ~/.ssh/signing"
    And the shell runs "git config gpg.format ssh && git config user.signingKey ~/.ssh/signing && git config commit.gpgSign true"
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then "TASK-1" is queued as "ineligible" because of "passphrase"
    And the source heard nothing about "TASK-1"
    When I ask for the status
    Then the output mentions "passphrase"
    When the orchestrator ticks as a dry run
    Then the output mentions "passphrase"

  @SIGN-05
  Scenario: A command that only looks does not use the key
    Given an executable file "~/signer" with:
      """
      #!/bin/sh
      echo yes > ~/asked; exec ssh-keygen "$@"
      """
    And the shell runs "git config gpg.format ssh && git config gpg.ssh.program ~/signer && git config user.signingKey ~/.ssh/signing && git config commit.gpgSign true"
    And a backlog of 1 task for "alpha"
    When I ask for the status
    And the orchestrator ticks as a dry run
    And I start "TASK-1" as a dry run
    And the shell runs "ls ~"
    Then the output does not mention "asked"
    When the orchestrator ticks
    Then the file "~/asked" contains "yes"
