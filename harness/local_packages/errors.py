"""The one error of this command."""


class LocalPackagesError(Exception):
    """Its message is for the user: what is wrong, and what to do about it."""
