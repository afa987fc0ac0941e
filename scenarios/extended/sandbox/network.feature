@extended @sandbox
Feature: The network of a confined agent
  All that leaves the sandbox goes through a proxy that knows the allowed hosts.

  @EGRESS-01
  Scenario: It serves and reaches its own loopback ports, with the proxy or without
    Given the setting "sandbox.network" is []
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - write: {page.txt: my own page}
      - run: python3 -m http.server --bind 127.0.0.1 8123 >/dev/null 2>&1 &
      - run: until curl -s --noproxy '*' http://127.0.0.1:8123/page.txt; do sleep 0.05; done
      - run: curl -sS --fail http://localhost:8123/page.txt
      """
    Then the output mentions "my own page"

  @EGRESS-02
  Scenario: A denial is logged and shown, and a change of config lifts it without a restart
    Given a loopback server "database"
    And the setting "sandbox.network" is []
    And "TASK-1" has been dispatched
    Then the agent of "TASK-1" cannot:
      """yaml
      - fetch: http://${database}/
      - run: curl -sS http://${database}/
      - run: curl -sS --proxytunnel http://${database}/
      """
    And the server "database" was never reached
    And the log has a "egress_denied" warning for "TASK-1"
    When I ask for the status of "TASK-1"
    Then a line of the output mentions "additionalNetwork" and "${database}"
    Given the setting "sandbox.additionalNetwork" is ["${database}"]
    When the agent of "TASK-1" does:
      """yaml
      - fetch: http://${database}/
      """
    Then the server "database" was reached
    When I ask for the status of "TASK-1"
    Then the output does not mention "additionalNetwork"

  @EGRESS-03
  Scenario: A host that is taken off the list is shut at once, and a broken config changes nothing
    Given a loopback server "first"
    And a loopback server "second"
    And the setting "sandbox.network" is ["${first}", "${second}"]
    And "TASK-1" has been dispatched
    And the setting "sandbox.network" is ["${first}"]
    Then the agent of "TASK-1" cannot:
      """yaml
      - fetch: http://${second}/
      """
    Given a file "${CONFIG}/crew.config.jsonc" with "{ half saved"
    When the agent of "TASK-1" does:
      """yaml
      - fetch: http://${first}/
      """
    Then the server "first" was reached
    But the server "second" was never reached

  @EGRESS-04
  Scenario: Names, wildcards and ports are checked before the user's own proxy hears of them
    Given a loopback server "office-proxy"
    And the variable "http_proxy" is "http://me:secret@${office-proxy}"
    And the variable "https_proxy" is "http://me:secret@${office-proxy}"
    And the setting "sandbox.network" is ["Exact.example.test", "*.wild.example.test", "port.example.test:8080"]
    And "TASK-1" has been dispatched
    Then the agent of "TASK-1" cannot:
      """yaml
      - run: curl -sS --fail http://sub.exact.example.test/
      - run: curl -sS --fail http://wild.example.test/
      - run: curl -sS --fail http://notwild.example.test/
      - run: curl -sS --fail http://port.example.test/
      - run: env | grep secret
      """
    And the server "office-proxy" was never reached
    When the agent of "TASK-1" does:
      """yaml
      - run: curl -sS --fail http://exact.example.test/
      - run: curl -sS --fail http://a.b.wild.example.test/
      - run: curl -sS --fail http://port.example.test:8080/
      """
    Then the server "office-proxy" was reached

  @EGRESS-05
  Scenario: By default it reaches the index that the user's package manager reports
    Given a loopback server "index"
    And a loopback server "other"
    And a program "npm" that runs "echo asked >> ${HOME}/asked.txt; echo http://${index}/"
    And "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    Then "~/asked.txt" does not exist
    When the agent of "TASK-1" does:
      """yaml
      - fetch: http://${index}/
      """
    And the agent of "TASK-2" does:
      """yaml
      - fetch: http://${index}/
      """
    Then the file "~/asked.txt" does not contain "asked\nasked"
    And the agent of "TASK-1" cannot:
      """yaml
      - fetch: http://${other}/
      """

  @EGRESS-06
  Scenario: A mistake in the list is named before anything is claimed
    Given the setting "sandbox.additionalNetwork" is ["https://example.com/path"]
    And a backlog of 1 task
    When I try to start "TASK-1"
    Then it fails with exit code 1
    And the error output mentions "sandbox.additionalNetwork", "https://example.com/path" and "host:port"
    And the source heard nothing about "TASK-1"
