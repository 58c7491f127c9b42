"""The first wrong step of a search on Words, and which mistake would take it."""

from collections.abc import Sequence

from autograder.judging.failure import Mistake
from autograder.parts.backtracking import mistakes
from autograder.parts.backtracking.problems import Words

Partial = tuple[str, ...]
Call = tuple[str, Partial]  # A method of the problem, and what it was shown.
Finding = tuple[str, Mistake | None]


def explain_calls(words: Words, calls: Sequence[Call]) -> Finding | None:
    """What the calls show by themselves, so even when the search did not finish."""
    extended: set[Partial] = set()
    seen: set[Partial] = set()
    for method, partial in calls:
        before = partial[:-1]
        if partial and before in seen and before not in extended and extended:
            step = f"After {words.show(before)} it tried {words.show(partial)}, "
            return f"{step}though it had not asked for choices there.", mistakes.NOT_UNDONE
        seen.add(partial)
        if method == "choices":
            extended.add(partial)

    for _, partial in calls:
        if words.offers_more and len(partial) > words.length and partial[:-1] in extended:
            step = f"It went on from {words.show(partial[:-1])}, which is complete."
            return step, mistakes.PAST_COMPLETE

    tested = {partial for method, partial in calls if method == "is_viable"}
    parents = {partial[:-1] for partial in seen}
    for index, (method, partial) in enumerate(calls):
        if method == "choices" and partial in parents and not words.is_viable(partial):
            step = f"It went on from {words.show(partial)}, which is not viable."
            if ("is_viable", partial) in calls[index:]:
                return step, mistakes.LAST_UNTESTED
            if partial in tested or not tested:
                return step, mistakes.NEVER_TESTED
            return step, mistakes.LEAVES_ONLY if all(map(words.is_complete, tested)) else None
    return None


def explain_solutions(
    words: Words, calls: Sequence[Call], yours: Sequence[Partial], right_count: int
) -> Finding:
    if finding := explain_calls(words, calls):
        return finding
    illegal = [solution for solution in yours if words.fault(solution)]
    if list(yours) == [()] and not right_count:
        return "", mistakes.PLACEHOLDER
    if len(yours) == right_count and set(yours) == {()}:
        return "", mistakes.NOT_COPIED
    if illegal:
        if all(map(words.is_viable, illegal)) and not any(map(words.is_complete, illegal)):
            return "", mistakes.INCOMPLETE
        if not any(("is_viable", solution) in calls for solution in illegal):
            return f"It never asked is_viable of {words.show(illegal[0])}.", mistakes.LAST_UNTESTED
        return "", None
    if len(set(yours)) < len(yours):
        return "", mistakes.REPEATED
    if len(yours) == 1 and calls and calls[-1][1] == yours[0]:
        return f"It tried nothing after {words.show(yours[0])}.", mistakes.FIRST_ONLY
    return ("", None) if yours else _explain_nothing_found(words, calls)


def _explain_nothing_found(words: Words, calls: Sequence[Call]) -> Finding:
    if words.length == 0:
        return "", None if ("is_complete", ()) in calls else mistakes.EMPTY_MISSED
    for method, partial in calls:
        if method == "is_complete" and not words.fault(partial):
            return f"It reached {words.show(partial)}, which never came out.", mistakes.DROPPED
    if {len(partial) for _, partial in calls} == {0, 1} and len(calls) > len(words.letters):
        return "It never went beyond the first choice.", mistakes.DROPPED
    return "", None
