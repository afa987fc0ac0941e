Feature: The sqlite3 prompt

  Background:
    Given I run "sqlite3 shop.db" with the input:
      """
      create table stock (fruit text, kilos integer);
      insert into stock values ('apples', 12), ('pears', 5);
      """
    And I run "sqlite3 shop.db" on a terminal

  Scenario: A query is answered as a table
    When I answer "sqlite>" with ".mode table"
    And I answer "sqlite>" with "select * from stock;"
    Then the screen is:
      """
      SQLite version [..]
      ...
      sqlite> select * from stock;
      +--------+-------+
      | fruit  | kilos |
      +--------+-------+
      | apples | 12    |
      | pears  | 5     |
      +--------+-------+
      sqlite>
      """

  Scenario: A statement goes on until its semicolon
    When I answer "sqlite>" with "select sum(kilos)"
    And I answer "...>" with "from stock;"
    Then the screen matches "^17$"

  Scenario: A mistake is explained, and the prompt comes back
    When I answer "sqlite>" with "select * from stok;"
    Then the screen contains "no such table: stok"
    When I answer "sqlite>" with "select max(fruit) from stock;"
    Then the screen matches "^pears$"

  Scenario: Ctrl-C stops a query that would never end
    When I answer "sqlite>" with "with n(i) as (select 1 union all select i + 1 from n) select 'row ' || i from n where i = 1;"
    Then the screen contains "row 1"
    When I press "C-c"
    Then the screen mentions "interrupted"

  Scenario: Ctrl-D leaves, and only what was committed stays
    When I answer "sqlite>" with "insert into stock values ('figs', 1);"
    And I answer "sqlite>" with "begin; delete from stock; select count(*) || ' left' from stock;"
    Then the screen contains "0 left\nsqlite>"
    When I press "C-d"
    Then it succeeds
    When I run "sqlite3 shop.db 'select fruit from stock'"
    Then the standard output is "apples\npears\nfigs"
