"""The cases of a search problem of a course's own, made from its rules alone."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from random import Random

from autograder.errors import KitError
from autograder.golden import Case, Golden, listed_problems
from autograder.judging.failure import Failure, Mistake
from autograder.judging.search.diagnosis import best_first_search
from autograder.judging.search.run import ExpectedSearch
from autograder.judging.states.comparing import expect_order
from autograder.judging.states.goal import expect_goal_test
from autograder.judging.states.heuristic import expect_heuristic
from autograder.judging.states.moves import expect_move_order, expect_neighbors
from autograder.judging.student import Student
from autograder.part import RULES_FILE, naming_the_line_in
from autograder.probes.plain import LONGEST_POSITION
from autograder.problems import Problem, SearchProblem
from autograder.problems.search_problem import read_problems
from autograder.staff.cases.builder import Builder
from autograder.staff.cases.faulty_searches import STYLES, is_fair, other_tie_breaks, simulate
from autograder.staff.cases.samples import Samples
from autograder.staff.cases.searches import search_case, smallest_first
from autograder.staff.models import Model, Moves

# In expansions.
_TINY, _SMALL, _MEDIUM, _LARGE = range(3, 15), range(15, 60), range(60, 200), range(200, 600)
_FOR_TIES = range(5, 60)
_MOST_DRAWS, _LARGEST_SIZE, _PATIENCE = 600, 100, 40
_POOL = 24
_ROUNDINGS = 12  # A tie that rounding decides outlasts them all once in 4,096 times.


def public(builder: Builder) -> Golden:
    return _cases(builder, [] if _has_listed(builder) else [_TINY, _SMALL, _MEDIUM, _LARGE])


def hidden(builder: Builder) -> Golden:
    return _cases(builder, [_SMALL, _MEDIUM, _LARGE])


def _has_listed(builder: Builder) -> bool:
    return bool(listed_problems(builder.assignment, builder.part, builder.hidden))


def _cases(builder: Builder, sizes: Sequence[range]) -> Golden:
    rules, utils = builder.part.own_problem, builder.assignment.provided("utils")
    assert rules is not None
    with _naming_the_rules(builder):
        drawer = _Drawer(rules, builder.random)
        groups = _state_cases(builder, [drawer.draw(_TINY), drawer.draw(_SMALL)])
        problems = [
            (f"problem {number}", drawer.draw(size, prefer=_spares_subtle_slips))
            for number, size in enumerate(sizes, 1)
        ]
        if _has_listed(builder):
            problems += builder.listed(lambda path: read_problems(rules, path, utils))
        groups["problems"] = smallest_first([_search_case(builder, *each) for each in problems])
        groups["tie_order"] = [
            _tie_order_case(builder, f"tie order {number}", drawer) for number in (1, 2)
        ]
        if rules.designed_heuristics():  # More problems for `designed_cases` to choose from.
            groups["designed"] = [
                Case(f"small problem {number}", drawer.draw(size).to_json(), {})
                for number, size in enumerate([_SMALL, _MEDIUM, _LARGE] * 2, 1)
            ]
    return groups


@contextmanager
def _naming_the_rules(builder: Builder) -> Iterator[None]:
    """Tell what is wrong in the rules file, without the kit's own frames."""
    file = builder.assignment.root / "parts" / builder.part.id / RULES_FILE
    try:
        with naming_the_line_in(file):
            yield
    except _BadRules as error:
        raise KitError(f"{file}: {error}") from None


class _BadRules(Exception):
    """The rules contradict themselves, or give nothing to grade with."""


class _Drawer:
    """Finds, by trial, the `size` at which the rules draw problems of a given difficulty."""

    def __init__(self, rules: type[SearchProblem], rng: Random) -> None:
        self._rules, self._rng, self._size = rules, rng, 1
        self._taken: set[str] = set()

    def draw(
        self,
        expansions: range,
        need: Callable[[Model], bool] = lambda model: True,
        prefer: Callable[[Model], bool] = lambda model: True,
    ) -> SearchProblem:
        """A new problem that has what is needed, and if possible the size and what is preferred."""
        fitting: list[SearchProblem] = []
        smaller: dict[int, SearchProblem] = {}  # By their expansions.
        for _ in range(_MOST_DRAWS):
            problem = self._random_problem()
            run = simulate(model := Model(problem), most=expansions.stop)
            count = len(run.expanded)
            if count >= expansions.stop:
                self._size = max(self._size - 1, 1)
            elif count < expansions.start:
                self._size = min(self._size + 1, _LARGEST_SIZE)
            if len(run.path) < 2 or problem.text in self._taken or not need(model):
                continue
            if count < expansions.start:
                smaller[count] = problem
            elif prefer(model):
                fitting = [problem]
                break
            else:
                fitting.append(problem)
                if len(fitting) == _PATIENCE:
                    break
        if not fitting and not smaller:
            raise _BadRules(
                f"random: {_MOST_DRAWS} draws gave no new problem that A* solves, with at least "
                f"one move, in fewer than {expansions.stop} expansions. Make size 1 easier, and "
                "let the problems vary."
            )
        problem = fitting[0] if fitting else smaller[max(smaller)]
        self._taken.add(problem.text)
        return problem

    def _random_problem(self) -> SearchProblem:
        text = self._rules.random(self._rng, self._size)
        if not isinstance(text, str):
            raise _BadRules(f"random: must return the text of a problem, not {text!r}.")
        problem = self._rules(text)
        _check_rules(problem, problem.start)
        return problem


def _check_rules(problem: SearchProblem, position: str) -> None:
    if not isinstance(position, str) or len(position) > LONGEST_POSITION:
        raise _BadRules(f"a position is a str of up to {LONGEST_POSITION} characters: {position!r}")
    if (read_back := problem.position(problem.arguments(position)[0])) != position:
        raise _BadRules(
            f"position must undo arguments, but {position!r} comes back as {read_back!r}."
        )
    if not isinstance(drawing := problem.draw_position(position), str):
        raise _BadRules(f"draw_position: must return a text, not {drawing!r}.")
    for name in (
        "wrong_estimates",
        "wrong_goal_tests",
    ):  # Or only a student's failure would run them.
        for mistake, formula in getattr(problem, name):
            value = formula(problem, position)
            if not isinstance(mistake, Mistake) or not isinstance(value, int | float):
                raise _BadRules(
                    f"{name}: each entry is a Mistake and a function that gives a number or a "
                    f"bool, but one has {mistake!r} and gives {value!r}."
                )
    moves, h = problem.moves(position), problem.estimate(position)
    if not isinstance(moves, dict) or not all(isinstance(target, str) for target in moves):
        raise _BadRules(f"moves: must return a dict from position to cost, not {moves!r}.")
    if not isinstance(h, int | float) or h < 0 or (h and problem.is_goal(position)):
        raise _BadRules(
            f"estimate: must be 0 at a goal and never less, but is {h!r} at {position}."
        )
    for target, cost in moves.items():
        if not isinstance(cost, int | float) or cost <= 0:
            raise _BadRules(
                f"moves: from {position} to {target} must cost more than 0, not {cost!r}."
            )
        if h - problem.estimate(target) > cost + 1e-9:
            raise _BadRules(
                f"estimate: falls from {h:g} at {position} to {problem.estimate(target):g} at "
                f"{target}, by more than that move's cost of {cost:g}. A* needs a consistent h."
            )


def _state_cases(builder: Builder, problems: Sequence[SearchProblem]) -> Golden:
    groups: Golden = {"states": []}
    for number, problem in enumerate(problems, 1):
        pool = _some_states(problem, builder.random)
        for position in pool:
            _check_rules(problem, position)
        open_states = [position for position in pool if not problem.is_goal(position)]
        most_moves = max(open_states, key=lambda position: len(problem.moves(position)))
        samples = Samples(f"sample problem {number}", problem, pool)
        groups["states"] += samples.states([most_moves], walks=6)
    if not builder.hidden:
        by_h = sorted(pool, key=problem.estimate)
        groups["order"] = samples.order([by_h[0], by_h[len(by_h) // 2], by_h[-1]])
        groups["equality"] = samples.equality(pool[:4], pool[4:12])
    # These say which method differs from the rules, where a search could only fail.
    checks: list[Callable[[Student, Case], None]]
    checks = [expect_neighbors, expect_move_order, expect_goal_test, expect_heuristic]
    pairs = [*product(checks, groups["states"]), *product([expect_order], groups.get("order", []))]
    try:
        for check, case in pairs:
            check(builder.reference, case)
    except Failure as failure:
        other = "[rules] in assignment.toml" if check is expect_order else "these rules"
        lines = [f"{other} and the reference in solution/ disagree.", failure.reason]
        raise _BadRules("\n".join([*lines, *failure.details])) from None
    return groups


def _some_states(problem: SearchProblem, rng: Random) -> list[str]:
    """Both ends of a cheapest path, and states on random walks from it."""
    path = simulate(Model(problem)).path
    pool = dict.fromkeys([*path[:3], *path[-3:]])
    for _ in range(10 * _POOL):
        if len(pool) < _POOL and (onward := problem.moves(rng.choice(list(pool)))):
            pool[rng.choice(list(onward))] = None
    return list(pool)


def _spares_subtle_slips(model: Model) -> bool:
    return is_fair(model, 0, _LARGE.stop)


def _search_case(builder: Builder, name: str, problem: SearchProblem, **more: bool) -> Case:
    case = search_case(builder, best_first_search, name, problem, **more)
    expect, model = ExpectedSearch.of(case), Model(problem)
    if expect.cost is None:
        raise KitError(f"{name}: cannot be graded: it has no solution.")
    problem.draw(expect.path)  # Or a bug in it would first show in a student's report.
    # Where moves differ in cost, a right search may expand many states a second time.
    counts = (len(simulate(model, style, most=10 * expect.may).expanded) for style in STYLES)
    expect.may = max(expect.may, *counts)
    return expect.case(name, case.problem)


def _tie_order_case(builder: Builder, name: str, drawer: _Drawer) -> Case:
    def order(model: Model, slip: str = "") -> list[str]:
        return simulate(model, slip, most=2 * _FOR_TIES.stop).sequence

    def has_one_order(model: Model) -> bool:
        """However a right search keeps its frontier, and however its sums are rounded."""
        right = order(model)
        return all(order(model, style) == right for style in STYLES) and all(
            order(_Rounded(model.problem, seed)) == right for seed in range(_ROUNDINGS)
        )

    def shows_other_tie_breaks(model: Model) -> bool:
        return sum(order(model, slip) != order(model) for slip in other_tie_breaks()) >= 2

    problem = drawer.draw(_FOR_TIES, need=has_one_order, prefer=shows_other_tie_breaks)
    case = _search_case(builder, name, problem, with_sequence=True)
    if ExpectedSearch.of(case).sequence != order(Model(problem)):
        raise builder.disagreement(name, "It does not break ties as the handout says.")
    return case


class _Rounded(Model):
    """The same problem, with the last digits changed of each number that a float cannot hold."""

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem)
        self._rng = Random(seed)

    def moves(self, node: str) -> Moves:
        return [(target, self._nudged(cost)) for target, cost in super().moves(node)]

    def h(self, node: str) -> float:
        return self._nudged(super().h(node))

    def _nudged(self, value: float) -> float:
        is_exact = math.ldexp(value, 20) % 1 == 0
        return value if is_exact else value * (1 + self._rng.uniform(-1e-12, 1e-12))
