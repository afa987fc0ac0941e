#!/usr/bin/env python3
"""A `gh` that only records its calls, in `gh-calls.jsonl` beside its own folder."""

import json
import os
import sys
import time


def main() -> None:
    call = {
        "args": sys.argv[1:],
        "timestamp": time.time(),
        # The scripted agent sets this for its own `gh` action alone, not for the crew it runs.
        "caller": os.environ.get("FAKE_GH_CALLER", "crew"),
    }
    above = os.path.dirname(os.path.dirname(os.path.abspath(sys.argv[0])))
    with open(os.path.join(above, "gh-calls.jsonl"), "ab", buffering=0) as journal:
        journal.write(json.dumps(call).encode() + b"\n")


if __name__ == "__main__":
    main()
