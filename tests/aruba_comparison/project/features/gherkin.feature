@sandbx @issue(12) @_private @slow:very
Feature: What Cucumber accepts
  A scenario fails only if it has the tag that says so.
  when prose starts like a step, it is still prose.

  Background:
    Given a file named "<word>" with "as written"

  @ID-1 @xfail
  Scenario: The same name
    When I run `true`

  @ID-1 @fails @xfail @skipif @parametrize @usefixtures @filterwarnings @repeat:x
  Scenario: The same name
    When I successfully run `false`

  Scenario: Keywords in any order
    Then I run `echo a`
    Given the output should contain "a"
    * I run `echo b`
    But the output should contain "b"

  Scenario: No first keyword
    And I run `true`

  Scenario: A name with :: and [brackets] and "quotes"
    When I run `echo <unique>`
    Then the output should match /^.unique.$/

  @fails
  Scenario: An undefined step fails its own scenario and no other
    When I run `true`
    Then nobody has defined this

  Scenario: A no-break space is taken as written
    When I run `printf %s- a b`
    Then the output should match /\Aa.b-\z/

  Scenario Outline: Placeholders <word>
    When I run `sh -c 'cat < /dev/null; echo "<word> <words> <two words>"'`
    Then the output should contain exactly:
      """
      <word> <words> <two words>
      """
    And the output should contain all of these lines:
      | <word> |
    And a file matching %r<.word.$> should exist
    And the output should match %r<^<word>>
    And the output should <claim>

    Examples: Rows that are alike
      | word | two words | claim           | unused |
      | one  |           | contain "one"   |        |
      | one  |           | contain "one"   |        |
      | a\|b | é         | match /\bé$/    |        |

    @fails @_odd @skipif
    Scenarios: Other columns
      | claim           | word |
      | contain "three" | two  |

  Scenario Outline: No rows
    When I successfully run `false`

    Examples:
      | word |
