import os
from pathlib import Path

import pytest

from groundcrew.sandbox.grants import package_settings
from groundcrew.sandbox.network import indexes


@pytest.fixture(autouse=True)
def no_managers_of_the_machine(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name != "HOME":
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(tmp_path))
    Path.home().mkdir()


def install(name, answer):
    Path(name).write_text(f"#!/bin/sh\necho '{answer}'\n")
    Path(name).chmod(0o755)


def test_pythons_own_pip_names_an_index_and_the_host_of_its_files():
    assert len(indexes.reported()) >= 2


def test_a_new_manager_or_a_new_setting_counts_at_once():
    before = set(indexes.reported())
    install("go", "https://modules.test,direct\nsums.test")
    Path("home/.npmrc").write_text("@acme:registry=https://me:secret@acme.test:8443/npm/\n")
    assert set(indexes.reported()) - before == {"modules.test", "sums.test", "acme.test:8443"}


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_copy_has_the_index_but_no_login_and_no_proxy(mark, ending):
    lines = [
        "registry=https://me:secret@index.test/",
        "//index.test/:_authToken=secret",
        "//index.test/:_password = secret",
        "key=secret",
        "https-proxy=http://office.test",
        "fund=false",
    ]
    Path("home/.npmrc").write_bytes((mark + ending.join(lines)).encode())
    copy = package_settings.copies("/home/me")[".npmrc"]
    assert copy.split() == ["registry=https://index.test/", "fund=false"]
