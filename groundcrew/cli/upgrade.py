"""`crew upgrade`"""

import argparse
import shlex
import subprocess
import sys

from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.text import printable
from groundcrew.setup import upgrade


def run(args: argparse.Namespace) -> int:
    plan = upgrade.plan()
    if plan.checkout:
        print(printable(f"{plan.checkout} is installed as it stands; pull there for newer code."))
    print(printable(f"{'Would run' if args.dry_run else 'Running'}: {shlex.join(plan.command)}"))
    sys.stdout.flush()
    if not args.dry_run and (status := subprocess.call(plan.command)):
        raise CrewError(f"the installer failed with status {status}; its own output says why.")
    return 0
