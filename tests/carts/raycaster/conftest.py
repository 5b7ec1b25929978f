from tests.chip import call  # noqa: F401
