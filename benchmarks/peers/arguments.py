"""The command line that the comparisons share."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Arguments:
    results: Path
    models: Sequence[str]
    seconds: float


def parse_arguments(description: str, *, models: Sequence[str], seconds: float) -> Arguments:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("results", type=Path, help="the folder in which peers' runs are kept and reused")
    parser.add_argument("--model", action="append", choices=models, help="repeat for several (default: all)")
    parser.add_argument("--seconds", type=float, default=float(seconds), help="each run's budget of CPU time")
    given = parser.parse_args()
    given.results.mkdir(parents=True, exist_ok=True)
    return Arguments(given.results.resolve(), given.model or models, given.seconds)
