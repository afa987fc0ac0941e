Feature: What jq says about mistakes

  Scenario: A filter that cannot be read
    When I try to run "jq -n '.['"
    Then it fails with exit code 3
    And the standard output is empty
    And the error output is:
      """
      jq: error: syntax error, unexpected [..]
      ...
      jq: 1 compile error
      """

  Scenario: What came before a bad value is still printed
    When I try to run "jq '. + 1'" with the input "1 \"two\""
    Then it fails with exit code 5
    And the standard output is "2"
    And the error output is "jq: error (at [..]): string (\"two\") and number (1) cannot be added"

  Scenario: A file that is not there
    When I try to run "jq . missing.json"
    Then it fails with exit code 2
    And the error output contains "missing.json" and "No such file"
