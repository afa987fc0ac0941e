import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundcrew.sandbox.network import hosts


@pytest.mark.parametrize(
    ("entry", "wanted", "allowed"),
    [
        ("example.com", "example.com:443", True),
        (" Example.COM. ", "EXAMPLE.com.:8080", True),
        ("example.com", "www.example.com:443", False),
        ("example.com", "example.com.evil.test:443", False),
        ("*.example.com", "a.b.example.com:443", True),
        ("*.example.com", "example.com:443", False),
        ("*.example.com", "notexample.com:443", False),
        ("example.com:443", "example.com:22", False),
        ("*.example.com:443", "a.example.com:443", True),
        ("bücher.example", "xn--bcher-kva.example:443", True),
        ("localhost:5432", "127.0.0.1:5432", True),
        ("127.0.0.1:5432", "[::1]:5432", True),
        ("localhost:5432", "localhost:5433", False),
        ("*", "example.com:443", True),
        ("*", "localhost:80", False),
        ("[2001:db8::1]", "[2001:db8::1]:443", True),
    ],
)
def test_what_an_entry_allows(entry, wanted, allowed):
    assert hosts.parse(entry).covers(hosts.parse(wanted)) is allowed


@pytest.mark.parametrize(
    "host",
    [
        *(
            "0.0.0.0",
            "0",
            "0.1.2.3",
            "127.0.0.2",
            "127.2",
            "0x7f000002",
            "2130706434",
            "0177.0.0.2",
        ),
        *("127.0.0.2.", "169.254.0.2", "app.localhost"),
        *("[::]", "[0:0:0:0:0:0:0:1]", "[::ffff:127.0.0.2]", "[::ffff:0:0]", "[fe80::2]"),
    ],
)
def test_this_machine_and_its_link_are_allowed_only_by_name(host):
    wanted = hosts.parse(f"{host}:80")
    assert not hosts.allows(hosts.parse_all(["*", "*:80", "*.2", "*.localhost"]), wanted)
    assert hosts.parse(host).covers(wanted)


@pytest.mark.parametrize(
    "host", ["192.0.2.7", "[2001:db8::1]", "[64:ff9b::c000:207]", "127.a.test"]
)
def test_any_other_number_is_a_host_like_the_rest(host):
    assert hosts.parse("*").covers(hosts.parse(f"{host}:80"))


@pytest.mark.parametrize(
    "text",
    ["", "https://a.test", "a.test/path", "a.*.test", "me@a.test", "a:0", "a:65536", "a\0.test"],
)
def test_what_is_no_entry(text):
    assert hosts.parse(text) is None


@settings(derandomize=True, database=None)
@given(st.text("aZ0.:*[]-é\n", max_size=12))
def test_an_entry_reads_back_as_it_is_written(text):
    address = hosts.parse(text)
    assert address is None or hosts.parse(str(address)) == address


@pytest.mark.parametrize(
    ("denied", "entry"),
    [("a.test:443", "a.test"), ("a.test:8443", "a.test:8443"), ("localhost:80", "localhost:80")],
)
def test_the_entry_that_is_suggested(denied, entry):
    assert hosts.parse(denied).as_entry == entry


def test_a_url_gives_its_host_without_its_login():
    assert str(hosts.of_url("https://me:p@ss@Index.test:8443/simple?a=@b")) == "index.test:8443"
