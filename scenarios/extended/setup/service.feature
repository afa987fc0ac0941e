@extended @core
Feature: The watcher as a service
  The service managers are stand-ins here, so that nothing is enabled on the machine.

  Background:
    Given a program "loginctl" that runs "echo no"
    And a program "launchctl" that runs "case $* in print*watcher) exit 113; esac"

  @SERVICE-01
  Scenario: It gets the PATH and no secret, and says which it left behind
    Given a program "systemctl"
    And the setting "sources" is [{kind: linear}]
    And the variable "LINEAR_API_KEY" is "hush-1"
    And the variable "ANTHROPIC_API_KEY" is "hush-2"
    And the variable "https_proxy" is "http://me:hush-3@127.0.0.1:9"
    When I run crew with "service install"
    Then a line of the output mentions "LINEAR_API_KEY" and "secrets.env"
    And a line of the output mentions "ANTHROPIC_API_KEY" and "https_proxy"
    When I run crew with "service install --dry-run"
    Then the output mentions "${ROOT}/bin" and "GROUNDCREW_CONFIG"
    And the output does not mention "hush"
    When I run crew with "service uninstall"
    Then the output mentions "Removed the service"
    When I run crew with "service uninstall"
    Then the output mentions "no service"

  @SERVICE-02
  Scenario: With no manager to ask, it says so and writes nothing
    Given a program "systemctl" that runs "echo Failed to connect to bus >&2; exit 1"
    And a program "launchctl" that runs "echo Failed to connect to bus >&2; exit 1"
    When I try to run crew with "service install"
    Then it fails with exit code 1
    And the output mentions "Failed to connect to bus"
    When I run crew with "service uninstall"
    Then the output mentions "no service"
