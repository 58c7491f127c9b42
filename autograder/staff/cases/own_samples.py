"""The sample states of a course's own problem: from every problem, and where a mutant differs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import accumulate, chain, combinations, islice
from random import Random
from typing import Any, NamedTuple

import msgspec

from autograder.errors import KitError
from autograder.golden import Case, Golden
from autograder.judging.states.samples import ExpectedStates, Sample
from autograder.judging.student import Student, events_of
from autograder.part import Part
from autograder.problems import SearchProblem, search_problem_from_json
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Job
from autograder.staff.cases.faulty_searches import simulate
from autograder.staff.cases.samples import SAMPLE_COST, Samples
from autograder.staff.models import Model
from autograder.staff.mutants import ON_ONE_STATE, Mutant, mutants_of

_EXPANSIONS = 600  # Of the search that finds the states near a problem's cheapest path.
_REGION, _POOL, _ON_PATH = 150, 24, 10  # In states.
_FURTHER_PROBLEMS, _FURTHER_STATES = 30, 30  # Drawn only to look for what exposes a mutant.
_MOVES_A_STATE = 8  # Where states have more, fewer of them are tried on the mutants.
_MOST_COMPONENTS = 6
_QUIET_SECONDS = 3  # Some mutants never end.


def region(problem: SearchProblem, rng: Random, size: int = _REGION) -> list[str]:
    """States along a cheapest path, if one is found soon, and then on random walks from those."""
    path = simulate(Model(problem), most=_EXPANSIONS if size == _REGION else size).path
    spread = path[:: -(-len(path) // _ON_PATH)] if path else [problem.start]
    found = dict.fromkeys([*spread, *path[-2:]])
    for _ in range(size):
        position = rng.choice(list(found))
        for _ in range(rng.randint(1, 8)):
            if len(found) < size and (onward := problem.moves(position)):
                found[position := rng.choice(list(onward))] = None
    return list(found)


def varied(problem: SearchProblem, positions: Sequence[str]) -> list[str]:
    """The first of these, then one of each kind: by its moves, by their costs, and by its h."""
    kinds: dict[object, str] = {}
    for position in positions:
        costs = problem.moves(position).values()
        kinds.setdefault((len(costs), frozenset(costs), problem.is_goal(position)), position)
    by_h = {problem.estimate(position): position for position in positions}
    chosen = [*positions[: _ON_PATH + 2], *kinds.values(), *by_h.values(), *positions]
    return list(dict.fromkeys(chosen))[:_POOL]


def states_case(
    name: str, problem: SearchProblem, pool: Sequence[str], by_hand: Sequence[str] = ()
) -> list[Case]:
    """The test of the order of moves needs the state with the most moves to come first."""
    open_states = [position for position in pool if not problem.is_goal(position)]
    most_moves = sorted(open_states, key=lambda position: -len(problem.moves(position)))[:1]
    return Samples(name, problem, pool).states([*dict.fromkeys([*most_moves, *by_hand])], walks=6)


def look_alikes(problem: SearchProblem, positions: Sequence[str]) -> list[str]:
    """Where `.state` is a tuple: for each place in it, two states that agree in all the others."""
    values = {position: problem.arguments(position)[0] for position in positions}
    pairs: dict[int, tuple[str, str]] = {}
    if all(isinstance(value, tuple | list) for value in values.values()):
        for one, other in combinations(positions, 2):
            places = enumerate(zip(values[one], values[other], strict=False))
            if len(differing := [at for at, (a, b) in places if a != b]) == 1:
                pairs.setdefault(differing[0], (one, other))
    return list(dict.fromkeys(chain(*islice(pairs.values(), _MOST_COMPONENTS))))


class MethodCalls(NamedTuple):
    """A method, and some states of one problem to call it on, each with its cost."""

    method: str
    problem: SearchProblem
    states: list[tuple[str, float]]


class Survivor(NamedTuple):
    """A mutant that no visible sample tells from the reference."""

    mutant: Mutant
    exposed_by: MethodCalls | None  # With only the state, or the pair, on which it differs.


def try_mutants(reference: Student, part: Part, golden: Golden) -> tuple[int, list[Survivor]]:
    """How many mutants the reference has, and those that survive the samples of `golden`."""
    rules = part.own_problem
    assert rules is not None
    file = reference.assignment.root / "solution" / "state.py"
    source, mutants = mutants_of(file, part.numeral, rules)
    visible = _differences(reference, source, mutants, list(_visible_trials(golden)))
    survivors = [mutant for mutant in mutants if mutant not in visible]
    further = list(_further_trials(rules, golden)) if survivors else []
    exposed = _differences(reference, source, survivors, further)
    return len(mutants), [Survivor(mutant, exposed.get(mutant)) for mutant in survivors]


def add_exposing_samples(
    golden: Golden, survivors: Sequence[Survivor], check: Callable[[SearchProblem, str], None]
) -> None:
    """`check` is called on each new state."""
    trials = {(t.method, t.problem.text, *t.states): t for _, t in survivors if t}.values()
    for method, problem, states in trials:
        for position, _ in states:
            check(problem, position)
        samples = [Sample(position, cost) for position, cost in states]
        name = f"sample problem {len(golden['states']) + 1}"
        if method not in ON_ONE_STATE:
            group = "order" if method == "__lt__" else "equality"
            golden[group] += Samples(name, problem).case(samples)
            continue
        for at, case in enumerate(golden["states"]):
            if case.problem == problem.to_json():
                expect = ExpectedStates.of(case)
                expect.samples += [each for each in samples if each not in expect.samples]
                golden["states"][at] = expect.case(case.name, case.problem)
                break
        else:
            positions = [sample.start for sample in samples]
            golden["states"] += states_case(name, problem, positions, positions)


def _trials(problem: SearchProblem, states: list[tuple[str, float]]) -> Iterator[MethodCalls]:
    """No test asks for the neighbours of a goal, or of a state that has none."""
    moving = [each for each in states if not problem.is_goal(each[0]) and problem.moves(each[0])]
    for method in ON_ONE_STATE:
        yield MethodCalls(method, problem, moving if method == "get_neighbors" else states)


def _visible_trials(golden: Golden) -> Iterator[MethodCalls]:
    for group, methods in {
        "states": [],
        "order": ["__lt__"],
        "equality": ["__eq__", "__hash__"],
    }.items():
        for case in golden.get(group, []):
            problem, expect = search_problem_from_json(case.problem), ExpectedStates.of(case)
            samples = (*expect.samples, *expect.battery)
            states = [(each.start, each.cost) for each in samples if not each.walk]
            yield from (MethodCalls(method, problem, states) for method in methods)
            yield from () if methods else _trials(problem, states)


def _further_trials(rules: type[SearchProblem], golden: Golden) -> Iterator[MethodCalls]:
    """Many more states of the sample problems, and some of other problems."""
    rng = Random("mutants")
    cases = [*golden.get("states", []), *golden.get("problems", [])]
    texts = dict.fromkeys((case.problem["text"] for case in cases), _REGION)
    longest = max(map(len, texts), default=0)
    size = 1
    for _ in range(_FURTHER_PROBLEMS if rules.random is not SearchProblem.random else 0):
        # Up through the sizes, and again from 1 once they outgrow the problems that are graded.
        if len(text := rules.random(rng, size)) <= longest:
            texts.setdefault(text, _FURTHER_STATES)
        size = size + 1 if len(text) <= longest else 1
    for text, count in texts.items():
        problem = rules(text)
        positions = region(problem, rng, count)
        moves = accumulate(len(problem.moves(position)) for position in positions)
        affordable = max(sum(total <= _MOVES_A_STATE * count for total in moves), 1)
        yield from _trials(problem, [(at, SAMPLE_COST) for at in positions[:affordable]])
        few = [*look_alikes(problem, positions), *positions[:4], positions[0]]
        states: list[tuple[str, float]] = [(position, rng.randrange(4)) for position in few]
        yield from (
            MethodCalls(method, problem, states) for method in ("__lt__", "__eq__", "__hash__")
        )


def _differences(
    reference: Student, source: str, mutants: Sequence[Mutant], trials: Sequence[MethodCalls]
) -> dict[Mutant, MethodCalls | None]:
    """The mutants that differ from the reference, each with where. None if it hangs or crashes."""
    asked = [each._asdict() | {"problem": each.problem.to_json()} for each in trials]
    found: dict[Mutant, MethodCalls | None] = {}
    waiting = list(mutants)
    while waiting:
        arguments = {"source": source, "mutants": list(map(asdict, waiting)), "trials": asked}
        job = Job(
            "autograder.probes.mutants:expose",
            ("state",),
            "A mutant",
            msgspec.to_builtins(arguments),
            quiet_seconds=_QUIET_SECONDS,
            scope=f"{len(waiting)} {len(trials)}",  # One that hangs takes no time from the next.
        )
        reference.begin_test(clock() + reference.assignment.settings.limits.run_seconds)
        reply = reference.ask(job)
        shape: Any = tuple[int, list[int]] | None
        notes = events_of(reply, shape)
        for mutant, note in zip(waiting, notes, strict=False):
            if note:
                trial = trials[note[0]]
                found[mutant] = trial._replace(states=[trial.states[at] for at in sorted(note[1])])
        waiting = waiting[len(notes) :]
        if waiting:
            if not reply.fault or reply.fault.kind not in ("stalled", "memory", "crash"):
                why = reference.failure(job, reply.fault).reason if reply.fault else "No answer."
                raise KitError(f"The mutants of the reference could not be tried. {why}")
            found[waiting.pop(0)] = None
    return found
