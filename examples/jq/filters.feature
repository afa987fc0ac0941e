Feature: Filtering JSON with jq

  Background:
    Given a file "stock.json" with:
      """
      [
        {"name": "apple", "kind": "fruit", "price": 3},
        {"name": "leek", "kind": "vegetable", "price": 2},
        {"name": "pear", "kind": "fruit", "price": 4}
      ]
      """

  Scenario Outline: <filter> gives <result>
    When I run "jq -c '<filter>' stock.json"
    Then the output is "<result>"

    Examples:
      | filter             | result  |
      | length             | 3       |
      | map(.price)        | [3,2,4] |
      | map(.price) \| add | 9       |
      | .[9]               | null    |

  Scenario: It indents by two spaces
    When I run "jq '.[0] | {name}' stock.json"
    Then the output is:
      """
      {
        "name": "apple"
      }
      """
    And the error output is empty

  Scenario: It groups, whatever the layout
    When I run "jq 'group_by(.kind) | map({(.[0].kind): map(.name)}) | add' stock.json"
    Then the output as JSON is:
      """yaml
      vegetable: [leek]
      fruit: [apple, pear]
      """
    And the JSON value "fruit[1]" in the output is "pear"

  Scenario: It writes CSV
    When I run "jq -r '.[] | [.name, .price] | @csv' stock.json > stock.csv"
    Then the file "stock.csv" has 3 lines
    And the file "stock.csv" matches the golden file "golden/stock.csv"

  Scenario: It reads its input when it is given no file
    When I run "jq -r .word" with the input "{\"word\": \"<unique>\"}"
    Then the output is "<unique>"

  Scenario: It knows the time
    When I run "jq -nr 'now | todate'"
    Then the output matches "^\d{4}-\d\d-\d\dT[\d:]{8}Z$"
