"""`crewspec`: runs Gherkin scenarios against any `crew`, and against conversational agents."""
