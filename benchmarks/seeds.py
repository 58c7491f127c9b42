"""Do other seeds give hidden problems that are as telling, and as hard? `make seeds` runs this.

For each seed it draws the hidden problems in a scratch course, audits them, and adds up the
reference's expansions. It exits 1 on a misgrade, or if the hidden totals spread too far.
"""

import argparse
import statistics
import sys

from autograder.assignment import Assignment, load_assignment, packaged_root
from autograder.errors import KitError
from autograder.golden import read_golden
from autograder.staff import audit
from autograder.staff.course import redrawn

MOST_SPREAD = 0.20


def expansions(assignment: Assignment, hidden: bool) -> int:
    return sum(
        case.expect.get("expanded", 0)
        for part in assignment.parts
        for cases in read_golden(assignment, part, hidden).values()
        for case in cases
    )


def report_spread(label: str, totals: list[int]) -> float:
    """Returns how far the furthest total lies from the mean, as a share of the mean."""
    mean = statistics.fmean(totals)
    spread = max(abs(total - mean) for total in totals) / mean if mean else 0.0
    print(f"{label}: mean {mean:,.0f}, {min(totals):,} to {max(totals):,}, within {spread:.1%}")
    return spread


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, metavar="N", help="how many (default: 20)")
    parser.add_argument("--parts", metavar="ID,...|all", help="audit and count these parts")
    parser.add_argument("--only", default="", metavar="TEXT", help="audit only these entries")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")

    hidden_totals, totals, misgrades = [], [], []
    verdicts: list[audit.Verdict] = []
    for number in range(1, options.seeds + 1):
        with redrawn(packaged_root(), f"benchmark {number}", options.parts) as draft:
            assignment = load_assignment(draft, options.parts)
            hidden_totals.append(expansions(assignment, hidden=True))
            totals.append(hidden_totals[-1] + expansions(assignment, hidden=False))
            verdicts = audit.audit(assignment, options.only)
        print(f"Seed {number}: {hidden_totals[-1]:,} hidden expansions; {audit.tally(verdicts)}")
        for misgrade in audit.misgrades(verdicts):
            misgrades.append(misgrade)
            print(f"  MISGRADE: {misgrade}")
        sys.stdout.flush()

    report_spread("Expansions on all problems", totals)
    spread = report_spread("On the hidden ones alone", hidden_totals)
    print(f"{len(misgrades)} misgrades over {options.seeds} seeds.")
    return 1 if misgrades or spread > MOST_SPREAD else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KitError as error:
        sys.exit(f"seeds: {error}")
