"""Which lines of all_solutions to show: the deepest call on the way to what went wrong."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from autograder.api import (
    Chooser,
    Execution,
    GradedRun,
    Passage,
    events_of,
    nth_call,
    recursive_call,
    the_rest,
)
from autograder.parts.backtracking.problems import Words, puzzle_from_json

_SEARCH = "all_solutions"


def chooser_for(graded: GradedRun[Any, Any]) -> Chooser:
    return partial(_choose, graded)


def _choose(graded: GradedRun[Any, Any], run: Execution) -> list[Passage]:
    words, whole = puzzle_from_json(graded.case.problem), nth_call(_SEARCH)(run)
    if not isinstance(words, Words) or graded.after or not (target := _wrong_word(graded, words)):
        return [*whole, the_rest(list(range(len(run.lines))))] if whole else _every_call(run)
    beginnings = {repr(list(target[:size])): size for size in range(len(target) + 1)}
    on_the_way = {
        call: text
        for call, record in enumerate(run.trace.calls)
        if record.caller is not None and (text := _partial_of(run, call)) in beginnings
    }
    if not on_the_way:
        return _every_call(run)
    # The call that took the last step towards it made the mistake, or the one that this step made.
    call = max(on_the_way, key=lambda call: beginnings[on_the_way[call]])
    passages = recursive_call(run, call, f"In the call for {on_the_way[call]}:")
    return [*passages, the_rest(list(range(len(run.lines))))]


def _every_call(run: Execution) -> list[Passage]:
    """A generator's helper may run when no line of all_solutions is waiting for it."""
    return [Passage(list(range(len(run.lines))))]


def _wrong_word(graded: GradedRun[Any, Any], words: Words) -> Sequence[str]:
    """One that it gave and should not have, or left out, or should not have tried."""
    yours = [] if graded.reply.fault else graded.answer.solutions
    shown = Counter(map(words.show, yours))
    wrong = [word for word in yours if words.fault(word) or shown[words.show(word)] > 1]
    missing = [text for text in graded.expect.solutions if text not in shown]
    tried = [word[:-1] for word in events_of(graded.reply, tuple[str, ...])]
    needless = [word for word in tried if words.is_complete(word) or not words.is_viable(word)]
    left_out = [text.strip("[]").split(",") for text in missing if not graded.reply.fault]
    return next(iter([*wrong, *left_out, *needless]), ())


def _partial_of(run: Execution, call: int) -> str:
    """The list that a call was given, or else the first that it read."""
    first_lines = [run.lines[at] for at in run.own_lines(call)[:3]]
    values = [*run.arguments(call), *(value for line in first_lines for value in line.read)]
    return next((value.text for value in values if value.type == "list"), "")
