"""`crewspec merge`: one report, and one verdict, from the folders of a run's shards."""

import argparse
import datetime
from pathlib import Path

import msgspec
from _pytest._io import TerminalWriter

from ..conversation.reporting import harmless
from ..masking import Secrets
from ..report import folder, junit, results, scoreboard
from ..report.results import NotResults, Results
from ..settings import BadSettings
from . import durations, fingerprints, joining
from .fitting import Checkout, Part, fit
from .options import DURATIONS_FILE

UNUSABLE_INPUT = 2
MERGING = "These shards are being merged, or the merge was ended before it had finished."


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="crewspec merge",
        description="Make one report of the shards that `crewspec run --shard` ran. Exits 0 only "
        "if each shard of one run is there once, ran to its end, and passed.",
        epilog="example: crewspec merge shards/*",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="a shard's reports, or above some")
    add("--report-dir", type=Path, default="reports", metavar="FOLDER", help="default: reports")
    add("--build-id", metavar="ID", help="that of the shards (default: this CI run's, if any)")
    add("--record-durations", action="store_true", help="save how long each test took, if all pass")
    add(
        "--durations-file",
        type=Path,
        default=DURATIONS_FILE,
        metavar="FILE",
        help="default: %(default)s",
    )
    return parser


def _folders_in(given: Path, place: Path) -> list[Path]:
    """CI unpacks each shard's artifact into a folder of its own, at times with `reports` in it."""
    if given.is_file():
        return [given.parent] if given.name == results.FILE_NAME else []
    files = [file for depth in range(3) for file in given.glob("*/" * depth + results.FILE_NAME)]
    return sorted(file.parent for file in files if not _is_earlier_merge(file.parent, place))


def _is_earlier_merge(found: Path, place: Path) -> bool:
    if found.resolve() != place.resolve():
        return False
    if results.load(found).shard:
        advice = "name another folder with --report-dir"
        raise folder.Unusable(f"{place} holds a shard, which the merge would replace; {advice}")
    return True


def _read(folders: list[Path]) -> tuple[list[Part], list[str]]:
    parts, problems = [], []
    for each in folders:
        try:
            run = results.load(each)
        except NotResults as error:
            problems.append(f"{error}.")
            continue
        if run.shard:
            parts.append(Part(each, run, run.shard))
        else:
            problems.append(f"{each} is not a shard: that run had no --shard.")
    return parts, problems


def _write(place: Path, parts: list[Part], problems: list[str], secrets: Secrets) -> Results:
    """Each shard has masked its own secrets. Those that are known here are masked as well."""
    cases, unreadable = joining.junit_of(parts)
    run = joining.results_of(parts, problems + unreadable)
    try:
        joining.copy_transcripts(parts, place, run.started, secrets)
    except (ValueError, RecursionError) as error:
        run.problems.append(f"A shard has a damaged transcript: {error}.")
    run = results.masked(run, secrets)
    began = datetime.datetime.fromtimestamp(run.started).astimezone()
    cases[0].attrib |= {"time": f"{run.seconds:.3f}", "timestamp": began.isoformat()}
    junit.write(place / folder.JUNIT, cases, list(map(harmless, run.problems)), secrets)
    folder.write(place, run, joining.documents_of(parts))
    return run


def _show(run: Results, parts: list[Part], out: TerminalWriter) -> None:
    for part in parts:
        took = f"{len(part.shard.tests):,} tests in {part.run.seconds:,.1f} s"
        out.line(harmless(f"shard {part.shard}: {took}, from {part.folder}"))
    scoreboard.write_for(run, out)
    failed = [test.name for part in parts for test in part.shard.tests if test.failed]
    for name in sorted(failed):
        out.line(harmless(f"FAILED {name}"), red=True)
    for problem in run.problems:
        out.line(harmless(problem), red=True)
    counts = results.tally(run.selected)
    counts.update(run.other_tests)
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    verdict = "incomplete" if run.problems else "failed" if run.failed else "passed"
    out.sep("=", f"{verdict}: {tally or 'no tests'}", red=run.failed, green=not run.failed)


def _checkout(parts: list[Part], record: Path) -> Checkout:
    names = {name for part in parts for name in part.shard.programs}
    programs = {name: digest for name in names if (digest := fingerprints.of_file(name))}
    return Checkout(*fingerprints.of_checkout(Path.cwd(), but_for=record), programs)


def _merge(args: argparse.Namespace) -> int:
    place, record = args.report_dir.expanduser(), args.durations_file.expanduser()
    found = [(given, _folders_in(given, place)) for given in args.folders]
    folder.prepare(place)
    secrets = Secrets()
    _write(place, [], [MERGING], secrets)  # so that an earlier verdict never stands for this
    secrets.note_settings([Path.cwd()])
    given_parts, problems = _read([each for _, folders in found for each in folders])
    problems += [f"{given} holds no shard's reports." for given, folders in found if not folders]
    build = fingerprints.build_id() if args.build_id is None else args.build_id
    parts, misfits = fit(given_parts, build, _checkout(given_parts, record))
    run = _write(place, parts, problems + misfits, secrets)
    for part in parts:
        plain = secrets.masked(msgspec.to_builtins(part.shard.tests))
        part.shard.tests = msgspec.convert(plain, list[results.ShardTest])
    out = TerminalWriter()
    _show(run, parts, out)
    out.line(f"report: {place / folder.PAGE}")
    if args.record_durations and run.failed:
        out.line("no durations are recorded, so that a shard that is run again is split as before")
    elif args.record_durations:
        count = durations.record(record, (test for part in parts for test in part.shard.tests))
        out.line(f"recorded {count:,} durations in {record}")
    return int(run.failed)


def main(argv: list[str]) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    try:
        with folder.no_collecting():
            return _merge(args)
    except (folder.Unusable, NotResults, BadSettings, durations.BadRecord, OSError) as error:
        parser.exit(UNUSABLE_INPUT, f"{parser.prog}: {error}\n")
