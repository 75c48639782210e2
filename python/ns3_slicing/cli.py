# SPDX-License-Identifier: GPL-2.0-only
"""The command line. Each command imports what it needs, so that --help is quick."""

import argparse
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import SlicingError


def _report(args: argparse.Namespace) -> int:
    from .report import write_report
    from .results import find_runs, load_run

    runs = [load_run(folder) for folder in find_runs(args.folders)]
    page = write_report(
        runs, args.out, title=args.title, baselines=args.baseline, details=args.details
    )
    print(page)
    return 0


def _campaign(args: argparse.Namespace) -> int:
    from .campaign.runner import run_campaign

    outcome = run_campaign(
        args.file,
        args.out,
        data=args.data,
        workers=args.workers,
        scheduler=args.scheduler,
        simulator=args.simulator,
    )
    print(f"{outcome.ran} run, {outcome.skipped} already finished, {len(outcome.failed)} failed")
    if outcome.page:
        print(outcome.page)
    return 1 if outcome.failed else 0


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ns3-slicing", description="Campaigns and reports for the ns-3 slicing module."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    report = commands.add_parser("report", help="turn result folders into a page and figures")
    report.set_defaults(command=_report)
    add = report.add_argument
    add("folders", nargs="+", type=Path, metavar="DIR", help="a run, or a folder with runs below")
    add("--out", type=Path, required=True, help="a folder, or the name of an .html file")
    add("--title", default="Slicing report", help="the page's heading")
    add("--baseline", action="append", default=[], metavar="AGENT", help="compare with this agent")
    add("--details", type=_count, metavar="N", help="draw at most N single runs")

    campaign = commands.add_parser("campaign", help="run a campaign file and report on it")
    campaign.set_defaults(command=_campaign)
    add = campaign.add_argument
    add("file", type=Path, metavar="FILE", help="the campaign, in TOML")
    add("--out", type=Path, required=True, metavar="DIR", help="where runs and the report go")
    add("--data", type=Path, metavar="DIR", help="where the scenarios' data files are")
    add("--simulator", metavar="PROGRAM", help="the slicing-sim to run")
    add = campaign.add_mutually_exclusive_group().add_argument
    add("--workers", type=_count, metavar="N", help="local workers (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="use this Dask scheduler's workers")
    return parser


def _interrupt(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


@contextmanager
def _tidy_endings() -> Iterator[None]:
    """End on SIGTERM and SIGHUP as on Ctrl-C, unless they are ignored, as under nohup."""
    endings = [s for s in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(s) == signal.SIG_DFL]
    for ending in endings:
        signal.signal(ending, _interrupt)
    try:
        yield
    finally:
        for ending in endings:
            signal.signal(ending, signal.SIG_DFL)


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 on success, 1 if a campaign has failed runs, and 2 on bad input."""
    args = _parser().parse_args(argv)
    try:
        with _tidy_endings():
            return int(args.command(args))
    except (SlicingError, OSError) as error:
        print(f"ns3-slicing: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(
            f"ns3-slicing: {sys.executable} lacks the package {error.name}. Install it, or use "
            "the Python that has it: utils/demo.sh installs for /usr/bin/python3",
            file=sys.stderr,
        )
        return 2
    except KeyboardInterrupt as interrupt:
        with suppress(OSError):  # the terminal may be gone
            print("ns3-slicing: interrupted", file=sys.stderr)
        return 128 + int(interrupt.args[0] if interrupt.args else signal.SIGINT)
