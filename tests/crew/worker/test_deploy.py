"""What can be said of deploy/ without Kubernetes. `make test-fleet` does the rest."""

import re
import tomllib
from pathlib import Path

from groundcrew.config import load

TOP = Path(__file__).parents[3]


def test_its_config_loads():
    config = load.load(TOP / "deploy/crew.config.jsonc")
    assert all(repo.url for repo in config.settings.workspace.repositories.values())


def test_the_image_is_given_every_folder_that_the_wheel_is_made_of():
    copied = re.findall(r"^COPY (\w+) ", (TOP / "deploy/Containerfile").read_text(), re.MULTILINE)
    project = tomllib.loads((TOP / "pyproject.toml").read_text())
    assert set(copied) == set(project["tool"]["setuptools"]["package-dir"].values())
