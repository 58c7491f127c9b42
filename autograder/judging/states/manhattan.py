"""manhattan, which the heuristics of the 8-puzzle and of the mazes share."""

from dataclasses import replace

from autograder.golden import Case, Expected
from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.states.moves import NO_RETURN
from autograder.judging.states.samples import NOT_CALLED, is_close
from autograder.judging.student import Student
from autograder.problems.distance_mistakes import NO_ABS, WRONG_DISTANCES
from autograder.sandbox.job import Fault, Job

ALWAYS_ZERO = Mistake("distance_is_zero", "it gives 0 for every two cells.")


class ExpectedDistances(Expected):
    """One distance for each pair of cells in the case."""

    distances: list[int]


def expect_manhattan(student: Student, case: Case) -> None:
    pairs, distances = case.problem["pairs"], ExpectedDistances.of(case).distances
    job = Job("autograder.probes.states:measure", ("state",), "manhattan", case.problem)
    yours = student.answer(job, list[float | str])
    if len(yours) != len(pairs):
        raise student.failure(job, Fault("malformed"))
    for (first, second), right, said in zip(pairs, distances, yours, strict=True):
        if said != right:
            call = f"manhattan({tuple(first)}, {tuple(second)})"
            reason = f"{call} gave {show_number(said)}, not {right}."
            student.show_lines_of(replace(job, arguments={"pairs": [[first, second]]}))
            raise Failure(reason, mistake=_likely_distance(pairs, yours))


def _likely_distance(pairs: list[list[list[int]]], yours: list[float | str]) -> Mistake | None:
    if len(set(yours)) == 1:
        constants = {"None": NO_RETURN, 0: ALWAYS_ZERO, "a value of type function": NOT_CALLED}
        return constants.get(yours[0])
    for mistake, distance in WRONG_DISTANCES:
        if all(is_close(said, distance(*pair)) for pair, said in zip(pairs, yours, strict=True)):
            return mistake
    # A missing abs may show on one branch only, so each answer may have signs of its own.
    gaps = [(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in pairs]
    signed = [(rows + cols, rows - cols, cols - rows, -rows - cols) for rows, cols in gaps]
    return NO_ABS if all(said in sums for said, sums in zip(yours, signed, strict=True)) else None
