Feature: Editors, hooks, prompts and servers

  Background:
    Given a copy of "fixtures/shop" as "shop"
    And I am in the folder "shop"
    And I run "git init && git add . && git commit -m 'Open the shop'"

  Scenario: The editor writes the message
    Given a program "my-editor" that runs "echo 'Paint the door' > \"$1\""
    And the variable "EDITOR" is "my-editor"
    When I run "git commit --allow-empty"
    Then the output contains "Paint the door"
    And the log of the program "my-editor" is "my-editor [..]/COMMIT_EDITMSG"

  Scenario: A hook refuses a commit before the editor opens
    Given a program "my-editor"
    And the variable "EDITOR" is "my-editor"
    And an executable file ".git/hooks/pre-commit" with:
      """
      #!/bin/sh
      echo "not on a Sunday"
      exit 1
      """
    When I try to run "git commit --allow-empty"
    Then it fails
    And the error output is "not on a Sunday"
    And the program "my-editor" was not called

  Scenario: Cleaning asks about each file
    Given a file "draft.txt" with "keep me"
    And a file "junk.txt" with "remove me"
    When I run "git clean --interactive" on a terminal
    And I answer "What now>" with "ask"
    And I answer "Remove draft.txt" with "n"
    And I answer "Remove junk.txt" with "y"
    Then it succeeds
    And "draft.txt" exists
    And "junk.txt" does not exist

  Scenario: The daemon serves a clone until it is stopped
    Given a free port "git"
    When I run "git daemon --export-all --base-path=${HOME} --listen=127.0.0.1 --port=${git}" in the background as "daemon"
    And I wait for the port "${git}" to open
    And I run "git clone git://127.0.0.1:${git}/shop copy" within 10 seconds
    Then the file "copy/stock.txt" is "apples\npears"
    When I send SIGTERM to "daemon"
    And I wait for "daemon" to end
    And I try to run "git fetch" in "copy"
    Then the error output contains "unable to connect"
