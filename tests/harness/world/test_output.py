import pytest
from crewspec.world.matchers import mentions


def test_output_is_read_without_colours(world, sh):
    script = r"printf '\033]0;title\007\033(B\033[1;31mdead\033[0m'; exit 3"
    sh.run(["-c", script], check=False)
    assert (world.output.text(), world.output.exit_code) == ("dead", 3)


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("fixture:T-1 is DEAD", "dead", True),
        ("fixture:T-10", "T-1", False),
        ("protocol 199", "99", False),
        ("version 1.2.3", "1.2", False),
        ("0.5 errors", "5 errors", False),
        ("It is 1.2. 3 more follow.", "1.2", True),
        ("wrote 12.txt", "12", True),
        ("offline", "off", False),
        ("tracker is\n   down", "tracker is down", True),
        ("see /tmp/a.b/c.", "/tmp/a.b", True),
        ("axb", "a.b", False),
        ("undead", " dead", False),
        ("cafe\u0301", "CAF\u00c9", True),
        ("登录失败了", "失败", True),
        ("发生Traceback错误", "traceback", True),
        ("ログインエラーです", "エラー", True),
        ("오류가 났다", "오류", True),
        ("เกิดข้อผิดพลาดขึ้น", "ผิดพลาด", True),
        ("任务T-10失败", "T-1", False),
        ("ошибками", "ошибка", False),
    ],
)
def test_mentions_are_whole_words_in_any_case(text, phrase, found):
    assert mentions(text, phrase) is found


@pytest.mark.parametrize(
    ("printed", "look"),
    [(r"a\n", "plain text"), (r"\033[1ma", "coloured"), (r"\033[1ma\033[2J", None), ("", None)],
)
def test_output_is_plain_coloured_or_neither(world, sh, printed, look):
    sh.run(["-c", f"printf '{printed}'"])
    assert world.output.look() == look
