"""Replaying all_solutions: the tree of the partial solutions that it asked about."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial as bound
from itertools import islice
from typing import Any

from autograder.api import (
    Example,
    Job,
    Picture,
    Recorder,
    Replay,
    TreeWalk,
    load_student_object,
    picture_of_tree,
)
from autograder.parts.backtracking.probes import as_texts
from autograder.parts.backtracking.problems import MODULE, ChoicePuzzle, Words, puzzle_from_json

_LEGEND = "Each node is a partial solution that the search asked the problem about."
_YIELDED = ["yielded"]


def replay_of(job: Job, _utils: Any) -> Replay | None:
    if not {"problem", "most"} <= job.arguments.keys():
        return None
    arguments = {name: job.arguments.get(name) for name in ("problem", "most", "after")}
    puzzle = puzzle_from_json(job.arguments["problem"])
    return Replay(f"{__name__}:record", arguments, bound(picture, puzzle))


def example_of(function: str, letters: str, length: int, banned: Sequence[str] = ()) -> Example:
    """A run for the handout: the words of this length in which nothing `banned` stands."""
    if function != "all_solutions":
        raise ValueError("this part can run only all_solutions")
    words = Words(letters, length, list(banned))
    arguments = {"problem": words.to_json(), "most": len(letters) ** length + 1, "after": None}
    replay = Replay(f"{__name__}:record", arguments, bound(picture, words))
    return Example(MODULE, replay, words.draw())


def record(
    recorder: Recorder, problem: dict[str, Any], most: int, after: dict[str, Any] | None
) -> None:
    search, puzzle = load_student_object(MODULE, "all_solutions"), puzzle_from_json(problem)
    if after is not None:
        next(iter(search(puzzle_from_json(after).build()) or ()), None)
        recorder.forget_lines()
    answer = recorded(search, recorder, puzzle, recorder.step)(puzzle.build())
    for _ in islice(answer, most) if isinstance(answer, Iterable) else ():
        recorder.pulse()


def recorded(
    search: Callable[[Any], Any],
    recorder: Recorder,
    puzzle: ChoicePuzzle,
    count: Callable[[], None],
) -> Callable[[Any], Any]:
    """The student's search, with all that it asks and yields noted. It will `count` new nodes."""

    def run(problem: Any) -> Any:
        followed = _FollowedProblem(recorder, puzzle, problem, count)
        answer = search(followed)
        return followed.solutions(answer) if isinstance(answer, Iterable) else answer

    return run


def picture(puzzle: ChoicePuzzle, notes: Any, _answer: Any = None) -> Picture:
    found = notes.count(_YIELDED)
    outcome = f"{found:,} {'solution' if found == 1 else 'solutions'}"

    def draw(choices: list[Any]) -> str:
        return puzzle.draw(list(map(str, choices)))

    return picture_of_tree(notes, draw, ("[", " ", "]"), _LEGEND, outcome)


class _FollowedProblem:
    """What the search is given. A step ends when a loop comes round to make another choice."""

    def __init__(
        self, recorder: Recorder, puzzle: ChoicePuzzle, problem: Any, count: Callable[[], None]
    ) -> None:
        self._puzzle, self._problem, self._count = puzzle, problem, count
        self._walk = TreeWalk(recorder)
        self._not_viable: set[int] = set()
        self._yielded: set[str] = set()

    def choices(self, partial: Any) -> Any:
        node, choices = self._ask(self._problem.choices, partial)
        if isinstance(choices, list | tuple | set | range):  # Reading an iterator would empty it.
            for choice in as_texts(choices):
                self._walk.child(node, choice)
        return choices

    def is_viable(self, partial: Any) -> Any:
        node, is_viable = self._ask(self._problem.is_viable, partial)
        if is_viable is False:
            self._not_viable.add(node)
            self._walk.mark(node, "look", "dead")
        if type(is_viable) is bool:
            self._walk.mark(node, "verdict", "viable" if is_viable else "not viable")
        return is_viable

    def is_complete(self, partial: Any) -> Any:
        return self._ask(self._problem.is_complete, partial)[1]

    def solutions(self, answer: Iterable[Any]) -> Iterator[Any]:
        for solution in answer:
            if isinstance(solution, list | tuple):
                choices = as_texts(solution)
                node = self._route(choices)[-1]
                self._walk.visit(node)
                self._walk.recorder.note(_YIELDED)
                if fault := self._puzzle.fault(choices):
                    self._walk.blame(f"It yielded {_name(choices)}, but {fault}.")
                elif self._puzzle.show(choices) in self._yielded:
                    self._walk.blame(f"It yielded {_name(choices)} a second time.")
                else:
                    self._walk.mark(node, "look", "solution")
                    self._yielded.add(self._puzzle.show(choices))
            yield solution

    def _ask(self, method: Callable[[Any], Any], partial: Any) -> tuple[int, Any]:
        choices = as_texts(partial)
        *above, node = self._route(choices)
        is_new_step = node != self._walk.here
        if choices and not self._walk.has_visited(node):
            self._count()
        self._walk.visit(node)
        if is_new_step and above and above[-1] in self._not_viable:
            dead = _name(choices[:-1])
            self._walk.blame(f"It went on to {_name(choices)}, though is_viable rejected {dead}.")
        answer = method(partial)
        if is_new_step:
            self._walk.recorder.end_step_at(_is_loop_of_search)
        return node, answer

    def _route(self, choices: list[str]) -> list[int]:
        nodes = [0]
        for choice in choices:
            nodes.append(self._walk.child(nodes[-1], choice))
        return nodes


def _is_loop_of_search(site: Any) -> bool:
    return site.kind in ("for", "while") and "." not in site.function


def _name(choices: list[str]) -> str:
    return f"[{' '.join(choices)}]"
