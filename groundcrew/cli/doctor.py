"""`crew doctor`"""

import argparse

from groundcrew.cli import checklist
from groundcrew.setup import doctor


def run(args: argparse.Namespace) -> int:
    return checklist.report(doctor.examine(args.repo), as_json=args.json)
