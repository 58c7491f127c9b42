"""The picture of a search that expands states: what it took, and what was waiting."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from autograder.judging.search.trace import Snapshot, Step, TraceJudge, WrongStep
from autograder.problems import Problem
from autograder.student.replay.page import Blame, Notes, Picture
from autograder.student.runner import count_of

Order = Literal["f", "g", "h", "depth", ""]  # What the search should take the lowest of.


class Expansions:
    """The expansions in the notes of a run. `noting_expansions` describes those notes."""

    def __init__(self, notes: Notes) -> None:
        self.start: Snapshot | None = None
        self.steps: list[Step] = []
        self._is_cut = ["cut"] in notes
        self._unfinished: list[int] = []  # One get_neighbors may call another.
        for note in notes:
            match note:
                case ["start", state] if _is_snapshot(state):
                    self.start = state
                case ["begin", state] if _is_snapshot(state):
                    self._unfinished.append(len(self.steps))
                    self.steps.append((state, []))
                case ["expand", state, list(neighbors)] if self._unfinished:
                    if all(map(_is_snapshot, [state, *neighbors])):
                        self.steps[self._unfinished.pop()] = state, neighbors
        if self._is_cut and self._unfinished:  # It may well have ended, unrecorded.
            del self.steps[self._unfinished[0] :]
            self._unfinished.clear()

    @property
    def expanded(self) -> list[str]:
        """The identity of the state expanded at each step."""
        return [state[0] for state, _ in self.steps]

    @property
    def identities(self) -> list[str]:
        """Each state that was seen, once."""
        return list(dict.fromkeys(state[0] for state in self._sightings()))

    def picture(
        self,
        stage: dict[str, Any],
        order: Order,
        judge: TraceJudge | None,
        path: Sequence[str] | None,
        is_legal: bool,
    ) -> Picture:
        """With no `judge`, no step is called right or wrong. `path` is None if it returned none."""
        identities = self.identities
        numbers = {identity: number for number, identity in enumerate(identities)}

        def row(states: Sequence[Snapshot]) -> list[Any]:
            return [item for at, g, h, *_ in states for item in (numbers[at], _tidy(g), _tidy(h))]

        blame = None
        if judge:
            finished = self.steps[: min(self._unfinished, default=None)]
            wrong = judge.judge(finished, path if is_legal and not self._is_cut else None)
            blame = _blame(wrong) if wrong else None
        data = {
            "view": "frontier",
            "problem": stage,
            "order": order,
            "identities": identities,
            "start": row([self.start] if self.start else []),
            "steps": [row([state, *neighbors]) for state, neighbors in self.steps],
            "path": path,
            "endsMidway": bool(self._unfinished),
            "isJudged": judge is not None,
        }
        effort = f"{'over ' if self._is_cut else ''}{count_of(len(self.steps), 'state')} expanded"
        return Picture(data, effort, blame)

    def _sightings(self) -> Iterator[Snapshot]:
        yield from [self.start] if self.start else []
        for state, neighbors in self.steps:
            yield from (state, *neighbors)


def picture_of_search(
    notes: Notes, problem: Problem, is_bfs: bool, use_heuristic: bool, path: Sequence[str] | None
) -> Picture:
    """For BFS and A*."""
    expansions = Expansions(notes)
    stage = problem.replay_stage([*(path or []), *expansions.identities])
    judge = TraceJudge(problem, is_bfs, use_heuristic)
    is_legal = not (path and problem.path_fault(path))
    return expansions.picture(stage, "depth" if is_bfs else "f", judge, path, is_legal)


def _blame(wrong: WrongStep) -> Blame:
    methods = dict.fromkeys(("move", "changed", "goals", "cost"), "get_neighbors")
    method = "compute_heuristic" if wrong.rule == "h" else methods.get(wrong.rule, "")
    return Blame(wrong.number, wrong.why, method, wrong.passed_over)


def _is_snapshot(value: Any) -> bool:
    match value:
        case [str(), int() | float() | str(), int() | float() | str(), *_]:
            return True
    return False


def _tidy(number: float | str) -> float | str:
    """3 for 3.0, which makes a long run's page much smaller."""
    return int(number) if isinstance(number, float) and number.is_integer() else number
