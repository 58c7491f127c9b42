"""`make mutation`: grade every mutant that cosmic-ray makes of the code that students write.

A mutant is graded on its own part alone. One that keeps full marks is a gap in the tests, unless
equivalent_mutants.json says why it is still a right solution.
"""

import ast
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from autograder.assignment import Assignment, load_assignment
from autograder.grading import find_upload
from autograder.staff.pool import grade_many

ROOT = Path(__file__).resolve().parent.parent
EQUIVALENT = Path(__file__).with_name("equivalent_mutants.json")
_REGION = re.compile(r"# BEGIN SOLUTION\((\w+).*?# END SOLUTION", re.DOTALL)


class MutatedFile(NamedTuple):
    numeral: str
    file: str
    source: str
    line: str  # The line that changed, as it now reads.


def mutants(file: str, source: str) -> Iterator[MutatedFile]:
    numeral_of_line = {
        number: region[1]
        for region in _REGION.finditer(source)
        for number in range(
            source.count("\n", 0, region.start()), source.count("\n", 0, region.end())
        )
    }
    nodes = list(ast_nodes(get_ast(source)))
    for operator_class in map(get_operator, operator_names()):
        if operator_class.arguments():
            continue
        operator = operator_class()
        places = [start for node in nodes for start, _ in operator.mutation_positions(node)]
        for occurrence, (line, _) in enumerate(places):
            if line - 1 in numeral_of_line and _compiles(
                mutated := mutate_code(source, operator, occurrence)
            ):
                yield MutatedFile(
                    numeral_of_line[line - 1], file, mutated, mutated.splitlines()[line - 1].strip()
                )


def survivors(assignment: Assignment, candidates: list[MutatedFile]) -> Iterator[MutatedFile]:
    # Tight limits only save time: they cannot fail a mutant that the usual ones would pass.
    limits = msgspec.structs.replace(assignment.settings.limits, stall_seconds=1, stop_factor=1)
    assignment = replace(
        assignment, settings=msgspec.structs.replace(assignment.settings, limits=limits)
    )
    reference = find_upload(assignment, ROOT / "solution")
    uploads = (
        (
            mutant,
            replace(reference, sources={**reference.sources, mutant.file: mutant.source.encode()}),
        )
        for mutant in candidates
    )
    for mutant, report in grade_many(assignment, uploads, by_students=False):
        if isinstance(report, Exception) or any(r.status == "grader_error" for r in report.results):
            raise RuntimeError(f"The grader failed on: {mutant.line}")
        if report.score == report.points:
            yield mutant


def main() -> int:
    standard = load_assignment(ROOT)
    everything = [
        mutant
        for file in standard.student_files
        for mutant in mutants(file, (ROOT / "solution" / file).read_text(encoding="utf-8"))
    ]
    reasons = {
        line: reason
        for reason, lines in json.loads(EQUIVALENT.read_text()).items()
        for line in lines
    }
    equivalent = gaps = 0
    for part in standard.parts:
        own = [mutant for mutant in everything if mutant.numeral == part.numeral]
        for mutant in survivors(load_assignment(ROOT, part.id), own):
            reason = reasons.get(mutant.line)
            equivalent, gaps = equivalent + bool(reason), gaps + (not reason)
            print(
                f"{'equivalent' if reason else 'GAP':10} {part.numeral:3} {mutant.line}", flush=True
            )
    caught = len(everything) - equivalent - gaps
    print(f"{len(everything)} mutants: {caught} caught, {equivalent} equivalent, {gaps} gaps.")
    return 1 if gaps else 0


def _compiles(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(main())
