from groundcrew.foundation import log
from groundcrew.sandbox import refusals


def test_each_is_logged_once_and_the_latest_are_kept(tmp_path):
    log.write_to(tmp_path / "log")
    noting = refusals.Refusals(log.Log("sandbox"), "slug")
    for number in [*range(200), 0]:
        noting.note(f"a push to {number}", "it is\nnot \udcff yours")
    kept = refusals.noted("slug")
    assert len(kept) == refusals.MAX_KEPT
    assert (kept[-1].what, kept[-1].why) == ("a push to 0", "it is not ? yours")
    assert (tmp_path / "log").read_text().count("request_refused") == refusals.MAX_LOGGED
