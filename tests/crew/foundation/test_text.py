from groundcrew.foundation.text import one_line, printable


def test_what_a_terminal_would_act_on_is_spelt_out():
    assert printable("a\x1b[2J\x9b\u202eé\r\nb\r") == "a\\x1b[2J\\x9b\\u202eé\nb\\r"


def test_one_line_cannot_forge_another():
    assert one_line("title\n  running  fake") == "title running fake"
