"""The crewspec plugin is loaded by pytest.ini, so that its options are known from the start."""

pytest_plugins = ["pytester"]
