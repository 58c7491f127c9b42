"""__lt__, __eq__ and __hash__."""

from collections.abc import Callable
from contextlib import suppress
from itertools import combinations, permutations
from typing import NamedTuple

import msgspec

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.states.samples import Sampler, View
from autograder.judging.student import Student

NOT_AN_ORDER = Mistake(
    "lt_is_not_an_ordering",
    "two states can each come before the other. Only a tie needs the tie-break.",
)
BACKWARDS = Mistake("lt_reversed", "the comparison is the wrong way round.")
NO_H = Mistake("lt_ignores_h", "the comparison leaves out h.")
NO_G = Mistake("lt_ignores_g", "the comparison leaves out dist_from_start.")
NO_F = Mistake("lt_ignores_f", "only tiebreak_idx is compared.")
NO_TIE_BREAK = Mistake("lt_without_tiebreak", "a tie in f is not settled by tiebreak_idx.")
WRONG_TIE_BREAK = Mistake("lt_wrong_tiebreak", "a tie in f does not go to the lower tiebreak_idx.")

UNHASHABLE = Mistake("unhashable", "__hash__ is missing, or hashes a list or set, not a tuple.")
HASH_DIFFERS = Mistake(
    "hash_differs_for_equal_states", "__hash__ uses something that __eq__ ignores."
)
EQ_TOO_STRICT = Mistake(
    "eq_too_strict", "__eq__ compares how a state was reached, not just what it is."
)
EQ_NO_GOALS = Mistake("eq_ignores_goals", "__eq__ does not compare which goals are left.")
EQ_NO_POSITION = Mistake("eq_ignores_position", "__eq__ does not compare the whole of .state.")


class _Comparisons(msgspec.Struct):
    states: list[View]
    before: list[list[bool]]


class _Equalities(msgspec.Struct):
    equal: list[list[bool]]
    same_hash: list[list[bool]]


class _Ranked(NamedTuple):
    g: float
    h: float
    age: int  # Its place in the order of creation.


# What each mistake sorts by. The first that fits all the answers is named.
_WRONG_KEYS: list[tuple[Mistake, Callable[[_Ranked], float]]] = [
    (BACKWARDS, lambda state: -state.g - state.h),
    (NO_H, lambda state: state.g),
    (NO_G, lambda state: state.h),
    (NO_F, lambda state: state.age),
]


def expect_order(student: Student, case: Case) -> None:
    """Judged by the h that the class itself gives, which another test holds to the handout."""
    sampler = Sampler(student, case)
    answer = _compare(sampler)
    sampler.expect_shape(len(answer.states) == len(sampler.samples))
    sampler.expect_shape(_is_square(answer.before, len(sampler.samples)))
    states = []
    for age, view in enumerate(answer.states):
        if isinstance(view.cost, str) or isinstance(view.h, str):
            reason = "__lt__ cannot be checked, as this state's f is not a number."
            raise sampler.failure(reason, sampler.samples[age])
        states.append(_Ranked(view.cost, view.h, age))

    said = {
        (one, other): answer.before[one.age][other.age] for one, other in permutations(states, 2)
    }
    wrong = [pair for pair in said if said[pair] != (_turn(pair[0]) < _turn(pair[1]))]
    if wrong:
        first, second = min(wrong, key=lambda pair: _tied(*pair))
        lines = [
            f"{name}: {answer.states[state.age].position}, dist_from_start {show_number(state.g)}, "
            f"h {show_number(state.h)}, created {'first' if state.age < other.age else 'second'}"
            for name, state, other in (("a", first, second), ("b", second, first))
        ]
        verdict = said[first, second]
        reason = (
            f"{sampler.name}.__lt__ says that a < b is {verdict}, where {not verdict} is right."
        )
        raise Failure(reason, *lines, mistake=_likely_order(said, wrong))


def expect_equality(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    samples = sampler.samples
    try:
        answer = sampler.ask("equate", samples, _Equalities, heuristic=False)
    except Failure as failure:
        if (fault := sampler.reply.fault) and "unhashable" in fault.message:
            failure.mistake = UNHASHABLE
        raise
    sampler.expect_shape(_is_square(answer.equal, len(samples)))
    sampler.expect_shape(_is_square(answer.same_hash, len(samples)))
    for first, second in combinations(range(len(samples)), 2):
        one, other = samples[first].facts, samples[second].facts
        same = (one.position, one.goals) == (other.position, other.goals)
        if {answer.equal[first][second], answer.equal[second][first]} != {same}:
            reason = f"__eq__ says that a == b is {not same}, where {same} is right."
            differ = EQ_NO_GOALS if one.position == other.position else EQ_NO_POSITION
            mistake = EQ_TOO_STRICT if same else differ
        elif same and not answer.same_hash[first][second]:
            reason, mistake = "__hash__ differs for a and b, which are equal.", HASH_DIFFERS
        else:
            continue
        lines = [
            f"{name}: {sampler.label(sample.facts)}, dist_from_start {sample.cost}"
            for name, sample in (("a", samples[first]), ("b", samples[second]))
        ]
        raise Failure(f"{sampler.name}.{reason}", *lines, mistake=mistake)


def _compare(sampler: Sampler) -> _Comparisons:
    """If the class cannot work out h yet, its states are handed the right one."""
    with suppress(Failure):
        answer = sampler.ask("compare", sampler.samples, _Comparisons, True, estimates={})
        if not any(isinstance(view.h, str) for view in answer.states):
            return answer
    estimates = {sample.start: sample.facts.h for sample in sampler.samples}
    return sampler.ask("compare", sampler.samples, _Comparisons, True, estimates=estimates)


def _likely_order(
    said: dict[tuple[_Ranked, _Ranked], bool], wrong: list[tuple[_Ranked, _Ranked]]
) -> Mistake | None:
    if all(_tied(*pair) for pair in wrong):
        unsettled = all(
            said[one, other] == said[other, one] for one, other in said if _tied(one, other)
        )
        return NO_TIE_BREAK if unsettled else WRONG_TIE_BREAK
    for mistake, key in _WRONG_KEYS:
        unequal = [(one, other) for one, other in said if key(one) != key(other)]
        if unequal and all(said[one, other] == (key(one) < key(other)) for one, other in unequal):
            return mistake
    both_or_neither = any(said[one, other] == said[other, one] for one, other in wrong)
    return NOT_AN_ORDER if both_or_neither and any(said.values()) else None


def _turn(state: _Ranked) -> tuple[float, int]:
    return state.g + state.h, state.age


def _tied(one: _Ranked, other: _Ranked) -> bool:
    return _turn(one)[0] == _turn(other)[0]


def _is_square(table: list[list[bool]], size: int) -> bool:
    return [len(row) for row in table] == [size] * size
