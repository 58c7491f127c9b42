"""__lt__, __eq__ and __hash__."""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import NamedTuple

import msgspec

from autograder import shared_mistakes
from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake, show_number
from autograder.judging.faults import is_type_error
from autograder.judging.lines.choosing import every_call, nth_call
from autograder.judging.states.construction import blame_unhashable, wrong_class
from autograder.judging.states.samples import Facts, Sampler, View, expect_all, is_close
from autograder.judging.student import Student
from autograder.rules import current_rules

NEVER_LESS = Mistake(
    "lt_never_true",
    "it is never true. It is not written yet, does not return its answer, or has `and` for `or`.",
)
ALWAYS_LESS = Mistake("lt_always_true", "what it returns counts as true for every two states.")
NOT_AN_ORDER = Mistake(
    "lt_is_not_an_ordering",
    "the tie-break is used even when one f is lower. Use it only when the two f are equal.",
)
NEEDS_BOTH = Mistake(
    "lt_is_not_an_ordering",
    "a lower f comes first only if the tie-break agrees. Use the tie-break only when the two f are "
    "equal.",
)
BACKWARDS = Mistake("lt_reversed", "the comparison is reversed.")
NO_H = Mistake("lt_ignores_h", "the comparison leaves out h, or has the same h on both sides.")
NO_G = Mistake(
    "lt_ignores_g", "the comparison leaves out dist_from_start, or has the same on both sides."
)
NO_F = Mistake("lt_ignores_f", "tiebreak_idx decides, whatever f is.")
ONE_SIDED = Mistake("lt_one_sided", "only one side of the comparison is dist_from_start + h.")
NOT_A_SUM = Mistake("lt_does_not_add", "dist_from_start and h are not added together to make f.")
WRONG_SIGN = Mistake(
    "lt_does_not_add", "one term has the wrong sign, as when brackets are missing after a minus."
)
TIED_BY_PART = Mistake(
    "lt_wrong_tie", "two states count as tied when their g or their h is equal. Only f makes a tie."
)
NO_TIE_BREAK = Mistake("lt_without_tiebreak", "a tie in f is not decided by tiebreak_idx.")
WRONG_TIE_BREAK = Mistake("lt_wrong_tiebreak", "a tie in f is not decided as the handout says.")

UNHASHABLE = shared_mistakes.UNHASHABLE
HASH_NOT_A_NUMBER = Mistake(UNHASHABLE.id, "__hash__ does not return a whole number.")
HASH_DIFFERS = Mistake(
    "hash_differs_for_equal_states",
    "__hash__ uses something that equal states need not share, such as their cost or tiebreak_idx.",
)
EQ_NEVER = Mistake(
    "eq_too_strict",
    "no two states are ever equal. __eq__ is not written yet, does not return its answer, "
    "or compares something that is different in every state, such as tiebreak_idx.",
)
EQ_WITH_COST = Mistake("eq_too_strict", "__eq__ compares dist_from_start, which may differ.")
EQ_ALWAYS = Mistake("eq_always_true", "what __eq__ returns counts as true for every two states.")
EQ_NO_GOALS = Mistake("eq_ignores_goals", "__eq__ does not compare which goals are left.")
EQ_COUNTS_GOALS = Mistake("eq_counts_goals", "__eq__ compares how many goals are left, not which.")
EQ_ONE_WAY = Mistake(
    "eq_goals_one_way",
    "__eq__ checks that one state's goals are among the other's, but not that the two have the "
    "same goals.",
)
EQ_SOME_GOALS = Mistake("eq_some_goals", "__eq__ compares only some of the goals that are left.")
EQ_EITHER = Mistake("eq_either", "__eq__ is true when the cell or the goals agree; both must.")
EQ_NO_POSITION = Mistake("eq_ignores_position", "__eq__ does not compare the whole of .state.")

_RECOMPUTES_H = (
    "Note: {}.__lt__ calls compute_heuristic. That costs no points, but it is slow, and it uses "
    "the heuristic even with --no_heuristic. The constructor keeps the answer in self.h."
)


class _Comparisons(msgspec.Struct):
    """What the probe saw: `before[a][b]` is whether state a < state b."""

    states: list[View]
    before: list[list[bool]]
    computes_h: bool


class _Equalities(msgspec.Struct):
    """What the probe saw: `same[a][b]` is whether the two are equal, or hash alike."""

    states: list[View | None]
    same: list[list[bool]]


class _Ranked(NamedTuple):
    """All that may decide a state's place in the order."""

    g: float
    h: float
    age: int  # Its place in the order of creation.

    @property
    def f(self) -> float:
        return self.g + self.h


_Said = dict[tuple[_Ranked, _Ranked], bool]

# By how much each mistake finds `a` ahead of `b`. Where that is 0, any one tie-break may decide.
_WRONG_LEADS: list[tuple[Mistake, Callable[[_Ranked, _Ranked], float]]] = [
    (BACKWARDS, lambda a, b: a.f - b.f),
    (NO_H, lambda a, b: b.g - a.g),
    (NO_G, lambda a, b: b.h - a.h),
    (NO_F, lambda a, b: 1 if _wins_tie(a, b) else -1),
    (ONE_SIDED, lambda a, b: b.g - a.f),
    (ONE_SIDED, lambda a, b: b.h - a.f),
    (ONE_SIDED, lambda a, b: b.f - a.g),
    (ONE_SIDED, lambda a, b: b.f - a.h),
    (NOT_A_SUM, lambda a, b: (b.g - a.g) or (b.h - a.h)),
    (NOT_A_SUM, lambda a, b: (b.h - a.h) or (b.g - a.g)),
    (NOT_A_SUM, lambda a, b: (b.g - b.h) - (a.g - a.h)),
    (NOT_A_SUM, lambda a, b: b.g * b.h - a.g * a.h),
    (NOT_A_SUM, lambda a, b: 1 if a.g < b.g and a.h < b.h else -1),
    (WRONG_SIGN, lambda a, b: (b.g - b.h) - a.f),
    (WRONG_SIGN, lambda a, b: b.f - (a.g - a.h)),
    (TIED_BY_PART, lambda a, b: (b.f - a.f) * (a.g != b.g)),
    (TIED_BY_PART, lambda a, b: (b.f - a.f) * (a.h != b.h)),
    (NOT_AN_ORDER, lambda a, b: 1 if a.f < b.f or _wins_tie(a, b) else -1),
    (NEEDS_BOTH, lambda a, b: 1 if a.f < b.f and _wins_tie(a, b) else -1),
]


def expect_order(student: Student, case: Case) -> None:
    """Judged by the h that the class itself gives, which another test holds to the handout."""
    sampler = Sampler(student, case)
    answer = _compare(sampler)
    sampler.expect_shape(len(answer.states) == len(sampler.samples))
    sampler.expect_shape(_is_square(answer.before, len(sampler.samples)))
    if answer.computes_h and (note := _RECOMPUTES_H.format(sampler.name)) not in student.remarks:
        student.remarks.append(note)
    states = []
    for age, view in enumerate(answer.states):
        if isinstance(view.cost, str) or isinstance(view.h, str):
            did = "cannot be checked, as this state's f is not a number."
            raise sampler.failure("__lt__", did, sampler.samples[age])
        states.append(_Ranked(view.cost, view.h, age))

    said = {
        (one, other): answer.before[one.age][other.age]
        for one, other in permutations(states, 2)
        if one.f == other.f or not is_close(one.f, other.f)  # A class may allow for rounding.
    }
    if wrong := [pair for pair in said if said[pair] != (_turn(pair[0]) < _turn(pair[1]))]:
        # Show two states that were made by hand if they will do, and two that are not tied.
        by_hand = len(sampler.expect.samples)
        first, second = min(wrong, key=lambda p: (max(p[0].age, p[1].age) >= by_hand, _tied(*p)))
        lines = [
            f"{name}: {answer.states[state.age].position}, dist_from_start {show_number(state.g)}, "
            f"h {show_number(state.h)}, created {'first' if state.age < other.age else 'second'}"
            for name, state, other in (("a", first, second), ("b", second, first))
        ]
        verdict = said[first, second]
        reason = f"__lt__ says that a < b is {verdict}, where {not verdict} is right."
        mistake, signature = _likely_order(said, wrong), f"{sampler.name}.__lt__"
        failure = Failure(f"{sampler.name}.{reason}", *lines, mistake=mistake, signature=signature)
        pair = sorted([first, second], key=lambda state: state.age)
        failure.focus = sampler.focus(
            nth_call("__lt__", pair.index(first)),
            samples=[sampler.samples[state.age] for state in pair],
            estimates=[int(state.h) if state.h % 1 == 0 else state.h for state in pair],
        )
        raise failure


def _compare(sampler: Sampler) -> _Comparisons:
    """If the class cannot work out h yet, or may design it, its states are handed the right one."""
    job = sampler.job("compare", sampler.samples, True, estimates=[])
    answer = None if sampler.problem.consistent_h else sampler.investigate(job, _Comparisons)
    if answer is None or any(isinstance(view.h, str) for view in answer.states):
        estimates = [sampler.facts(sample).h for sample in sampler.samples]
        if not any(estimates):  # Or a __lt__ that leaves h out would pass.
            estimates = [number % 3 for number in range(len(estimates))]
        job = sampler.job("compare", sampler.samples, True, estimates=estimates)
    return sampler.ask(job, _Comparisons)


def _likely_order(said: _Said, wrong: list[tuple[_Ranked, _Ranked]]) -> Mistake | None:
    if len(set(said.values())) == 1:
        return ALWAYS_LESS if all(said.values()) else NEVER_LESS
    if all(_tied(*pair) for pair in wrong):
        unsettled = all(said[a, b] == said[b, a] for a, b in said if _tied(a, b))
        return NO_TIE_BREAK if unsettled else WRONG_TIE_BREAK
    # A class may settle a tie in f before it comes to its mistake.
    untied = {pair: verdict for pair, verdict in said.items() if not _tied(*pair)}
    for mistake, lead in _WRONG_LEADS:
        # Where the lead is 0, the verdict must depend on the tie-break alone.
        level = {(_wins_tie(a, b), verdict) for (a, b), verdict in untied.items() if not lead(a, b)}
        decided = [verdict == (lead(*pair) > 0) for pair, verdict in untied.items() if lead(*pair)]
        if decided and all(decided) and len(level) == len(dict(level)):
            return mistake
    return None


def _turn(state: _Ranked) -> tuple[float, ...]:
    return current_rules().rank(state.f, state.h, state.age)


def _wins_tie(one: _Ranked, other: _Ranked) -> bool:
    return _turn(one)[1:] < _turn(other)[1:]


def _tied(one: _Ranked, other: _Ranked) -> bool:
    return one.f == other.f


def _same(a: Facts, b: Facts) -> bool:
    return a.position == b.position and set(a.goals) == set(b.goals)


_WRONG_EQUALITIES: list[tuple[Mistake, Callable[[Facts, Facts], bool]]] = [
    (EQ_NEVER, lambda a, b: False),
    (EQ_ALWAYS, lambda a, b: True),
    (EQ_WITH_COST, lambda a, b: _same(a, b) and a.cost == b.cost),
    (EQ_NO_GOALS, lambda a, b: a.position == b.position),
    (EQ_COUNTS_GOALS, lambda a, b: a.position == b.position and len(a.goals) == len(b.goals)),
    (EQ_ONE_WAY, lambda a, b: a.position == b.position and set(a.goals) <= set(b.goals)),
    (EQ_ONE_WAY, lambda a, b: a.position == b.position and set(a.goals) >= set(b.goals)),
    (EQ_SOME_GOALS, lambda a, b: a.position == b.position and a.goals[:1] == b.goals[:1]),
    (
        EQ_SOME_GOALS,
        lambda a, b: a.position == b.position and all(map(str.__eq__, a.goals, b.goals)),
    ),
    (EQ_EITHER, lambda a, b: a.position == b.position or set(a.goals) == set(b.goals)),
]


def expect_equality(student: Student, case: Case) -> None:
    expect_all(student, partial(_expect_eq, student, case), partial(_expect_hash, student, case))


def _expect_eq(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    said = _equate(sampler, "__eq__")
    if wrong := [pair for pair in said if said[pair] != _same(*pair)]:
        verdict = said[wrong[0]]
        reason = f"__eq__ says that a == b is {verdict}, where {not verdict} is right."
        raise _about_pair(sampler, reason, wrong[0], _likely_equality(sampler, said, wrong))


def _expect_hash(student: Student, case: Case) -> None:
    sampler = Sampler(student, case)
    try:
        said = _equate(sampler, "__hash__")
    except Failure as failure:
        # These are the words of hash() itself, which was all that the probe called.
        if is_type_error(failure, "unhashable type"):
            failure.mistake = UNHASHABLE
            blame_unhashable(sampler, failure)
        elif is_type_error(failure, "__hash__ method should return an integer"):
            failure.mistake = HASH_NOT_A_NUMBER
        raise
    for pair in said:
        if _same(*pair) and not said[pair]:
            reason = "__hash__ differs for a and b, which should be equal."
            raise _about_pair(sampler, reason, pair, HASH_DIFFERS)


def _equate(sampler: Sampler, method: str) -> dict[tuple[Facts, Facts], bool]:
    samples = sampler.samples
    answer = sampler.ask(sampler.job("equate", samples, False, ask=method), _Equalities)
    sampler.expect_shape(len(answer.states) == len(samples))
    sampler.expect_shape(_is_square(answer.same, len(samples)))
    # A state that get_neighbors made wrongly is for the checks of get_neighbors.
    states = [
        (at, sampler.facts(sample))
        for at, (sample, view) in enumerate(zip(samples, answer.states, strict=True))
        if not sample.walk or (view and view.shows(sampler.facts(sample)))
    ]
    pairs = sorted(permutations(states, 2), key=lambda pair: max(pair[0][0], pair[1][0]))
    return {(a, b): answer.same[one][other] for (one, a), (other, b) in pairs}


def _likely_equality(
    sampler: Sampler, said: dict[tuple[Facts, Facts], bool], wrong: list[tuple[Facts, Facts]]
) -> Mistake | None:
    constructed = set(map(sampler.facts, sampler.constructed))
    if not any(constructed.issuperset(pair) for pair in wrong):  # Only get_neighbors' states fail.
        return wrong_class(sampler)
    said = {pair: verdict for pair, verdict in said.items() if constructed.issuperset(pair)}
    for mistake, equal in _WRONG_EQUALITIES:
        if all(verdict == equal(*pair) for pair, verdict in said.items()):
            return mistake
    elsewhere = all(said[a, b] and a.position != b.position for a, b in wrong if (a, b) in said)
    return EQ_NO_POSITION if elsewhere else None


def _about_pair(
    sampler: Sampler, reason: str, pair: tuple[Facts, Facts], mistake: Mistake | None
) -> Failure:
    lines = [
        f"{name}: {sampler.label(facts)}, dist_from_start {show_number(facts.cost)}"
        for name, facts in zip("ab", pair, strict=True)
    ]
    signature = f"{sampler.name} {mistake.id if mistake else reason}"
    failure = Failure(f"{sampler.name}.{reason}", *lines, mistake=mistake, signature=signature)
    samples = [next(s for s in sampler.samples if sampler.facts(s) is facts) for facts in pair]
    # The probe compares a with itself first, and then with b.
    choose = every_call("__hash__") if mistake is HASH_DIFFERS else nth_call("__eq__", 1)
    failure.focus = sampler.focus(choose, samples=samples)
    return failure


def _is_square(table: list[list[bool]], size: int) -> bool:
    return [len(row) for row in table] == [size] * size
