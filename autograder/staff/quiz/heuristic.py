"""The question on h: is it admissible, is it consistent, and where is it not?"""

from random import Random

from autograder.staff.quiz.question import QuizAnswer, QuizQuestion
from autograder.student.practice.graphs import GOAL, DrawnGraph, consistent_h, random_graph

_COLUMNS, _EDGES = (1, 2, 2, 1), 8
_BAD_ARROWS = 2
_ESTIMATES_PER_GRAPH = 20
_TASK = (
    "An h is admissible if it is never more than the cheapest cost from its state to G. It is "
    "consistent if it never drops along an arrow by more than that arrow's cost. Judge this "
    "h, and name every state and every arrow where it fails."
)
_BLANKS = "Admissible?  yes / no.  States:", "Consistent?  yes / no.  Arrows:"

Arrow = tuple[str, str]


def judge_h(random: Random) -> QuizQuestion:
    """In about half of the copies h is admissible. In the others, it is too high at one state."""
    too_high = random.choice([0, 1])
    while True:
        graph = random_graph(random, _COLUMNS, _EDGES)
        true_cost = consistent_h(graph.edges, lambda: 0)
        for _ in range(_ESTIMATES_PER_GRAPH):
            for name in graph.edges:
                graph.h[name] = max(1, true_cost[name] + random.randint(-5, 2 * too_high))
            if answer := _answer(graph, true_cost, too_high):
                return QuizQuestion(_TASK, graph.svg(), [answer], _BLANKS)


def _answer(graph: DrawnGraph, true_cost: dict[str, float], too_high: int) -> QuizAnswer | None:
    """None unless h fails in the usual number of places, and every mistake gets that wrong."""
    h, names = graph.h, sorted(graph.edges)
    costs = {(at, to): cost for at in names for to, cost in graph.edges[at].items()}
    drops = {(at, to): h[at] - h[to] for at, to in costs}
    states = [name for name in names if h[name] > true_cost[name]]
    arrows = [arrow for arrow in costs if drops[arrow] > costs[arrow]]
    if (len(states), len(arrows)) != (too_high, _BAD_ARROWS):
        return None
    wrong = {
        "Thinks that h may not equal the cheapest cost.": _in_words(
            [name for name in names if h[name] >= true_cost[name]], arrows
        ),
        "Thinks that a drop may not equal the arrow's cost.": _in_words(
            states, [arrow for arrow in costs if drops[arrow] >= costs[arrow]]
        ),
        "Checks how much h rises along an arrow, not how much it drops.": _in_words(
            states, [arrow for arrow in costs if -drops[arrow] > costs[arrow]]
        ),
        "Thinks that h is consistent wherever it is admissible.": _in_words(
            states, [arrow for arrow in arrows if arrow[0] in states]
        ),
        "Thinks that h is too high wherever it is not consistent.": _in_words(
            sorted({*states, *(at for at, _ in arrows)}), arrows
        ),
    }
    right = _in_words(states, arrows)
    if right in wrong.values():
        return None
    cheapest = ", ".join(f"{name} {true_cost[name]}" for name in names)
    return QuizAnswer(right, wrong, f"The cheapest costs to {GOAL} are {cheapest}.")


def _in_words(states: list[str], arrows: list[Arrow]) -> str:
    admissible = f"not admissible at {', '.join(states)}" if states else "admissible"
    places = ", ".join(f"{at}->{to}" for at, to in arrows)
    return f"{admissible}; " + (f"not consistent on {places}" if arrows else "consistent")
