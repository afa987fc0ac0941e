import subprocess

import pytest

from groundcrew.session import lineage


@pytest.mark.parametrize(
    ("shell", "has_limit"), [("sh", True), ("bash", True), ("sh", False)], ids=str
)
def test_only_what_bears_the_mark_is_ended(monkeypatch, tmp_path, shell, has_limit):
    """Without the limit, as on macOS."""
    if has_limit and not lineage._has_limit():
        pytest.skip("needs Linux")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(lineage, "_has_limit", lambda: has_limit)

    def start(slug):
        script = f"{lineage.marking(slug)}; exec {shell} -c 'echo up; read line'"
        child = subprocess.Popen([shell, "-ec", script], stdin=-1, stdout=-1)
        assert child.stdout.readline() == b"up\n"
        return child

    with start("t-1") as ours, start("t-10") as other:
        assert lineage.survivors("t-1") == {ours.pid: shell}
        lineage.end("t-1")
        assert (ours.wait(), other.poll()) == (-15, None)
