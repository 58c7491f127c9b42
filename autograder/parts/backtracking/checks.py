"""Judging all_solutions by its solutions and its work, and the problems' functions on samples."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from autograder.golden import Case, Expected
from autograder.judging.failure import Failure, Mistake, show_list
from autograder.judging.runs import Effort, Finding, GradedRun
from autograder.judging.student import Student, events_of
from autograder.parts.backtracking import mistakes, problems
from autograder.parts.backtracking.probes import as_texts
from autograder.parts.backtracking.problems import MODULE, Puzzle, Sudoku, Words, puzzle_from_json
from autograder.sandbox.job import Fault, Job

_SPARE_SOLUTIONS = 200  # How many more are read than there should be.
_UNLUCKY = 20  # Times the reference's count, for poor tie-breaks on a Sudoku that has no limit.
Partial = tuple[str, ...]
Call = tuple[str, Partial]  # A method of the problem, and what it was shown.


class ExpectedSolutions(Expected):
    solutions: list[str]
    tried: int  # By the reference.
    may: int | None  # None where no limit is known that would be fair to every tie-break.


class Yielded(msgspec.Struct):
    solutions: list[Partial] = []  # Each as it was when it came out.
    afterwards: list[Partial] = []  # The same lists, once the search was over.
    instead: str = ""  # What was returned, if it was no series of anything.
    stranger: str = ""  # What came out where a solution belongs.


class BacktrackingRun(GradedRun[ExpectedSolutions, Yielded]):
    """A run of all_solutions. Its work is the partial solutions that it tried."""

    expects = ExpectedSolutions
    returns = Yielded
    work_done = "tried"
    too_much_work = "tried too many partial solutions"
    second_call = "after one solution was taken from another"

    def call(self) -> Job:
        arguments = {
            "problem": self.case.problem,
            "most": len(self.expect.solutions) + _SPARE_SOLUTIONS,
            "after": self.after.problem if self.after else None,
        }
        # A stall shortens the time limit for its subject, so each class is a subject of its own.
        on = "" if isinstance(self.puzzle, Words) else f" on {self.case.problem['kind']}"
        probe = "autograder.parts.backtracking.probes:run_search"
        return Job(probe, (MODULE,), f"all_solutions{on}", arguments)

    @property
    def effort(self) -> Effort:
        return Effort(self.expect.tried, self.expect.may)

    def draw(self) -> str:
        return self.puzzle.draw()

    @property
    def usual_steps(self) -> int:
        return _UNLUCKY * self.expect.tried if self.limit is None else self.limit

    @cached_property
    def puzzle(self) -> Puzzle:
        return puzzle_from_json(self.case.problem)

    @property
    def calls(self) -> list[Call]:
        return events_of(self.reply, tuple[str, Partial])

    def explain_effort(self) -> Finding:
        on_words = isinstance(self.puzzle, Words) and _explain_calls(self.puzzle, self.calls)
        return on_words or Finding()

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        if (finding := self.explain_effort()).step:
            finding.add_to(failure)
            failure.signature = None

    def failure(self, did: str, *evidence: str, mistake: Mistake | None = None) -> Failure:
        # On the student's own classes, the same answer could come of a fault in those.
        mistake = mistake if isinstance(self.puzzle, Words) else None
        return super().failure(did, *evidence, mistake=mistake)


def expect_solutions(run: BacktrackingRun) -> None:
    _expect_a_series_of_lists(run)
    puzzle, yours, right = run.puzzle, run.answer.solutions, run.expect.solutions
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
    step, mistake = _explain_solutions(puzzle, run.calls, yours, len(right))
    lists = f"Yours: {show_list(shown)}\nRight: {show_list(right)}"
    raise run.failure(did, lists, example, step, mistake=mistake)


def expect_each(student: Student, cases: Sequence[Case], *, pruned: bool = False) -> None:
    for case in cases:
        expect_solutions(run := BacktrackingRun(student, case))
        if pruned:
            run.expect_fair_effort()


def expect_lists_of_their_own(run: BacktrackingRun) -> None:
    expect_solutions(run)
    if run.answer.afterwards != run.answer.solutions:
        then, now = (
            show_list([run.puzzle.show(solution) for solution in solutions])
            for solutions in (run.answer.solutions, run.answer.afterwards)
        )
        lists = f"As they came out:     {then}\nThe same lists later: {now}"
        raise run.failure("changed a solution after giving it.", lists, mistake=mistakes.NOT_COPIED)


def _expect_a_series_of_lists(run: BacktrackingRun) -> None:
    answer, has_none = run.answer, not run.expect.solutions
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
        if mistake is mistakes.BARE_CHOICES and run.calls and run.puzzle.fault(run.calls[-1][1]):
            mistake = None
        did = f"gave {answer.stranger} where a solution, a list of choices, belongs."
        raise run.failure(did, mistake=mistake)


def _example(puzzle: Puzzle, solution: Partial) -> str:
    line = "" if isinstance(puzzle, Sudoku) else puzzle.show(solution)
    return line if isinstance(puzzle, Words) else f"{line}\n{puzzle.draw(solution)}"


def _explain_calls(words: Words, calls: Sequence[Call]) -> Finding | None:
    """What the calls show by themselves, so even when the search did not finish."""
    extended: set[Partial] = set()
    seen: set[Partial] = set()
    for method, partial in calls:
        before = partial[:-1]
        if partial and before in seen and before not in extended and extended:
            step = f"After {words.show(before)} it tried {words.show(partial)}, "
            return Finding(f"{step}though it had not asked for choices there.", mistakes.NOT_UNDONE)
        seen.add(partial)
        if method == "choices":
            extended.add(partial)

    for _, partial in calls:
        if words.offers_more and len(partial) > words.length and partial[:-1] in extended:
            step = f"It went on from {words.show(partial[:-1])}, which is complete."
            return Finding(step, mistakes.PAST_COMPLETE)

    tested = {partial for method, partial in calls if method == "is_viable"}
    parents = {partial[:-1] for partial in seen}
    for index, (method, partial) in enumerate(calls):
        if method == "choices" and partial in parents and not words.is_viable(partial):
            step = f"It went on from {words.show(partial)}, which is not viable."
            if ("is_viable", partial) in calls[index:]:
                return Finding(step, mistakes.LAST_UNTESTED)
            if partial in tested or not tested:
                return Finding(step, mistakes.NEVER_TESTED)
            return Finding(
                step, mistakes.LEAVES_ONLY if all(map(words.is_complete, tested)) else None
            )
    return None


def _explain_solutions(
    words: Words, calls: Sequence[Call], yours: Sequence[Partial], right_count: int
) -> Finding:
    if finding := _explain_calls(words, calls):
        return finding
    illegal = [solution for solution in yours if words.fault(solution)]
    if list(yours) == [()] and not right_count:
        return Finding(mistake=mistakes.PLACEHOLDER)
    if len(yours) == right_count and set(yours) == {()}:
        return Finding(mistake=mistakes.NOT_COPIED)
    if illegal:
        if all(map(words.is_viable, illegal)) and not any(map(words.is_complete, illegal)):
            return Finding(mistake=mistakes.INCOMPLETE)
        if not any(("is_viable", solution) in calls for solution in illegal):
            return Finding(
                f"It never asked is_viable of {words.show(illegal[0])}.", mistakes.LAST_UNTESTED
            )
        return Finding()
    if len(set(yours)) < len(yours):
        return Finding(mistake=mistakes.REPEATED)
    if len(yours) == 1 and calls and calls[-1][1] == yours[0]:
        return Finding(f"It tried nothing after {words.show(yours[0])}.", mistakes.FIRST_ONLY)
    return Finding() if yours else _explain_nothing_found(words, calls)


def _explain_nothing_found(words: Words, calls: Sequence[Call]) -> Finding:
    if words.length == 0:
        return Finding(mistake=None if ("is_complete", ()) in calls else mistakes.EMPTY_MISSED)
    for method, partial in calls:
        if method == "is_complete" and not words.fault(partial):
            return Finding(
                f"It reached {words.show(partial)}, which never came out.", mistakes.DROPPED
            )
    if {len(partial) for _, partial in calls} == {0, 1} and len(calls) > len(words.letters):
        return Finding("It never went beyond the first choice.", mistakes.DROPPED)
    return Finding()


class ExpectedOnSample(Expected):
    value: bool | list[str] | None = None
    mistaken: dict[str, bool | list[str]] | None = None  # What each known mistake gives, if wrong.
    why: str = ""
    # For Sudoku.choices alone: the candidates of each empty square.
    digits: dict[str, str] = msgspec.field(default_factory=dict)


class SampleAnswer(msgspec.Struct):
    value: bool | list[str] | str  # Words for what it is, if it is of the wrong type.
    changed: bool
    is_none: bool = False


@dataclass(frozen=True)
class Sample:
    subject: str
    case: Case

    @cached_property
    def expect(self) -> ExpectedOnSample:
        return ExpectedOnSample.of(self.case)

    @property
    def argument(self) -> list[Any]:
        return list(self.case.problem["argument"])

    @property
    def drawn(self) -> str:
        puzzle = puzzle_from_json(self.case.problem["puzzle"])
        if self.subject == "candidates":
            row, col = self.argument
            return f"Case: candidates(board, {row}, {col})\n{puzzle.draw()}"
        partial = [tuple(item) if isinstance(item, list) else item for item in self.argument]
        return f"Case: partial = {partial}\n{puzzle.draw(as_texts(partial))}"

    def failure(self, did: str, *details: str, mistake: Mistake | None = None) -> Failure:
        return Failure(f"{self.subject} {did}", self.drawn, *details, mistake=mistake)


def expect_answers(student: Student, subject: str, cases: Sequence[Case]) -> None:
    """No sample is one that the stated rule lets through but a stronger test could rule out."""
    answers = list(_ask(student, subject, cases))
    for sample, answer in answers:
        if answer.value == (right := sample.expect.value):
            continue
        mistake = mistakes.NO_RETURN if answer.is_none else _same_answers(answers)
        if isinstance(right, list):
            lists = f"Yours: {show_list(_collection(sample, answer))}\nRight: {show_list(right)}"
            raise sample.failure("gave the wrong digits.", lists, mistake=mistake)
        did = f"returned {None if answer.is_none else answer.value}, but should return {right}."
        raise sample.failure(did, sample.expect.why, mistake=mistake)


def expect_most_constrained(student: Student, cases: Sequence[Case]) -> None:
    for sample, answer in _ask(student, "Sudoku.choices", cases):
        _expect_tightest_cell(sample, _collection(sample, answer))


def _expect_tightest_cell(sample: Sample, choices: list[str]) -> None:
    digits = {int(square): text for square, text in sample.expect.digits.items()}
    best = min(digits, key=lambda square: len(digits[square]))

    def failure(did: str, mistake: Mistake | None = None) -> Failure:
        yours = f"Yours: {show_list([f'({choice})' for choice in choices])}"
        fewest = f"Fewest candidates: cell {divmod(best, 9)}, with {show_list(digits[best])}"
        return sample.failure(did, f"{yours}\n{fewest}", mistake=mistake)

    placements = list(filter(None, map(problems.read_placement, choices)))
    if len(placements) < len(choices):
        raise failure("gave a choice that is not (row, col, digit).")
    if not choices and digits[best]:
        raise failure("gave no choices, but every empty cell has a candidate.")
    cell = divmod(square := placements[0][0] if choices else best, 9)
    if any(other != square for other, _ in placements):
        raise failure("gave choices for more than one cell.", mistakes.MANY_CELLS)
    if square not in digits:
        filled = {(row, col): mistakes.PARTIAL_IGNORED for row, col, _ in sample.argument}
        raise failure(f"chose {cell}, which is not empty.", filled.get(cell))
    if "".join(digit for _, digit in placements) != digits[square]:
        raise failure(
            f"gave the wrong digits for {cell}, which allows {show_list(digits[square])}."
        )
    count, counts = len(digits[square]), sorted(map(len, digits.values()))
    if count > max(counts[0], 1):  # A forced cell costs no branching, even beside a dead one.
        likely = {
            min(filter(None, counts)): mistakes.SKIPS_DEAD_CELL,
            counts[-1]: mistakes.MOST_CANDIDATES,
        }.get(count, mistakes.IN_ORDER if square == min(digits) else None)
        raise failure(
            f"chose {cell}, which has {count} candidates; another cell has fewer.", likely
        )


def _ask(
    student: Student, subject: str, cases: Sequence[Case]
) -> Iterator[tuple[Sample, SampleAnswer]]:
    samples = [Sample(subject, case) for case in cases]
    questions = [[case.problem["puzzle"], case.problem["argument"]] for case in cases]
    arguments = {"subject": subject, "questions": questions}
    job = Job("autograder.parts.backtracking.probes:ask_each", (MODULE,), subject, arguments)
    reply = student.ask(job)
    last_asked = samples[min(max(reply.steps, 1), len(samples)) - 1]
    answers = student.read(job, reply, list[SampleAnswer], last_asked.drawn)
    if len(answers) != len(samples):
        raise last_asked.failure("did not answer every question.")
    for sample, answer in zip(samples, answers, strict=True):
        if answer.changed:
            raise sample.failure("changed its argument.", mistake=mistakes.CHANGES_ARGUMENT)
        yield sample, answer


def _collection(sample: Sample, answer: SampleAnswer) -> list[str]:
    if not isinstance(answer.value, list):
        raise sample.failure(f"returned {answer.value}; it should return a list or a set.")
    return answer.value


def _same_answers(answers: Sequence[tuple[Sample, SampleAnswer]]) -> Mistake | None:
    """The known mistake, if any, that gives the student's answer to every sample."""
    known = [(sample.expect.mistaken or {}, sample.expect.value) for sample, _ in answers]
    yours = [answer.value for _, answer in answers]
    for label in dict.fromkeys(label for wrong, _ in known for label in wrong):
        if yours == [wrong.get(label, right) for wrong, right in known]:
            return mistakes.BY_ID[label.partition(" ")[0]]
    return None
