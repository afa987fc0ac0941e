Feature: Setting the scene

  Scenario: The home starts empty, and git works in it
    When I run "ls -A"
    Then the output is empty
    When I run "git init -q && git commit -q --allow-empty -m first && git branch --show-current"
    Then the output is "main"

  Scenario: Files, folders, links and modes
    Given an executable file "bin/hello" with "#!/bin/sh\necho hello"
    And a folder "empty/inside"
    And a link "greet" to "bin/hello"
    And the mode of "empty" is set to 0500
    When I run "./greet"
    Then the output is "hello"
    And "greet" is a link to "bin/hello"
    And "bin/hello" is a file
    And "empty" is a folder
    And "empty" has the mode 500

  Scenario: Fixtures are copied with their modes
    Given a copy of "fixtures/shop"
    And a copy of "fixtures/shop" as "other/shop"
    And a copy of "fixtures/shop/stock.txt" as "list.txt"
    When I run "bin/open && cat stock.txt other/shop/stock.txt list.txt"
    Then the output is "open\npear\npear\npear"

  Scenario: A variable builds on its old value
    Given an executable file "bin/hello" with "#!/bin/sh\necho hello"
    And the variable "PATH" is "${HOME}/bin:${PATH}"
    When I run "hello | tr h j"
    Then the output is "jello"

  Scenario: A variable of the user's is there only if it is inherited
    When I try to run "printenv PYTEST_VERSION"
    Then it fails
    Given the variable "PYTEST_VERSION" is inherited
    When I run "printenv PYTEST_VERSION"
    Then the output matches "^\d+\."

  Scenario: A free port is waited for
    Given this scenario needs "perl" or "no-such-program"
    And a free port "web"
    When I run "perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(Listen => 1, LocalAddr => q(127.0.0.1:${web})); $s->accept; print 1'" in the background as "server"
    And I wait for the port "${web}" to open
    Then the output of "server" is "1"

  Scenario: A remembered value stays one text
    When I run "echo 'id 42; made it'"
    And I remember the output as "all"
    And I remember "id (\d+)" from the output as "id"
    And I run "printf '<%s>' ${all} ${id}"
    Then the output is "<id 42; made it><42>"

  Scenario: A fake program answers, and records its calls
    Given a program "curl" that runs "echo got $2"
    And a program "notify"
    And a program "mail" that runs:
      """
      #!/usr/bin/env perl
      print uc <STDIN>;
      """
    When I run "curl -s 'a b' | mail; curl -s ''; curl"
    Then the output is "GOT A B\ngot\ngot"
    And the program "curl" was called 2 times with "-s"
    And the program "curl" was called with "-s 'a b'"
    And the program "curl" was not called with "a"
    And the program "mail" was called
    And the program "notify" was not called
    And the log of the program "curl" is:
      """
      curl -s 'a b'
      curl -s ''
      curl
      """
