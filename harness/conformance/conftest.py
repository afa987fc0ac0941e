"""The steps of protocol.feature, named where both pytest and `crewspec lint` look."""

pytest_plugins = ["crewspec.steps._conformance"]
