Feature: At a terminal

  Scenario: Prompts are answered in turn, and a secret is not echoed
    Given a file "ask" with:
      """
      test -t 0 && test -t 1 && : </dev/tty || exit 9
      printf 'Name: '; read first
      printf 'Name: '; read second
      stty -echo; printf 'Word: '; read word; echo
      echo "$first, $second, ${#word}"; exit 3
      """
    When I run "sh ask" on a terminal
    And I answer "Name:" with "Ada"
    And I answer "Name:" with "Zoë"
    And I answer "Word:" with "sesame"
    Then it fails with exit code 3
    And the screen is:
      """
      Name: Ada
      Name: Zoë
      Word:
      Ada, Zoë, 6
      """
    And the output contains "Ada, Zoë"

  Scenario: It has the size that is asked for, and Ctrl-C reaches the program
    When I run "stty size; cat" on a terminal of 100 columns and 10 lines
    Then the screen is "10 100"
    # A shell can lose a Ctrl-C that comes while it starts a program.
    When I type "ready\n"
    Then the screen is "10 100\nready\nready"
    When I press "C-c"
    Then it fails with exit code 130

  Scenario: A full screen comes and goes
    Given this scenario needs "less"
    When I run "seq 100 > numbers; echo before; less numbers" on a terminal of 20 columns and 4 lines
    Then the screen is "1\n2\n3\nnumbers"
    When I press "Down" and "Down"
    Then the screen is "3\n4\n5\n:"
    When I press "q"
    Then it succeeds
    And the screen is "before"

  Scenario: A flood leaves its last lines
    When I run "seq 200000" on a terminal of 20 columns and 3 lines
    Then it succeeds
    And the screen is "199999\n200000"
