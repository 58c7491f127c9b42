"""Telling that a problem has no solution, without searching for one."""

from collections.abc import Hashable, Iterable
from itertools import combinations

from autograder.problems import Ladder, Problem, Puzzle
from autograder.problems.grid import GridProblem


def why_unsolvable(problem: Problem) -> str | None:
    """The reason, in words; None if the problem is known to have a solution."""
    if isinstance(problem, Puzzle):
        tiles = problem.start.replace("0", "")
        if sum(first > second for first, second in combinations(tiles, 2)) % 2:
            return (
                "this puzzle is unsolvable: an odd number of pairs of tiles are out of order, "
                "and no move makes it even"
            )
    elif isinstance(problem, Ladder):
        islands = Islands(
            (word, f"{word[:index]}_{word[index + 1 :]}")
            for word in problem.words
            if len(word) == len(problem.start)
            for index in range(len(word))
        )
        if islands.name_of(problem.start) != islands.name_of(problem.goal):
            return f"no ladder of dictionary words joins '{problem.start}' to '{problem.goal}'"
    elif isinstance(problem, GridProblem):
        free = set(problem.cells.values())
        islands = Islands(
            ((row, col), beside)
            for row, col in free
            for beside in ((row + 1, col), (row, col + 1))
            if beside in free
        )
        for goal in problem.goals:
            if islands.name_of(goal) != islands.name_of(problem.cells[problem.start]):
                return f"the goal at {goal} is unreachable: walls cut it off from the start"
    elif not getattr(problem, "is_known_solvable", False):
        return "so your search says, but main.py cannot check that for this kind of problem"
    return None


class Islands:
    """Which things the links join, directly or not (a union-find)."""

    def __init__(self, links: Iterable[tuple[Hashable, Hashable]]) -> None:
        self._leader: dict[Hashable, Hashable] = {}
        for first, second in links:
            self._leader[self.name_of(first)] = self.name_of(second)

    def name_of(self, thing: Hashable) -> Hashable:
        while (leader := self._leader.get(thing, thing)) != thing:
            self._leader[thing] = self._leader.get(leader, leader)  # Shortens the next walk.
            thing = self._leader[thing]
        return thing
