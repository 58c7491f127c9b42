"""Sample states, what the golden file says of them, and what the student's class said."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import msgspec

from autograder.golden import Case, Expected
from autograder.judging.failure import Failure, Mistake, show_list, show_number
from autograder.judging.student import Student, events_of
from autograder.problems import MultiGoalMaze, problem_from_json
from autograder.sandbox.job import Fault, Job

Shape = TypeVar("Shape")


class Facts(msgspec.Struct, omit_defaults=True):
    """What is true of a state."""

    position: str
    h: float
    goals: list[str] = []  # Those that are left, sorted; only in a maze with many.
    is_goal: bool = False
    distance: float | None = None  # To the goal, by the cheapest path.
    mistaken: dict[str, float] = {}  # The h that each of some known mistakes would give, by id.
    neighbors: "list[Facts]" = []  # In the order of creation.


class Sample(msgspec.Struct, omit_defaults=True):
    """A state that is constructed at `start` with `goals`, and then taken along `walk`."""

    start: str
    cost: int
    facts: Facts
    goals: list[str] = []
    walk: list[str] = []


class ExpectedStates(Expected, kw_only=True):
    goal_sets: int = 0  # How many sets of goals the walk meets; only for the test of the cache.
    samples: list[Sample]


class View(msgspec.Struct):
    """A student's state. A value that is not a number is words instead."""

    position: str
    goals: list[str]
    cost: float | str
    h: float | str
    serial: float | str


class Seen(msgspec.Struct):
    """A state before and after one call, and what the call returned."""

    before: View
    after: View
    neighbors: list[View] = []
    is_goal: bool = False
    instead: str = ""  # What get_neighbors returned, if not states.


class Sampler:
    """Puts the questions of one case to one of the student's state classes."""

    def __init__(self, student: Student, case: Case) -> None:
        self.student, self.case = student, case
        self.problem = problem_from_json(case.problem)
        self.name = str(self.problem.state_class)
        self.samples = ExpectedStates.of(case).samples
        self.constructed = [sample for sample in self.samples if not sample.walk]

    def ask(
        self,
        probe: str,
        samples: Sequence[Sample],
        shape: type[Shape],
        heuristic: bool,
        **more: Any,
    ) -> Shape:
        recipes = [
            {
                "position": sample.start,
                "cost": sample.cost,
                "use_heuristic": heuristic,
                "goals": sample.goals,
                "walk": sample.walk,
            }
            for sample in samples
        ]
        arguments = {"problem": self.case.problem, "samples": recipes, **more}
        self.job = Job(f"autograder.probes.states:{probe}", ("state",), self.name, arguments)
        self.reply = self.student.ask(self.job)
        begun = [number for number in events_of(self.reply, int) if number in range(len(samples))]
        # The sample that a fault struck on, if one did.
        self.struck = samples[begun[-1]] if begun and self.reply.fault else None
        context = [self.draw(self.struck)] if self.struck else []
        return self.student.read(self.job, self.reply, shape, *context)

    def describe(
        self, method: str, samples: Sequence[Sample], heuristic: bool
    ) -> Iterator[tuple[Sample, Seen]]:
        """Each sample with what was seen of it. A walk that went astray fails in its turn."""
        answers = self.ask("describe", samples, list[Seen | None], heuristic, ask=method)
        self.expect_shape(len(answers) == len(samples))

        def in_turn() -> Iterator[tuple[Sample, Seen]]:
            for sample, seen in zip(samples, answers, strict=True):
                if seen is None:
                    raise self.lost(sample)
                yield sample, seen

        return in_turn()

    def expect_shape(self, as_asked: bool) -> None:
        if not as_asked:
            raise self.student.failure(self.job, Fault("malformed"))

    def lost(self, sample: Sample) -> Failure:
        return self.failure("get_neighbors does not lead along this legal walk.", sample)

    def failure(
        self, reason: str, sample: Sample, *details: str, mistake: Mistake | None = None
    ) -> Failure:
        return Failure(f"{self.name}.{reason}", self.draw(sample), *details, mistake=mistake)

    def draw(self, sample: Sample) -> str:
        facts, problem = sample.facts, self.problem
        heading = f"State: {self.label(facts)}, dist_from_start {sample.cost + len(sample.walk)}"
        if sample.walk:
            heading += f"\nReached through get_neighbors: {show_list([sample.start, *sample.walk])}"
        if isinstance(problem, MultiGoalMaze):
            return f"{heading}\n{problem.draw_state(facts.position, facts.goals)}"
        return f"{heading}\n{problem.draw_position(facts.position) or problem.draw()}"

    def label(self, state: Facts | View) -> str:
        if not isinstance(self.problem, MultiGoalMaze):
            return state.position
        return f"{state.position} with goals left {show_list(state.goals)}"


CHANGES_STATE = Mistake(
    "changes_its_own_state",
    "it edits the state's own data. Lists inside a list are shared unless each one is copied.",
)


def expect_unchanged(sampler: Sampler, method: str, sample: Sample, seen: Seen) -> None:
    before, after = seen.before, seen.after
    if (before.position, before.goals, before.cost) != (after.position, after.goals, after.cost):
        now = f"Afterwards: {sampler.label(after)}, dist_from_start {show_number(after.cost)}"
        reason = f"{method} changed the state that it was called on."
        raise sampler.failure(reason, sample, now, mistake=CHANGES_STATE)
