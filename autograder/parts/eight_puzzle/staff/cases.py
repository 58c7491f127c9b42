"""The cases of Part IV."""

from random import Random

from autograder.api import (
    Builder,
    Golden,
    Puzzle,
    Samples,
    at,
    best_first_search,
    drawn_puzzle,
    listed_puzzles,
    manhattan_case,
    puzzle_tie_cases,
    scrambled_puzzle,
    search_cases,
    smallest_first,
)

GOAL = "012345678"
# The blank in the middle first; then the goal, the blank on every other square, and a far board.
_BOARDS = ["142305678", GOAL, "102345678", "120345678", "312045678", "125340678", "312645078"]
_BOARDS += ["142375608", "125348670", "724506831"]
# Boards that a careless __eq__ takes for the first: the same blank, rows or columns.
_UNEQUAL = ["142305678", "412305678", "142503678", "142305687"]
_LOOK_ALIKES = ["124305678", "142305768", "642305178", "305142678", "136407258", "142350678"]


def public(builder: Builder) -> Golden:
    # A generator of its own, so that the size of the battery does not change the problems.
    rng = Random("boards")
    pool = {scrambled_puzzle(rng, moves).start: None for moves in [1, 2, 2, 3, *range(3, 45)]}
    samples = Samples("sample boards", Puzzle(GOAL), list(pool))
    walks = [at("142305678", walk=walk) for walk in (["142375608"], ["142035678", "042135678"])]
    return {
        "manhattan": [manhattan_case(rng)],
        "states": samples.states(_BOARDS + walks),
        "order": samples.order(["102345678", "125340678", "724506831"]),
        "equality": samples.equality(_UNEQUAL, _LOOK_ALIKES),
        "problems": smallest_first(
            search_cases(builder, best_first_search, listed_puzzles(builder))
        ),
        "tie_order": puzzle_tie_cases(builder),
    }


def hidden(builder: Builder) -> Golden:
    drawn = [drawn_puzzle(builder, expansions) for expansions in (range(60, 100), range(350, 450))]
    puzzles = [(puzzle.start, puzzle) for puzzle in drawn] + listed_puzzles(builder)
    boards = [
        "142305678",
        *(scrambled_puzzle(builder.random, moves).start for moves in range(9, 17)),
    ]
    return {
        "states": Samples("hidden boards", Puzzle(GOAL)).states(boards),
        "problems": smallest_first(search_cases(builder, best_first_search, puzzles)),
        "tie_order": puzzle_tie_cases(builder),
    }
