from pathlib import Path

from groundcrew.sandbox.grants import private_home
from groundcrew.sandbox.policy import Policy, hide, read, write
from groundcrew.sandbox.runners import runner, seatbelt

READ = "file-read-data file-read-xattr"


def rules(*grants, ports=(), terminal=None, **more):
    policy = Policy(grants=[grant for group in grants for grant in group], cwd="/", **more)
    return seatbelt.profile(policy, ports, terminal).splitlines()


def test_nothing_is_allowed_that_is_not_granted():
    profile = rules()
    assert profile[:2] == ["(version 1)", "(deny default)"]
    assert not [rule for rule in profile if "network-outbound" in rule]


def test_deeper_grants_come_later_and_so_win(tmp_path):
    (tmp_path / "home/work/.git").mkdir(parents=True)
    home = tmp_path.resolve() / "home"
    profile = rules(read(home / "work/.git"), write(home / "work"), hide(home))
    assert [rule for rule in profile if str(home) in rule] == [
        f'(deny {READ} file-write* (subpath "{home}"))',
        f'(allow file-read* {READ} file-write* (subpath "{home}/work"))',
        f'(allow file-read* {READ} (subpath "{home}/work/.git"))',
        f'(deny file-write* (subpath "{home}/work/.git"))',
        f'(deny file-write-unlink (literal "{home}/work"))',
    ]


def test_rules_name_real_paths_and_files_that_are_yet_to_be_made(tmp_path):
    real = tmp_path.resolve() / "real"
    real.mkdir()
    (tmp_path / "link").symlink_to("real")
    profile = rules(write(tmp_path / "link/ref.lock"))
    assert f'(allow file-read* {READ} file-write* (subpath "{real}/ref.lock"))' in profile


def test_a_path_stays_text():
    assert rules(read('/a")(allow default)\\'))[-1] == (
        r'(deny file-write* (subpath "/a\")(allow default)\\"))'
    )


def test_it_connects_only_to_its_ports_and_sockets_and_has_only_its_own_terminal():
    profile = rules(ports=[8080], sockets=["/no/agent"], terminal="/dev/ttys007")
    assert profile[-3:] == [
        '(allow file-read* file-write* file-ioctl (literal "/dev/ttys007"))',
        '(allow network-outbound (remote ip "localhost:8080"))',
        '(allow network-outbound (remote unix-socket (literal "/no/agent")))',
    ]


def test_the_profile_is_balanced(tmp_path):
    text = "".join(rules(read("/usr"), temp=str(tmp_path), ports=[1]))
    assert text.count("(") == text.count(")")


def test_with_no_mounts_the_private_home_has_its_own_path_and_links_to_the_users(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(runner, "HAS_NAMESPACES", False)
    monkeypatch.setattr(runner, "_program", lambda: "sandbox-exec")
    shown, own = Path.home() / ".config/gh", tmp_path.resolve() / "own"
    shown.mkdir(parents=True)
    home = private_home.furnished(own, read(shown), [], is_new=False)
    profile = runner.command(Policy(grants=read(shown), cwd="/", home=home))[-1]
    assert private_home.variables(own, {"HOME": str(Path.home())})["HOME"] == str(own)
    assert (own / ".config/gh").readlink() == shown
    assert f'file-write* (subpath "{own}"))' in profile
