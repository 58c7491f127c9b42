"""Cases for the state checks: samples made by hand, and a battery drawn at random."""

import math
from collections.abc import Sequence
from random import Random

from autograder.golden import Case
from autograder.judging.states.manhattan import ExpectedDistances
from autograder.judging.states.samples import ExpectedStates, Facts, Sample
from autograder.problems import SearchProblem
from autograder.problems.base import steps_between

SAMPLE_COST = 7  # Not 0 or 1, so that a cost which starts again or stands still shows.
_COSTS = 0, 0, 1, 2, 3, 12, 40, 300
_LONGEST_WALK = 4
_CELL_PAIRS = [
    ((0, 0), (0, 0)),
    ((1, 2), (0, 0)),
    ((0, 0), (2, 1)),
    ((0, 2), (2, 0)),
    ((7, 3), (2, 15)),
]


def at(position: object, *goals: object, walk: Sequence[object] = ()) -> Sample:
    """A sample made by hand."""
    return Sample(str(position), SAMPLE_COST, list(map(str, goals)), list(map(str, walk)))


class Samples:
    """Makes the state cases for one problem. Each takes samples, or the positions of some.

    `pool` holds the states that the battery is made of. Without it there is no battery.
    """

    def __init__(self, name: str, problem: SearchProblem, pool: Sequence[object] = ()) -> None:
        self.name, self.problem = name, problem
        self.pool = sorted(self._facts(pool), key=lambda facts: (len(facts.goals), facts.h))
        self._random = Random(f"{name} {[facts.identity for facts in self.pool]}")

    def states(self, by_hand: Sequence[object], walks: int = 10) -> list[Case]:
        """The battery constructs the whole pool, then takes walks, some of which reach a goal."""
        battery = [_costing(facts, self._random.choice(_COSTS)) for facts in self.pool]
        starts = [facts for facts in self.pool if facts.neighbors]
        starts.sort(key=lambda facts: not any(near.is_goal for near in facts.neighbors))
        starts = starts[:3] + self._random.sample(starts[3:], max(min(walks, len(starts)) - 3, 0))
        battery += [self._walk(facts, to_goal=number < 3) for number, facts in enumerate(starts)]
        return self.case(list(map(_as_sample, by_hand)), battery)

    def order(self, by_hand: Sequence[object]) -> list[Case]:
        """From three states of different h: ties in f both ways round, and near misses."""
        low, middle, high = sorted(self._facts(by_hand), key=lambda facts: facts.h)
        tie = math.ceil(high.h) + 2
        f_values = [(middle, tie), (low, tie), (high, tie), (high, tie - 1), (low, tie + 1)]
        f_values += [(low, tie - 1), (middle, tie), (low, math.ceil(low.h)), (high, 2 * tie)]
        f_values += [(low, 300), (high, 300)]  # Past 256, equal ints are no longer the same object.
        drawn = self._random.choices(self.pool, k=14) if self.pool else []
        battery = [_costing(facts, self._random.randrange(6)) for facts in drawn]
        return self.case([_costing(facts, f - facts.h) for facts, f in f_values], battery)

    def equality(self, by_hand: Sequence[object], look_alikes: Sequence[object] = ()) -> list[Case]:
        """The first state at two costs, and the others, which all differ."""
        first, *others = self._facts(by_hand)
        samples = [_costing(first, 3), *(_costing(facts, 5) for facts in (first, *others))]
        if not self.pool:
            return self.case(samples)
        battery = [_costing(facts, 5) for facts in (first, *self._facts(look_alikes))]
        # What get_neighbors makes must be fit for a dictionary too. A state that a walk reaches
        # may hold its data in other types than a constructed one, so it meets only its twin.
        taken = [Facts.of(self.problem, sample) for sample in samples + battery]
        for facts in reversed(self.pool):
            ends = [near for near in facts.neighbors if near.goals == facts.goals]
            if ends := [end for end in ends if all(end.position != t.position for t in taken)]:
                walk = [ends[0].position]
                battery += [Sample(facts.position, cost, facts.goals, walk) for cost in (2, 4)]
                break
        return self.case(samples, battery)

    def cache(self, sample: Sample) -> list[Case]:
        """One walk in a maze, with the number of sets of goals among the states that it makes."""
        walks = (sample.walk[:steps] for steps in range(len(sample.walk)))
        expanded = self._facts([Sample(sample.start, 0, sample.goals, walk) for walk in walks])
        goal_sets = {tuple(near.goals) for facts in expanded for near in facts.neighbors}
        return self.case([sample], goal_sets=len(goal_sets))

    def case(
        self, samples: list[Sample], battery: Sequence[Sample] = (), goal_sets: int = 0
    ) -> list[Case]:
        expect = ExpectedStates(goal_sets=goal_sets, samples=samples, battery=tuple(battery))
        return [expect.case(self.name, self.problem.to_json())]

    def _facts(self, states: Sequence[object]) -> list[Facts]:
        return [Facts.of(self.problem, _as_sample(state)) for state in states]

    def _walk(self, facts: Facts, to_goal: bool) -> Sample:
        sample = facts.sample
        for _ in range(_LONGEST_WALK if to_goal else self._random.randint(1, _LONGEST_WALK)):
            if facts.neighbors:
                nearest = min(facts.neighbors, key=lambda near: near.h)
                facts = nearest if to_goal else self._random.choice(facts.neighbors)
                sample.walk.append(facts.position)
        return sample


def manhattan_case(rng: Random) -> Case:
    drawn = [
        ((rng.randrange(size), rng.randrange(size)), (rng.randrange(size), rng.randrange(size)))
        for size in [3] * 12 + [10] * 12 + [200] * 6
    ]
    pairs = _CELL_PAIRS + sorted(drawn, key=lambda pair: sum(pair[0] + pair[1]))
    expect = ExpectedDistances([int(steps_between(*pair)) for pair in pairs])
    return expect.case("pairs of cells", {"pairs": pairs})


def _as_sample(state: object) -> Sample:
    return state if isinstance(state, Sample) else at(state)


def _costing(facts: Facts, cost: float) -> Sample:
    return Sample(facts.position, int(cost) if cost % 1 == 0 else cost, facts.goals)
