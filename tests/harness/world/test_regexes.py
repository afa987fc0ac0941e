import pytest
from crewspec.world import regexes
from crewspec.world.polling import Mismatch


def test_a_search_that_would_never_end_fails_and_leaves_the_next_alone(monkeypatch):
    monkeypatch.setattr(regexes, "SECONDS", 0.05)
    with pytest.raises(Mismatch, match="a repeat within a repeat"):
        regexes.search(r"^(a+)+$", "a" * 60 + "!")
    assert regexes.search(r"^b$", "a\nb\n")
