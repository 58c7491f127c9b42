"""What each state of a written-out tree is worth, to tell which call of a search went wrong."""

import math

from autograder.api import show_number
from autograder.parts.games.problems import Tree


def wrong_answers(
    tree: Tree, worth: dict[str, float], prunes: bool, answers: dict[int, tuple[str, float]]
) -> dict[int, str]:
    """What is wrong with each call that is. `answers` has each call's state, and what it gave.

    A call of a search that `prunes` need only give a bound.
    """
    bounds = bounds_of(tree, worth) if prunes else {}
    # In negamax, a call gives the value for the player whose turn it is.
    of_min = [(value, worth[at]) for at, value in answers.values() if not tree.is_max_turn(at)]
    is_negamax = sum((value == -right) - (value == right) for value, right in of_min) > 0
    wrong = {}
    for call, (state, value) in answers.items():
        low, high = bounds.get(state, (-math.inf, math.inf))
        sign = -1 if is_negamax and not tree.is_max_turn(state) else 1
        if min(max(sign * value, low), high) != min(max(worth[state], low), high):
            right = f"{-worth[state]} to MIN" if sign < 0 else worth[state]
            gave = f"The call for {state} gave {show_number(value)}"
            wrong[call] = f"{gave}, but {state} is worth {right}"
    return wrong


def _children(tree: Tree, state: str) -> list[str]:
    return [tree.result(state, move) for move in tree.moves(state)]


def worth_of(tree: Tree, depth: float) -> dict[str, float]:
    """Of each state that is within the depth, by the handout's definition of a value."""
    worth: dict[str, float] = {}
    for state in sorted(tree.states, key=len, reverse=True):
        moves_made = state.rstrip("/").count("/")
        below = [worth[child] for child in _children(tree, state) if child in worth]
        if moves_made > depth:
            continue
        if tree.is_over(state):
            worth[state] = tree.utility(state)
        elif moves_made == depth:
            worth[state] = tree.estimate(state)
        elif len(below) == len(tree.moves(state)):
            worth[state] = max(below) if tree.is_max_turn(state) else min(below)
    return worth


def bounds_of(tree: Tree, worth: dict[str, float]) -> dict[str, tuple[float, float]]:
    """What each player is sure of on coming to each state. Only a value between them matters."""
    bounds = {}
    for state in worth:
        low, high = -math.inf, math.inf
        moves = [move for move in state.split("/") if move]
        for made, move in enumerate(moves):
            parent = "/" + "/".join(moves[:made])
            earlier = _children(tree, parent)[: tree.moves(parent).index(move)]
            values = [worth[sibling] for sibling in earlier if sibling in worth]
            if tree.is_max_turn(parent):
                low = max([low, *values])
            else:
                high = min([high, *values])
        bounds[state] = low, high
    return bounds
