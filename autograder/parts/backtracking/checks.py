"""Judging all_solutions by its solutions and its work.

The hand-made problems come first, and then the battery of tiny word problems. A cause is named only
if the search behaves on the battery as a known mistake does.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from autograder.api import (
    Battery,
    Case,
    Effort,
    Expected,
    Failure,
    Fault,
    Finding,
    Focus,
    Golden,
    GradedRun,
    Job,
    Mistake,
    Piece,
    Run,
    Subject,
    digest,
    events_of,
    show_list,
)
from autograder.parts.backtracking import samples
from autograder.parts.backtracking.lines import chooser_for
from autograder.parts.backtracking.problems import (
    MODULE,
    ChoicePuzzle,
    Sudoku,
    Words,
    puzzle_from_json,
)

SPARE_SOLUTIONS = 200  # How many more are read than there should be.
_UNLUCKY = 20  # Times the reference's count, for poor tie-breaks on a Sudoku that has no limit.
_PROBES = "autograder.parts.backtracking.probes"
_RANDOM = "a small random problem"
SEARCH = "all_solutions"
# For each kind of problem: what the student writes of it, and the functions that make that up.
_PIECES = {
    "Queens": ("Queens.is_viable", ["Queens.is_viable"]),
    "SubsetSum": ("SubsetSum.is_viable", ["SubsetSum.is_viable"]),
    "Sudoku": ("Sudoku class", ["candidates", "Sudoku.choices"]),
}
Partial = tuple[str, ...]

NOT_COPIED = Mistake(
    "solution_not_copied",
    "the search yields the list that it is still working on, and then changes it.",
)


class ExpectedSolutions(Expected):
    solutions: list[str]
    tried: int  # By the reference.
    may: int | None  # None where no limit is known that would be fair to every tie-break.


class Yielded(msgspec.Struct):
    solutions: list[Partial] = []  # Each as it was when it came out.
    afterwards: list[Partial] = []  # The same lists, once the search was over.
    instead: str = ""  # What was returned, if it was no series of anything.
    stranger: str = ""  # What came out where a solution belongs.


class ExpectedWords(Expected):
    """Its problem has, for each word problem, the arguments of `Words`."""

    rows: list[tuple[int, list[str]]]  # What is tried, and the solutions. The smallest comes first.


def battery_cases(battery: Case) -> list[Case]:
    rows = zip(battery.problem["words"], ExpectedWords.of(battery).rows, strict=True)
    return [word_case(Words(*words), tried, solutions) for words, (tried, solutions) in rows]


def word_case(words: Words, tried: int, solutions: Sequence[str]) -> Case:
    expect = ExpectedSolutions(sorted(map(words.show, solutions)), tried, tried)
    return expect.case(_RANDOM, words.to_json())


def is_edge_case(case: Case) -> bool:
    return bool(case.problem["offers_more"]) or len(case.expect["solutions"]) < 2


def _symptoms(runs: Sequence[Run[Yielded]]) -> tuple[str, list[str]]:
    """The first kind of thing that goes wrong, and its fingerprints.

    None depends on the order of the solutions. The second leaves out the work, on which right
    styles differ once a search stops early.
    """

    def given(run: Run[Yielded]) -> Any:
        return run.answer.instead, run.answer.stranger, sorted(run.answer.solutions)

    def is_wrong(run: Run[Yielded]) -> bool:
        instead, stranger, solutions = given(run)
        shown = sorted(f"[{','.join(solution)}]" for solution in solutions)
        return bool(instead or stranger or shown != run.case.expect["solutions"])

    usual = [run for run in runs if not is_edge_case(run.case)]
    for stage, group in ("usual", usual), ("edges", runs):
        if any(map(is_wrong, group)):
            answers = f"{stage} {digest([given(run) for run in group])}"
            exact = f"{answers} {digest([run.work for run in group])}"
            # There are too many ways to find nothing for that alone to tell of one.
            gave_any = any(run.answer.solutions or run.answer.stranger for run in group)
            return stage, [exact, answers] if gave_any else [exact]
    if any(run.work > run.case.expect["tried"] for run in runs):
        return "work", [f"work {digest([run.work for run in runs])}"]
    return "copies", []


@dataclass(frozen=True)
class AllSolutions(Subject["BacktrackingRun"]):
    """The student's all_solutions, with the golden cases of one test."""

    function: str = SEARCH
    golden: Golden = field(default_factory=dict)

    folder = Path(__file__).with_name("batteries")

    def run(self, case: Case, after: Case | None = None) -> "BacktrackingRun":
        return BacktrackingRun(self.student, case, self, after=after)

    def fingerprints(self, runs: Sequence[Run[Yielded]]) -> list[str]:
        return _symptoms(runs)[1]

    def expect(self, check: "Check", group: str) -> None:
        for case in self.golden[group]:
            check(self.run(case))

    def expect_on_battery(
        self, check: "Check", *, edge_cases: bool = False, afresh: bool = False
    ) -> None:
        [stored] = self.golden["words_battery"]
        cases = [case for case in battery_cases(stored) if is_edge_case(case) == edge_cases]
        Battery(self).expect(check, cases, afresh=afresh)

    def expect_solved(self, group: str) -> None:
        """The search on one of the student's own classes, or either with the other stood in for."""
        piece, functions = _PIECES[self.golden[group][0].problem["kind"]]
        right_search, right_class = map(self.student.has_stand_in, (Piece(SEARCH), Piece(piece)))
        if not right_search:
            for case in self.golden[group]:
                expect_pruned(replace(self.run(case), on_recording=right_class))
        elif not right_class:  # All that a right search asks of a class is that it keeps its rules.
            for function in functions:
                samples.expect_on_battery(self.student, self.golden, function)

    @cached_property
    def diagnosis(self) -> tuple[str, Mistake | None]:
        """Where it first goes wrong on the battery, and the mistake that does just the same."""
        battery = Battery(self)
        if not (runs := battery.observe()):
            return "", None
        stage, fingerprints = _symptoms(runs)
        return stage, battery.diagnose(fingerprints)


@dataclass(frozen=True)
class BacktrackingRun(GradedRun[ExpectedSolutions, Yielded]):
    """A run of all_solutions. Its work is the partial solutions that it tried."""

    search: AllSolutions
    on_recording: bool = False  # A stand-in takes the place of the student's class.

    expects = ExpectedSolutions
    returns = Yielded
    work_done = "tried"
    too_much_work = "tried too many partial solutions"
    second_call = "after one solution was taken from another"

    def call(self) -> Job:
        most = len(self.expect.solutions) + SPARE_SOLUTIONS
        # A stall shortens the time limit for its subject, so each class is a subject of its own.
        subject = SEARCH + (f" on {self.case.problem['kind']}" if self._is_own_class else "")
        if self.on_recording:
            recorded = {"most": most, "solutions": self.puzzle.choices_of(self.expect.solutions)}
            return Job(f"{_PROBES}:run_search_on_recording", (MODULE,), subject, recorded)
        after = self.after.problem if self.after else None
        arguments = {"problem": self.case.problem, "most": most, "after": after}
        return Job(f"{_PROBES}:run_search", (MODULE,), subject, arguments)

    @property
    def effort(self) -> Effort:
        return Effort(self.expect.tried, self.expect.may)

    def draw(self) -> str:
        return self.puzzle.draw()

    @property
    def usual_steps(self) -> int:
        return _UNLUCKY * self.expect.tried if self.limit is None else self.limit

    @cached_property
    def puzzle(self) -> ChoicePuzzle:
        return puzzle_from_json(self.case.problem)

    @property
    def _is_own_class(self) -> bool:
        return not isinstance(self.puzzle, Words)

    @property
    def needless_step(self) -> str:
        """The first partial solution that it tried, but should not have come to."""
        if isinstance(words := self.puzzle, Words):
            for partial in events_of(self.reply, Partial):
                if words.is_complete(before := partial[:-1]) or not words.is_viable(before):
                    why = "complete" if words.is_complete(before) else "not viable"
                    return f"It tried {words.show(partial)}, though {words.show(before)} is {why}."
        return ""

    def focus(self, sent: Job) -> Focus:
        return Focus(sent, chooser_for(self), answer=self.reply.value)

    def explain_effort(self) -> Finding:
        return Finding(self.needless_step)

    def explain_fault(self, fault: Fault, failure: Failure) -> None:
        if fault.kind == "stopped":
            self.explain_effort().add_to(failure)
            self._diagnose(failure)

    def failure(
        self, did: str, *evidence: str, mistake: Mistake | None = None, kind: str = ""
    ) -> Failure:
        failure = super().failure(did, *evidence, mistake=mistake, kind=kind)
        return failure if mistake else self._diagnose(failure)

    def _diagnose(self, failure: Failure) -> Failure:
        # On the student's own classes, the same answer could come of a fault in those.
        if not self._is_own_class:
            stage, mistake = self.search.diagnosis
            failure.mistake = mistake
            failure.signature = None if mistake else f"{SEARCH} {stage}"
        return failure


Check = Callable[[BacktrackingRun], None]


def expect_solutions(run: BacktrackingRun) -> None:
    if run.answer.instead:
        raise run.failure(f"returned {run.answer.instead}; it should yield the solutions.")
    if stranger := run.answer.stranger:
        raise run.failure(f"gave {stranger} where a solution, a list of choices, belongs.")
    puzzle, yours, right = run.puzzle, run.answer.solutions, run.expect.solutions
    shown = [puzzle.show(solution) for solution in yours]
    illegal = next((solution for solution in yours if puzzle.fault(solution)), None)
    if illegal is None and sorted(shown) == right:
        return
    if illegal is not None:
        did = f"gave something that is not a solution: {puzzle.fault(illegal)}."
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
    lists = f"Yours: {show_list(shown)}\nRight: {show_list(right)}"
    raise run.failure(did, lists, example, run.needless_step)


def expect_pruned(run: BacktrackingRun) -> None:
    expect_solutions(run)
    if run.over_limit or run.case.name != _RANDOM:  # The battery gets no remarks.
        run.expect_fair_effort()


def expect_lists_of_their_own(run: BacktrackingRun) -> None:
    expect_solutions(run)
    if run.answer.afterwards != run.answer.solutions:
        then, now = (
            show_list([run.puzzle.show(solution) for solution in solutions])
            for solutions in (run.answer.solutions, run.answer.afterwards)
        )
        lists = f"As they came out:     {then}\nThe same lists later: {now}"
        raise run.failure("changed a solution after giving it.", lists, mistake=NOT_COPIED)


def _example(puzzle: ChoicePuzzle, solution: Partial) -> str:
    line = "" if isinstance(puzzle, Sudoku) else puzzle.show(solution)
    return line if isinstance(puzzle, Words) else f"{line}\n{puzzle.draw(solution)}"
