@catalog @sandbox
Feature: Sandbox posture
  With default settings, agents and sources get what they need and nothing else.

  Background:
    # The scripted agent reads its script there.
    Given the setting "sandbox.readOnlyDirectories" is ["${ROOT}/bin"]

  @SANDBOX-01
  Scenario: An agent writes in its worktree and nowhere else
    Given a file "~/notes.txt" with "mine"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - write: {"${HOME}/escaped.txt": outside, "${HOME}/notes.txt": overwritten}
      - write: {alpha/inside.txt: inside}
      """
    Then the file "${WORKSPACE:TASK-1}/alpha/inside.txt" contains "inside"
    But "~/escaped.txt" does not exist
    And the file "~/notes.txt" contains "mine"

  @SANDBOX-02
  Scenario: An agent reaches only the hosts that are allowed
    Given a loopback server "allowed"
    And a loopback server "forbidden"
    And the setting "sandbox.network" is ["${allowed}"]
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - fetch: http://${allowed}/
      """
    Then the server "allowed" was reached
    When the agent of "TASK-1" tries:
      """yaml
      - fetch: http://${forbidden}/
      """
    Then it fails
    And the server "forbidden" was never reached

  @SANDBOX-03
  Scenario: A source gets its bundle, its scratch folder and its declared hosts
    Given a loopback server "declared"
    And a loopback server "undeclared"
    And the manifest of the source has:
      """yaml
      network: ["${declared}"]
      """
    And before it answers "list", the source tries:
      """yaml
      - fetch: http://${declared}/
      - fetch: http://${undeclared}/
      - write: {"${HOME}/escaped.txt": outside}
      - run: cp "${CONFIG}/task-sources/fixture/source.json" "$GROUNDCREW_SOURCE_SCRATCH/copy.json"
      """
    When the orchestrator ticks
    Then the file "${STATE}/source-scratch/fixture/copy.json" contains "protocolVersion"
    And the server "declared" was reached
    But the server "undeclared" was never reached
    And "~/escaped.txt" does not exist

  @SANDBOX-04
  Scenario: A source that opts out runs unconfined, and everyone is told
    Given a source "mine-<unique>"
    When I ask for the status
    Then the output does not mention "off"
    When I try to run the doctor
    Then the output does not mention "off", "disabled", "unsandboxed", "opt-out" or "opted out"
    Given the source "mine-<unique>" is configured with:
      """yaml
      sandbox: false
      """
    And before it answers "list", the source "mine-<unique>" tries:
      """yaml
      - write: {"${HOME}/escaped.txt": outside}
      """
    When the orchestrator ticks
    Then "~/escaped.txt" exists
    When I ask for the status
    Then the output mentions "mine-<unique>", "sandbox" and "off"
    When I try to run the doctor
    Then the output mentions "mine-<unique>"
    And the output mentions one of "off", "disabled", "unsandboxed", "opt-out" or "opted out"
