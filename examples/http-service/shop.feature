Feature: A shop that asks another service for exchange rates

  Background:
    Given a loopback server "rates"
    And the variable "RATES_URL" is "http://${rates}"
    And the variable "RATES_TOKEN" is "open-sesame"
    And a free port "port"
    And the service is at "127.0.0.1:${port}"
    And I run "PORT=${port} shop" in the background as "shop"
    And I request "POST /items" with the body:
      """
      {"name": "apple", "price": 4}
      """
    And I remember the JSON value "id" in the response as "apple"

  Scenario: A new item can be fetched, with no need for a rate
    Then the response has the status 201
    And the header "Location" of the response is "/items/${apple}"
    When I request "GET /items/${apple}"
    Then the response as JSON is:
      """yaml
      {id: "[..]", name: apple, price: 4}
      """
    And the server "rates" was never reached

  Scenario: An item needs a price
    When I request "POST /items" with the body "{\"name\": \"pear\"}"
    Then the response has the status 400
    And the JSON value "error" in the response mentions "price"
    And the response has no header "Location"

  Scenario: A price in another currency
    Given the server "rates" answers "GET /rates/USD" with 200 and "{\"rate\": 1.25}"
    When I request "GET /items/${apple}?currency=USD"
    Then the response as JSON includes:
      """yaml
      price: 5
      """
    And the header "Authorization" of the request to "rates" is "Bearer open-sesame"

  Scenario: It asks again after a failure
    Given the server "rates" answers "GET /rates/USD" with 503
    And the server "rates" answers "GET /rates/USD" with 200 and "{\"rate\": 2}"
    When I request "GET /items/${apple}?currency=USD"
    Then the JSON value "price" in the response is "8"
    And the server "rates" received "GET /rates/USD" 2 times

  Scenario: It gives up when the other service keeps hanging up, and keeps its token to itself
    Given the server "rates" answers "GET /rates/[..]" like this:
      """yaml
      hang up: true
      """
    When I request "GET /items/${apple}?currency=JPY"
    Then the response has the status 502
    And the output of "shop" contains "no rate for JPY"
    And the output of "shop" does not contain "open-sesame"
    And the request log of "rates" is:
      """
      GET /rates/JPY
      GET /rates/JPY
      """
