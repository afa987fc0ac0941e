"""What a run leaves in reports/: results.json, Cucumber JSON, JUnit XML and a page."""
