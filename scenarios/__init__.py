"""The packaged feature files."""
