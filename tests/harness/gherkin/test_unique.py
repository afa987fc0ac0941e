import re

FEATURE = '''
    Feature: Mine
      Background:
        Given a file "~/<unique>.txt" with:
          """
          <unique>
          """
      Scenario: One word throughout
        Given the backlog:
          | id         |
          | T-<unique> |
        When I run crew with "<unique>"
        Then the file "~/<unique>.txt" contains "<unique>"
        And the source has "T-<unique>" as ready
    '''


def test_it_is_one_word_in_a_run_and_another_in_the_next(author):
    author.write("my.feature", FEATURE)
    author.write("crew.sh", f'echo "$1" >> {author.path}/words')
    result = author.crewspec("run", ".", "--crew", "sh crew.sh", "--stress", "2")
    assert result.returncode == 0, result.stdout
    words = set((author.path / "words").read_text().split())
    assert [bool(re.fullmatch(r"x[0-9a-f]{8}", word)) for word in words] == [True, True]


def test_a_misspelling_is_refused(author):
    author.write("my.feature", FEATURE.replace('contains "<unique>"', 'does not contain "<uniqe>"'))
    assert "did you mean <unique>?" in author.crewspec("lint").stdout
