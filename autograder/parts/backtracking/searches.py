"""Judging a run of all_solutions: its solutions, and how many partial solutions it tried."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake, show_list
from autograder.judging.student import Student, events_of
from autograder.parts.backtracking import mistakes
from autograder.parts.backtracking.diagnosis import Call, Partial, explain_calls, explain_solutions
from autograder.parts.backtracking.problems import MODULE, Puzzle, Sudoku, Words, puzzle_from_json
from autograder.sandbox.job import Job

_MARGIN = 200  # So that a search on a tiny problem shows its pattern before it is stopped.
_UNLUCKY = 20  # Times the reference's count, for poor tie-breaks on a Sudoku that has no limit.


class Answer(msgspec.Struct):
    solutions: list[Partial] = []  # Each as it was when it came out.
    afterwards: list[Partial] = []  # The same lists, once the search was over.
    instead: str = ""  # What was returned, if it was no series of anything.
    stranger: str = ""  # What came out where a solution belongs.


@dataclass(frozen=True)
class Run:
    student: Student
    case: Case
    after: Case | None = None  # The same process first takes one solution of this case.

    @cached_property
    def puzzle(self) -> Puzzle:
        return puzzle_from_json(self.case.problem)

    @property
    def limit(self) -> int | None:
        """Even an exact course gets a ceiling: ties and stronger pruning change the count."""
        grading, may = self.student.assignment.settings.grading, self.case.expect["may"]
        if may is None:  # No limit is known that would be fair to every tie-break.
            return None
        if grading.effort_factor == "exact":
            return int(may)
        return grading.ceiling(may)

    @cached_property
    def job(self) -> Job:
        arguments = {
            "problem": self.case.problem,
            "most": len(self.case.expect["solutions"]) + _MARGIN,
            "after": self.after.problem if self.after else None,
        }
        usual = _UNLUCKY * self.case.expect["tried"] if self.limit is None else self.limit
        stop_after = int(self.student.assignment.settings.limits.stop_factor * usual) + _MARGIN
        # A stall shortens the time limit for its subject, so each class is a subject of its own.
        on = "" if isinstance(self.puzzle, Words) else f" on {self.case.problem['kind']}"
        probe = "autograder.parts.backtracking.probes:run_search"
        return Job(probe, (MODULE,), f"all_solutions{on}", arguments, stop_after)

    @property
    def tried(self) -> int:
        return self.student.ask(self.job).steps

    @property
    def calls(self) -> list[Call]:
        return events_of(self.student.ask(self.job), tuple[str, Partial])

    @property
    def drawn(self) -> str:
        return f"Case: {self.case.name}\n{self.puzzle.draw()}"

    @cached_property
    def answer(self) -> Answer:
        try:
            return self.student.answer(self.job, Answer, self.drawn)
        except Failure as failure:
            if not failure.stands_alone and (finding := self.first_wrong_call()):
                failure.details.append(finding[0])
                failure.mistake, failure.signature = finding[1] or failure.mistake, None
            raise

    def first_wrong_call(self) -> tuple[str, Mistake | None] | None:
        return explain_calls(self.puzzle, self.calls) if isinstance(self.puzzle, Words) else None

    def failure(self, did: str, *details: str, mistake: Mistake | None = None) -> Failure:
        # On the student's own classes, the same answer could come of a fault in those.
        mistake = mistake if isinstance(self.puzzle, Words) else None
        return Failure(f"{self.job.subject} {did}", self.drawn, *details, mistake=mistake)


def expect_solutions(run: Run) -> None:
    _expect_a_series_of_lists(run)
    puzzle, yours, right = run.puzzle, run.answer.solutions, run.case.expect["solutions"]
    shown = [puzzle.show(solution) for solution in yours]
    illegal = next((solution for solution in yours if puzzle.fault(solution)), None)
    if illegal is None and sorted(shown) == right:
        return
    if illegal is not None:
        did = f"gave something that is no solution: {puzzle.fault(illegal)}."
        example = f"No solution: {_example(puzzle, illegal)}"
    elif repeated := [text for text, times in Counter(shown).items() if times > 1]:
        did = "gave a solution more than once."
        example = f"Repeated: {_example(puzzle, yours[shown.index(repeated[0])])}"
    else:
        did = f"gave {len(yours)} of the {len(right)} solutions."
        missing = next((text for text in right if text not in shown), "")
        example = "Missing:" + (
            f"\n{Sudoku(missing).draw()}" if isinstance(puzzle, Sudoku) else f" {missing}"
        )
    if not isinstance(puzzle, Words):
        raise run.failure(did, example)
    step, mistake = explain_solutions(puzzle, run.calls, yours, len(right))
    lists = f"Yours: {show_list(shown)}\nRight: {show_list(right)}"
    raise run.failure(did, lists, example, step, mistake=mistake)


def expect_solutions_and_pruning(run: Run) -> None:
    expect_solutions(run)
    limit = "no limit" if run.limit is None else f"limit {run.limit:,}"
    counts = f"tried {run.tried:,} (reference {run.case.expect['tried']:,}, {limit})"
    if run.limit is not None and run.tried > run.limit:
        step, mistake = run.first_wrong_call() or ("", None)
        raise run.failure(f"tried too many partial solutions: it {counts}.", step, mistake=mistake)
    run.student.remarks.append(f"{run.case.name}: {counts}")


def expect_lists_of_their_own(run: Run) -> None:
    expect_solutions(run)
    if run.answer.afterwards != run.answer.solutions:
        then, now = (
            show_list([run.puzzle.show(solution) for solution in solutions])
            for solutions in (run.answer.solutions, run.answer.afterwards)
        )
        lists = f"As they came out:     {then}\nThe same lists later: {now}"
        raise run.failure("changed a solution after giving it.", lists, mistake=mistakes.NOT_COPIED)


def expect_fresh_start(run: Run) -> None:
    expect_solutions(replace(run, after=None))
    try:
        expect_solutions(run)
    except Failure as failure:
        raise run.failure(
            "solves this case alone, but not after one solution was taken from another.",
            f"The second call: {failure.reason}",
            mistake=mistakes.LEFTOVERS,
        ) from failure


def _expect_a_series_of_lists(run: Run) -> None:
    answer, has_none = run.answer, not run.case.expect["solutions"]
    if answer.instead:
        mistake = mistakes.PLACEHOLDER if has_none and answer.instead == "None" else None
        did = f"returned {answer.instead}; it should yield the solutions."
        raise run.failure(did, mistake=mistake)
    if answer.stranger:
        mistake = {
            "generator": mistakes.DROPPED,
            "str": mistakes.BARE_CHOICES,
            "None": mistakes.PLACEHOLDER,
        }.get(answer.stranger.rpartition(" ")[2])
        if mistake is mistakes.BARE_CHOICES and run.calls and not _is_solution(run, run.calls[-1]):
            mistake = None
        did = f"gave {answer.stranger} where a solution, a list of choices, belongs."
        raise run.failure(did, mistake=mistake)


def _is_solution(run: Run, call: Call) -> bool:
    return run.puzzle.fault(call[1]) is None


def _example(puzzle: Puzzle, solution: Partial) -> str:
    if isinstance(puzzle, Words):
        return puzzle.show(solution)
    return ("" if isinstance(puzzle, Sudoku) else puzzle.show(solution)) + (
        f"\n{puzzle.draw(solution)}"
    )
