@extended @sandbox
Feature: A confined agent does not hold the user's gh token
  What the real gh can do through the supervisor is tested in tests/crew/sandbox/gh.

  Background:
    Given a file "~/.config/gh/hosts.yml" with "github.com:\n  oauth_token: in-a-file\n"
    And the variable "GH_TOKEN" is "in-a-variable"

  @GH-01
  Scenario: The token is out of reach even if the folder that holds it is readable
    Given the setting "sandbox.readOnlyDirectories" is ["${HOME}"]
    And the variable "GITHUB_TOKEN" is "in-a-variable"
    And the variable "GH_ENTERPRISE_TOKEN" is "in-a-variable"
    And the variable "GITHUB_ENTERPRISE_TOKEN" is "in-a-variable"
    And "TASK-1" has been dispatched
    Then the agent of "TASK-1" cannot:
      """yaml
      - read: ${HOME}/.config/gh/hosts.yml
      - run: env | grep in-a-variable
      """

  @GH-02
  Scenario: A profile can have the token by name
    Given the setting "agents.profiles.scripted.passLogins" is [gh]
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: test -z "$GH_CONFIG_DIR" && cat "$XDG_CONFIG_HOME/gh/hosts.yml" && echo $GH_TOKEN
      """
    Then the output mentions "in-a-file" and "in-a-variable"
