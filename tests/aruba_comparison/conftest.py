# Its features are run by the tests here, and many of them are meant to fail.
collect_ignore = ["project"]
