"""`--update`: writing what was seen in place of the expected texts that did not hold."""
