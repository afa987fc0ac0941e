"""`make test-pulls` runs this folder."""

import os

collect_ignore_glob = [] if os.environ.get("ALL_PULLS") else ["*"]
