"""Put awkward inputs to every problem, and print the command of each that fails. The exit status is 1 if any does.

An input fails if a step fails our own check, on an internal error, and if NumPy disagrees with the answer.
"""

import argparse
import sys
from collections import Counter

from tests.sweep import GENERATORS, trial_of
from tests.sweep.trials import outcome_of


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.sweep", description=__doc__)
    parser.add_argument("problems", nargs="*", default=list(GENERATORS), help="default: all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100, help="inputs for each problem (default: 100)")
    parser.add_argument("--time-limit", type=float, default=30, help="seconds for each input (default: 30)")
    parser.add_argument("--refusals", action="store_true", help="also print what is refused or undecided")
    options = parser.parse_args()
    if unknown := set(options.problems) - set(GENERATORS):
        parser.error(f"no such problem: {min(unknown)}")
    counts = Counter()
    for number in range(options.count):
        for problem in options.problems:
            trial = trial_of(problem, options.seed, number, large=True)
            status, cause = outcome_of(problem, trial, options.time_limit)
            counts[status] += 1
            if status in ("failed", "slow") or options.refusals and status == "refused":
                print(f"{status}: {trial.command(problem)}\n    {cause}", flush=True)
    print(", ".join(f"{count} {status}" for status, count in sorted(counts.items())))
    return bool(counts["failed"])


sys.exit(main())
