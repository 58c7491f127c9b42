"""How this edition differs from the kit's problems. All that is not said here stays as it is."""

from string import ascii_lowercase
from typing import Any

from autograder.api import Ladder, MultiGoalMaze, SingleGoalMaze, cell_of

COST_PER_LETTER = {letter: 10 if letter in "aeiou" else 1 for letter in ascii_lowercase}


class LadderWithCosts(Ladder):
    def arguments(self, position: str) -> tuple[Any, ...]:
        return position, self.goal, dict(COST_PER_LETTER)

    def move_cost(self, origin: str, target: str) -> float:
        [written] = (new for old, new in zip(origin, target, strict=True) if old != new)
        return COST_PER_LETTER[written]


class MazeWithBareGoal(SingleGoalMaze):
    def arguments(self, position: str) -> tuple[Any, ...]:
        return cell_of(position), self.goals[0], self.maze.neighbors


class RenamedMaze(MultiGoalMaze):
    state_class = "MultiGoalGridState"
