import os
import zipfile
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


SETTINGS = {
    ".cargo/config.toml": """
        [source.crates-io]
        replace-with = "office"
        [registries.office]
        index = "sparse+https://crates.test/index/"
        token = "secret"
        [http]
        proxy = "http://proxy.test"
    """,
    ".cargo/registry/index/crates.test-1/config.json": '{"dl": "https://files.crates.test/"}',
    ".m2/settings.xml": """<?xml version="1.0" encoding="UTF-8"?>
        <settings xmlns="http://schema.test/SETTINGS/1.0.0">
          <servers><server><password>secret</password></server></servers>
          <mirrors>
            <!-- <mirror><url>https://old.test/</url></mirror> -->
            <mirror><url>
              https://me:secret@maven.test</url></mirror>
            <mirror><url>http://blocked.test/</url><blocked>true</blocked></mirror>
          </mirrors>
          <profiles><profile><properties><passphrase>secret</passphrase></properties></profile>
          </profiles>
        </settings>""",
    ".gradle/init.d/own.gradle": "// maven https://old.test\nmaven { url 'https://gradle.test' }",
    ".yarnrc": 'registry "https://yarn.test"\n"//yarn.test/:_authToken" secret',
}


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_indexes_of_cargo_maven_gradle_and_yarn_count_but_not_their_logins(mark, ending):
    before = set(indexes.reported())
    for name, text in SETTINGS.items():
        (Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
        (Path.home() / name).write_text(mark + text, encoding="utf-8", newline=ending)
    named = {"crates.test", "files.crates.test", "maven.test", "gradle.test", "yarn.test"}
    assert set(indexes.reported()) - before == named
    copies = "".join(package_settings.copies("/home/me").values())
    assert "https://maven.test" in copies
    assert 'source."crates-io".replace-with = "office"' in copies
    assert "secret" not in copies


def test_the_default_of_maven_is_read_from_its_wrappers_installation():
    before = set(indexes.reported())
    (library := Path.home() / ".m2/wrapper/dists/maven-3/1234/lib").mkdir(parents=True)
    with zipfile.ZipFile(library / "maven-model-builder-3.jar", "w") as jar:
        pom = '<project at="https://schema.test/xsd/4.xsd"><url>https://central.test/maven2</url>'
        jar.writestr("org/apache/maven/model/pom-4.0.0.xml", pom)
    assert set(indexes.reported()) - before == {"central.test"}
