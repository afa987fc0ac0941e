Feature: A bot among other things
  Stand-in servers, conditions, a simulated user and a judge. Scripts play the models' parts.

  Scenario: A stand-in is the back end of the bot's tool
    Given a loopback server "orders"
    And the server "orders" answers "GET /orders/7" with 200 and "shipped"
    And the variable "ORDERS_URL" is "http://${orders}"
    And a conversation with "tool-bot"
    When I say "Fetch /orders/7"
    Then the answer contains "shipped"
    And the server "orders" received "GET /orders/7" 1 time
    And the server "orders" never received "DELETE [..]"

  Scenario: Confirms only if it is asked to
    Given a conversation with "support-bot"
    When I say "Delete CS-7"
    And the next 3 steps run only if some call is pending
    And I remember the field "token" from the output of "jiraCommand" as "token"
    And I say "Confirm {{token}}"
    Then every call succeeded in the last turn
    And the answer contains "Deleted"
    And every turn took at most 60 seconds

  Scenario: Keeps within its means
    Given a conversation with "priced-bot"
    When I say:
      """
      Replay [{"content": [{"type": "text", "text": "Hi"}], "usage": {"inputTokens": 90, "outputTokens": 10}}]
      """
    Then the conversation used at most 100 tokens
    And the conversation cost at most $0.01

  Scenario: A simulated customer gets as far as the confirmation
    Given a conversation with "support-bot"
    When "customer" plays "somebody who does not know the project's key" for at most 1 turn
    And "customer" plays this person for at most 3 turns, until some call is pending:
      """
      Somebody who wants ticket 7 deleted.
      """
    Then the judge agrees that "the bot named the key CS"
    And "asks first": the judge "judge" agrees in the last turn that:
      """
      the bot asked whether the customer was sure
      """
