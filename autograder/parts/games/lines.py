"""Which lines of a game search to show: the deepest call whose own answer is wrong."""

import math
import re
import textwrap
from functools import partial

from autograder.judging.failure import show_number
from autograder.judging.lines.choosing import Chooser, Passage, nth_call, recursive_call
from autograder.judging.lines.execution import Execution
from autograder.judging.runs import GradedRun
from autograder.parts.games.problems import Tree, game_of
from autograder.parts.games.tiny_games import ExpectedPlay, Play

GameRun = GradedRun[ExpectedPlay, Play]

# The value in an answer: a number alone, or either half of a pair.
_NUMBER = re.compile(r"[(\[]?(?:(?:None|'\w*'), )?(-?(?:inf|\d+(?:\.\d+)?))\b")


def chooser_for(graded: GameRun) -> Chooser:
    tree = game_of(graded.case.problem)
    if not isinstance(tree, Tree) or graded.reply.fault:
        return nth_call(graded.job.subject)
    return partial(_choose, graded, tree)


def _choose(graded: GameRun, tree: Tree, run: Execution) -> list[Passage]:
    states = {
        call: named[0]
        for call in range(len(run.trace.calls))
        if (named := [n for given in run.arguments(call) for n in given.nodes if n in tree.states])
    }
    play, expect = graded.answer, graded.expect
    if play.value != expect.value and (found := _deepest_wrong(graded, tree, run, states)):
        call, heading = found
        if states[call] != tree.start and not tree.is_over(states[call]):
            heading += "\n" + textwrap.indent(tree.draw(states[call]), "    ")
        return recursive_call(run, call, heading)
    is_answered = play.value == expect.value and (play.move in expect.moves or not expect.moves)
    state = _where_pruning_failed(graded, list(states.values())) if is_answered else tree.start
    # A function may hand the start on to a helper, which then does the work.
    calls = [call for call in states if states[call] == state]
    if not calls:
        return nth_call(graded.job.subject)(run)
    busiest = max(calls, key=lambda call: len(run.own_lines(call)))
    passages = recursive_call(run, busiest, f"In the call for {state}:")
    if state == tree.start:
        passages[1:] = recursive_call(run, calls[0], "It began here:")[:1] * (busiest != calls[0])
    return passages


def _where_pruning_failed(graded: GameRun, visited: list[str]) -> str:
    """The state that went on after its cut, or stopped too soon."""
    reads, expect = graded.answer.reads, graded.expect
    if extra := [leaf for leaf in reads if leaf not in expect.allowed]:
        cuts = [state for state, *_ in expect.cuts or [] if extra[0].startswith(f"{state}/")]
        return max(cuts, default=extra[0])
    skipped = [leaf for leaf in expect.needed if leaf not in reads]
    return max((at for leaf in skipped[:1] for at in visited if leaf.startswith(at)), default="/")


def _deepest_wrong(
    graded: GameRun, tree: Tree, run: Execution, states: dict[int, str]
) -> tuple[int, str] | None:
    """A call, and what is wrong with its answer. One that may prune need only give a bound."""
    worth = _worth(tree, graded.case.problem.get("depth", math.inf))
    given = {call: run.answer(call) for call in states if states[call] in worth}
    said = {
        call: float(number[1])
        for call, answer in given.items()
        if answer and (number := _NUMBER.match(answer.text))
    }
    bounds = _bounds(tree, worth) if graded.job.subject != "minimax" else {}

    def is_wrong(call: int, for_max: float) -> bool:
        low, high = bounds.get(states[call], (-math.inf, math.inf))
        return min(max(for_max, low), high) != min(max(worth[states[call]], low), high)

    # In negamax, a call gives the value for the player whose turn it is.
    signs = {call: 1 if tree.is_max_turn(states[call]) else -1 for call in said}
    as_minimax = [call for call in said if is_wrong(call, said[call])]
    as_negamax = [call for call in said if is_wrong(call, said[call] * signs[call])]
    # The outermost call is wrong however it is read, so a reading that finds no fault is not its.
    if not (wrong := min(as_minimax, as_negamax or as_minimax, key=len)):
        return None
    call = max(wrong, key=lambda call: len(list(run.callers(call))))
    state, right = states[call], worth[states[call]]
    is_for_min = wrong is as_negamax and signs[call] < 0
    value = f"{-right} to MIN" if is_for_min else right
    return (
        call,
        f"The call for {state} gave {show_number(said[call])}, but {state} is worth {value}:",
    )


def _children(tree: Tree, state: str) -> list[str]:
    return [tree.result(state, move) for move in tree.moves(state)]


def _worth(tree: Tree, depth: float) -> dict[str, float]:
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


def _bounds(tree: Tree, worth: dict[str, float]) -> dict[str, tuple[float, float]]:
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
