"""The cases of Part IV."""

from functools import partial
from itertools import permutations
from pathlib import Path
from random import Random

from autograder.errors import KitError
from autograder.golden import Case, Golden
from autograder.judging.search.diagnosis import best_first_search
from autograder.judging.search.run import ExpectedSearch
from autograder.parts.eight_puzzle.checks import ExpectedDistances
from autograder.problems import Puzzle
from autograder.problems.base import steps_between
from autograder.problems.puzzle import GOAL
from autograder.rules import BLANK_SHIFTS
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.faulty_searches import (
    STYLES,
    SUBTLE,
    is_fair,
    other_tie_breaks,
    simulate,
)
from autograder.staff.cases.samples import Samples, at
from autograder.staff.cases.searches import search_case, search_cases, smallest_first
from autograder.staff.models import Model, Moves

_CELL_PAIRS = [
    ((0, 0), (0, 0)),
    ((1, 2), (0, 0)),
    ((0, 0), (2, 1)),
    ((0, 2), (2, 0)),
    ((7, 3), (2, 15)),
]
# The blank in the middle first; then the goal, the blank on every other square, and a far board.
_BOARDS = ["142305678", GOAL, "102345678", "120345678", "312045678", "125340678", "312645078"]
_BOARDS += ["142375608", "125348670", "724506831"]


# Boards that a careless __eq__ takes for the first: the same blank, rows or columns.
_UNEQUAL = ["142305678", "412305678", "142503678", "142305687"]
_LOOK_ALIKES = ["124305678", "142305768", "642305178", "305142678", "136407258", "142350678"]


def public(builder: Builder) -> Golden:
    # A generator of its own, so that the size of the battery does not change the problems.
    rng = Random("boards")
    pool = {_scrambled(rng, moves).start: None for moves in [1, 2, 2, 3, *range(3, 45)]}
    samples = Samples("sample boards", Puzzle(GOAL), list(pool))
    walks = [at("142305678", walk=walk) for walk in (["142375608"], ["142035678", "042135678"])]
    return {
        "manhattan": [_manhattan_case(rng)],
        "states": samples.states(_BOARDS + walks),
        "order": samples.order(["102345678", "125340678", "724506831"]),
        "equality": samples.equality(_UNEQUAL, _LOOK_ALIKES),
        "problems": smallest_first(search_cases(builder, best_first_search, _listed(builder))),
        "tie_order": _tie_order_cases(builder),
    }


def hidden(builder: Builder) -> Golden:
    scramble = partial(_scrambled, builder.random)
    drawn = [
        builder.draw(lambda: scramble(30), lambda new: is_fair(Model(new), least, most))  # noqa: B023
        for least, most in ((60, 100), (350, 450))
    ]
    puzzles = [(puzzle.start, puzzle) for puzzle in drawn] + _listed(builder)
    boards = ["142305678", *(scramble(moves).start for moves in range(9, 17))]
    return {
        "states": Samples("hidden boards", Puzzle(GOAL)).states(boards),
        "problems": smallest_first(search_cases(builder, best_first_search, puzzles)),
        "tie_order": _tie_order_cases(builder),
    }


def _manhattan_case(rng: Random) -> Case:
    drawn = [
        ((rng.randrange(size), rng.randrange(size)), (rng.randrange(size), rng.randrange(size)))
        for size in [3] * 12 + [10] * 12 + [200] * 6
    ]
    pairs = _CELL_PAIRS + sorted(drawn, key=lambda pair: sum(pair[0] + pair[1]))
    expect = ExpectedDistances([int(steps_between(*pair)) for pair in pairs])
    return expect.case("pairs of cells", {"pairs": pairs})


def _listed(builder: Builder) -> list[tuple[str, Puzzle]]:
    def read(path: Path) -> list[Puzzle]:
        grids = builder.assignment.provided("utils").read_puzzle(path)
        return [Puzzle("".join(str(tile) for row in grid for tile in row)) for grid, _ in grids]

    puzzles = builder.listed(read)
    for name, puzzle in puzzles:
        if reason := puzzle.why_unsolvable():
            raise KitError(f"{name}: cannot be graded: {reason}.")
    return puzzles


def _scrambled(rng: Random, moves: int) -> Puzzle:
    model, boards = Model(Puzzle(GOAL)), [GOAL]
    for _ in range(moves):
        onward = [board for board, _ in model.moves(boards[-1]) if board not in boards[-2:]]
        boards.append(rng.choice(onward))
    return Puzzle(boards[-1])


class _Reordered(Model):
    def __init__(self, puzzle: Puzzle, order: tuple[str, ...]) -> None:
        super().__init__(puzzle)
        self._order = order

    def moves(self, node: str) -> Moves:
        named = {self.problem.name_move(node, move[0]): move for move in super().moves(node)}
        return [named[name] for name in self._order if name in named]


def _tie_order_cases(builder: Builder) -> list[Case]:
    """Puzzles that between them expose every other move order and tie-break, and nothing else."""
    rules = builder.assignment.rules
    unexposed = [(order, "") for order in permutations(BLANK_SHIFTS) if order != rules.move_order]
    unexposed += [(rules.move_order, slip) for slip in other_tie_breaks()]

    def exposed_by(puzzle: Puzzle) -> list[tuple[tuple[str, ...], str]]:
        right = simulate(Model(puzzle), most=60)
        runs = (simulate(Model(puzzle), slip) for slip in SUBTLE + STYLES)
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
            lambda: _scrambled(builder.random, builder.random.randint(8, 14)),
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
