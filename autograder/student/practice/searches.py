"""Practice of BFS and A*: which state is taken next, and what is wrong with each of the others."""

from dataclasses import dataclass
from random import Random

from autograder.judging.search.trace import Step, TraceJudge
from autograder.rules import Rules, TieBreak
from autograder.student.practice.exercise import EXERCISES_PER_TOPIC, Exercise, Topic, Turn
from autograder.student.practice.graphs import GOAL, START, DrawnGraph, random_graph

# The quiz states the same rules.
NEIGHBOURS_RULE = (
    "A search starts at S, and follows arrows only forwards. When it takes a state, that state's "
    "neighbours join the frontier in alphabetical order. It stops when it takes G, and not before."
)
BFS_RULE = (
    "BFS takes the state that has waited longest. A state joins the frontier only once, and keeps "
    "its first parent."
)
_TIE_RULES: dict[TieBreak, str] = {
    "older": "the one that joined the frontier first",
    "newer": "the one that joined the frontier last",
    "lower_h": "the one with the lower h, or else the one that joined the frontier first",
}
_QUESTION = "Which state is taken next?"
_LEGEND = {"visited": "taken", "frontier": "on the frontier", "solution": "the path"}
_FEWEST_TURNS = 5


def a_star_rule(rules: Rules) -> str:
    return (
        f"A* takes the state with the lowest f = g + h. On a tie, it takes "
        f"{_TIE_RULES[rules.tie_break]}. If a cheaper route reaches a waiting state, that state "
        "leaves the frontier and joins it again, as the newest. Any other second route is ignored."
    )


@dataclass(frozen=True)
class _Waiting:
    """A state on the frontier."""

    name: str
    route: list[str]
    g: float  # For BFS, in steps.
    h: float
    place: int  # In the order of joining.

    @property
    def f(self) -> float:
        return self.g + self.h

    @property
    def way(self) -> str:
        return " ".join(self.route)

    @property
    def sum(self) -> str:
        return f"f = {self.g} + {self.h} = {self.f}"


class _Bfs:
    """What BFS takes, in words. `due` is the state whose turn it is."""

    by_steps = True

    def rank(self, state: _Waiting) -> tuple[float, ...]:
        return (state.place,)

    def note(self, state: _Waiting) -> str:
        return f"{state.name}, by {state.way}"

    def why_right(self, due: _Waiting, others: list[_Waiting]) -> str:
        return f"{due.name} has waited longest."

    def why_wrong(self, chosen: _Waiting, due: _Waiting) -> str:
        if chosen.g > due.g:
            return (
                f"{chosen.name} is {chosen.g} steps from S, and a state that is nearer is still "
                "waiting. BFS counts steps, whatever they cost."
            )
        if chosen.route[-2] == due.route[-2]:
            why = "Neighbours join in alphabetical order, so another one joined before it"
        else:
            why = f"A neighbour of {due.route[-2]} was already waiting then"
        return (
            f"{chosen.name} joined the frontier when {chosen.route[-2]} was taken. {why}. "
            "Both are equally far from S, so the tests allow either, but a queue gives the older."
        )

    def ending(self, goal: _Waiting) -> str:
        return f"The path is {goal.way}. It has {goal.g} steps, and no path has fewer."


class _AStar:
    """The same for A*."""

    by_steps = False

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def rank(self, state: _Waiting) -> tuple[float, ...]:
        return self._rules.rank(state.f, state.h, state.place)

    def note(self, state: _Waiting) -> str:
        return f"{state.name}, by {state.way}: {state.sum}"

    def why_right(self, due: _Waiting, others: list[_Waiting]) -> str:
        if tied := [other.name for other in others if other.f == due.f]:
            return f"{due.name} has {due.sum}, and wins the tie with {' and '.join(tied)}."
        return f"{due.name} has {due.sum}, which is the lowest."

    def why_wrong(self, chosen: _Waiting, due: _Waiting) -> str:
        facts = f"By the route {chosen.way}, {chosen.name} has {chosen.sum}."
        if chosen.f == due.f:
            tie_rule = _TIE_RULES[self._rules.tie_break]
            return f"{facts} Another state has the same f. On a tie, A* takes {tie_rule}."
        facts += f" Another state has f = {due.f}."
        if chosen.name == GOAL:
            return f"{facts} A cheaper route to G may still be found, so G must wait for its turn."
        if chosen.h < due.h:
            return f"{facts} A low h is not enough: the cost so far, g, counts too."
        if chosen.g < due.g:
            return f"{facts} A low g is not enough: the estimate, h, counts too."
        return f"{facts} A* takes the lowest f, by the cheapest routes that it has found so far."

    def ending(self, goal: _Waiting) -> str:
        return f"The path is {goal.way}. It costs {goal.g}, and no path is cheaper."


def bfs_topic(random: Random) -> Topic:
    exercises = [_exercise(random, _Bfs()) for _ in range(EXERCISES_PER_TOPIC)]
    return Topic("BFS", _QUESTION, [NEIGHBOURS_RULE, BFS_RULE], _LEGEND, exercises)


def a_star_topic(random: Random, rules: Rules) -> Topic:
    exercises = [_exercise(random, _AStar(rules)) for _ in range(EXERCISES_PER_TOPIC)]
    return Topic("A*", _QUESTION, [NEIGHBOURS_RULE, a_star_rule(rules)], _LEGEND, exercises)


def _exercise(random: Random, search: _Bfs | _AStar) -> Exercise:
    """A graph is worth asking about if the run is not short, and A* finds a cheaper route."""
    while True:
        graph = random_graph(random)
        frontiers = _frontiers(graph, search)
        routes = {(state.name, state.way) for frontier in frontiers for state in frontier}
        has_second_route = len(routes) > len(dict(routes))
        if len(frontiers) >= _FEWEST_TURNS and (search.by_steps or has_second_route):
            break
    order = [min(frontier, key=search.rank) for frontier in frontiers]
    taken = [state.name for state in order]
    turns = [_turn(graph, search, taken[:at], frontier) for at, frontier in enumerate(frontiers)]
    last_looks = turns[-1].looks | dict.fromkeys(order[-1].route, "solution")
    return Exercise(graph.svg(shows_h=not search.by_steps), turns, last_looks)


def _frontiers(graph: DrawnGraph, search: _Bfs | _AStar) -> list[list[_Waiting]]:
    """What waits before each turn, as the judge of traces sees it."""
    frontiers: list[list[_Waiting]] = []
    steps: list[Step] = []
    routes: dict[tuple[str, float], list[str]] = {(START, 0): [START]}  # By state and cost.
    while True:
        judge = TraceJudge(graph, search.by_steps)
        judge.judge(steps)
        frontiers.append(
            [
                _Waiting(name, routes[name, g], g, graph.h[name], place)
                for place, (name, g) in enumerate(judge.waiting.items())
            ]
        )
        due = min(frontiers[-1], key=search.rank)
        if due.name == GOAL:
            return frontiers
        moves = graph.moves(due.name).items()
        steps.append(((due.name, due.g, due.h), [(to, due.g + c, graph.h[to]) for to, c in moves]))
        for to, cost in moves:
            routes.setdefault((to, due.g + (1 if search.by_steps else cost)), [*due.route, to])


def _turn(
    graph: DrawnGraph, search: _Bfs | _AStar, taken: list[str], frontier: list[_Waiting]
) -> Turn:
    due = min(frontier, key=search.rank)
    others = [state for state in frontier if state is not due]
    unseen = "No arrow leads to it from a state that has been taken."
    if not taken:
        unseen = "At first, only the start is there."
    replies = {name: f"{name} is not on the frontier yet. {unseen}" for name in graph.places}
    replies |= {name: f"{name} has been taken already." for name in taken}
    replies |= {state.name: search.why_wrong(state, due) for state in others}
    replies[due.name] = search.why_right(due, others) if taken else "A search begins at the start."
    if due.name == GOAL:
        replies[GOAL] += f" It is the goal, so the search stops. {search.ending(due)}"
    looks = dict.fromkeys(taken, "visited") | {state.name: "frontier" for state in frontier}
    hint = "\n".join(["The frontier, in the order of joining:", *map(search.note, frontier)])
    return Turn(due.name, replies, looks, hint)
