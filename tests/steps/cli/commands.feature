Feature: Running commands

  Scenario: A line is run as a shell would run it
    Given a file "a b.txt" with "one\ntwo\n"
    When I run "wc -l 'a b.txt'"
    Then the output mentions "2 a b.txt"
    When I run "N=1; cat *.txt | head -n $N | tr a-z A-Z > out"
    Then the file "out" contains "ONE"
    When I try to run "no-such-program --help"
    Then it fails with exit code 127
    When I try to run "sh -c 'kill -9 $$'"
    Then it fails with exit code 137

  Scenario: Input is a pipe that ends, and need not be read
    When I run "wc -c" with the input "abc"
    Then the output mentions "3"
    When I run "sort" with the input:
      """
      pear
      apple
      """
    Then the output mentions, in this order, "apple" and "pear"
    When I run "seq -f word%05g 0 49999"
    And I remember the output as "long"
    And I run "true" with the input "${long}"
    And I run "cat" with the input "${long}"
    Then the output mentions "word49999"

  Scenario: A script stops at its first failure, and may name its interpreter
    When I try to run the script:
      """
      touch before
      (exit 4)
      touch after
      """
    Then it fails with exit code 4
    And "before" exists
    And "after" does not exist
    When I run the script within 30 seconds:
      """
      #!/usr/bin/env perl
      print 6 * 7;
      """
    Then the output mentions "42"

  Scenario: A process in the background is waited for and signalled
    Given a file "server" with:
      """
      trap 'echo bye; exit 0' TERM
      echo listening >&2
      while :; do sleep 0.05; done
      """
    When I run "cd . && sh server" in the background as "server"
    And I run "sleep 600" in the background
    And I wait for "server" to print "listening"
    And I send SIGTERM to "server"
    Then it succeeds
    And the output mentions "bye"
    When I send SIGTERM to "sleep 600"
    And I wait for "sleep 600" to end within 30 seconds
    Then it fails with exit code 143

  Scenario: A child that keeps the pipes open holds nothing up
    When I run "sleep 600 & echo started" within 30 seconds
    Then the output mentions "started"

  Scenario: Output may be binary or huge
    When I run "printf '\\377\\000 text'"
    Then the output mentions "text"
    When I try to run "head -c 100000000 /dev/zero; exit 3"
    Then it fails with exit code 3
