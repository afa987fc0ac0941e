Feature: Keeping a history

  Background:
    Given a copy of "fixtures/shop"
    And I run "git init && git add . && git commit -m 'Open the shop'"

  Scenario: The status tells changed files from new ones
    Given a file "stock.txt" with "apples\nplums\n"
    And a file "notes.md" with "call the grower"
    When I run "git status --short"
    Then the output is:
      """
       M stock.txt
      ?? notes.md
      """

  Scenario: A diff shows the lines that changed
    Given a file "stock.txt" with "apples\nplums\n"
    When I try to run "git diff --exit-code"
    Then it fails with exit code 1
    And the output is:
      """
      diff --git a/stock.txt b/stock.txt
      ...
      @@ -1,2 +1,2 @@
       apples
      -pears
      +plums
      """

  Scenario: A commit is found again by its name
    When I run "git rev-parse HEAD"
    And I remember the output as "first"
    And I run "git commit --allow-empty --file -" with the input "Sweep the floor"
    And I run "git log --format='%s, after %P' -1"
    Then the output is "Sweep the floor, after ${first}"

  Scenario: A clone has the modes and the links
    Given a link "today.txt" to "stock.txt"
    When I run the script:
      """
      git add today.txt
      git commit -m 'Link to the stock'
      git clone . copy
      """
    Then "copy/list" has the mode 755
    And "copy/today.txt" is a link to "stock.txt"

  Scenario: A conflict stops a merge, and is marked in the file
    Given I run the script:
      """
      git switch -c plums
      echo plums > stock.txt
      git commit -am 'Sell plums'
      git switch main
      echo figs > stock.txt
      git commit -am 'Sell figs'
      """
    When I try to run "git merge plums"
    Then it fails with exit code 1
    And the output contains "CONFLICT" and "stock.txt"
    And the file "stock.txt" is:
      """
      <<<<<<< HEAD
      figs
      =======
      plums
      >>>>>>> plums
      """
