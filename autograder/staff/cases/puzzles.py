"""8-puzzles, listed and drawn."""

from itertools import permutations
from pathlib import Path
from random import Random

from autograder.errors import KitError
from autograder.golden import Case
from autograder.judging.search.diagnosis import best_first_search
from autograder.judging.search.run import ExpectedSearch
from autograder.problems.puzzle import GOAL, Puzzle
from autograder.rules import BLANK_SHIFTS
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.faulty_searches import (
    STYLES,
    SUBTLE,
    is_fair,
    other_tie_breaks,
    simulate,
)
from autograder.staff.cases.searches import search_case, smallest_first
from autograder.staff.models import Model, Moves


def listed_puzzles(builder: Builder) -> list[tuple[str, Puzzle]]:
    def read(path: Path) -> list[Puzzle]:
        grids = builder.assignment.provided("utils").read_puzzle(path)
        return [Puzzle("".join(str(tile) for row in grid for tile in row)) for grid, _ in grids]

    puzzles = builder.listed(read)
    for name, puzzle in puzzles:
        if reason := puzzle.why_unsolvable():
            raise KitError(f"{name}: cannot be graded: {reason}.")
    return puzzles


def drawn_puzzle(builder: Builder, expansions: range) -> Puzzle:
    return builder.draw(
        lambda: scrambled_puzzle(builder.random, 30),
        lambda puzzle: is_fair(Model(puzzle), expansions.start, expansions.stop),
    )


def scrambled_puzzle(rng: Random, moves: int) -> Puzzle:
    """The end of a random walk from the goal that never undoes its last move."""
    model, boards = Model(Puzzle(GOAL)), [GOAL]
    for _ in range(moves):
        onward = [board for board, _ in model.moves(boards[-1]) if board not in boards[-2:]]
        boards.append(rng.choice(onward))
    return Puzzle(boards[-1])


class _Reordered(Model):
    """The same puzzle, with its moves in another order."""

    def __init__(self, puzzle: Puzzle, order: tuple[str, ...]) -> None:
        super().__init__(puzzle)
        self._order = order

    def moves(self, node: str) -> Moves:
        named = {self.problem.name_move(node, move[0]): move for move in super().moves(node)}
        return [named[name] for name in self._order if name in named]


def puzzle_tie_cases(builder: Builder) -> list[Case]:
    """Puzzles that between them expose every other move order and tie-break, and nothing else."""
    rules = builder.assignment.rules
    unexposed = [(order, "") for order in permutations(BLANK_SHIFTS) if order != rules.move_order]
    unexposed += [(rules.move_order, slip) for slip in other_tie_breaks()]

    def exposed_by(puzzle: Puzzle) -> list[tuple[tuple[str, ...], str]]:
        right = simulate(Model(puzzle), most=60)
        runs = (simulate(Model(puzzle), slip) for slip in SUBTLE + STYLES)
        # A puzzle is of no use if anything but the order of moves or ties can change its run.
        if not right.path or any(
            (run.sequence, len(run.path)) != (right.sequence, len(right.path)) for run in runs
        ):
            return []
        return [
            (order, slip)
            for order, slip in unexposed
            if simulate(_Reordered(puzzle, order), slip).sequence != right.sequence
        ]

    cases = []
    while unexposed:
        # Each must do a good share of the work, which keeps the cases few.
        puzzle = builder.draw(
            lambda: scrambled_puzzle(builder.random, builder.random.randint(8, 14)),
            lambda new: len(exposed_by(new)) >= 0.75 * len(unexposed),
        )
        exposed = exposed_by(puzzle)
        unexposed[:] = [variation for variation in unexposed if variation not in exposed]
        case = search_case(builder, best_first_search, puzzle.start, puzzle, with_sequence=True)
        if ExpectedSearch.of(case).sequence != simulate(Model(puzzle)).sequence:
            raise builder.disagreement(
                puzzle.start, "It expands states in another order than the rules."
            )
        cases.append(case)
    return smallest_first(cases)
