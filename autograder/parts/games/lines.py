"""Which lines of a game search to show: the deepest call whose own answer is wrong."""

import math
import re
import textwrap
from functools import partial

from autograder.api import Chooser, Execution, GradedRun, Passage, nth_call, recursive_call
from autograder.parts.games.problems import Tree, game_of
from autograder.parts.games.tiny_games import ExpectedPlay, Play
from autograder.parts.games.values import worth_of, wrong_answers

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
        # The first call decides whose turn it is, and what bounds and depth the others get.
        first = Passage(list(run.callers(call))[1:][-1:], "It began here:")
        return [*recursive_call(run, call, heading), first]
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
    """A call, and what is wrong with its answer."""
    worth = worth_of(tree, graded.case.problem.get("depth", math.inf))
    given = {call: run.answer(call) for call in states if states[call] in worth}
    said = {
        call: float(number[1])
        for call, answer in given.items()
        if answer and (number := _NUMBER.match(answer.text))
    }
    answers = {call: (states[call], value) for call, value in said.items()}
    wrong = wrong_answers(tree, worth, graded.job.subject != "minimax", answers)
    call = max(wrong, key=lambda call: len(list(run.callers(call))), default=None)
    return None if call is None else (call, f"{wrong[call]}:")
