"""The questions on BFS and A*: give the order and the path, and find the first wrong step."""

from collections.abc import Sequence
from random import Random

from autograder.staff.quiz.by_hand import BY_COST, BY_G, BY_H, STACK, Algorithm, Method, Step
from autograder.staff.quiz.question import QuizAnswer, QuizQuestion
from autograder.student.practice.graphs import GOAL, DrawnGraph, random_graph

# So that every copy is the same work: how many states are taken, and how many are on the path.
_SIZES = {"BFS": (8, 4), "A*": (6, 5)}
_TRACE_STEPS = 6
_WRONG_STEPS = 3, 4, 5
_GRAPHS_PER_FAULT = 150

Row = tuple[str, str]  # Of a trace: what is taken, and the frontier afterwards.


def order_and_path(random: Random, algorithms: Sequence[Algorithm]) -> QuizQuestion:
    while True:
        graph = random_graph(random)
        # A* comes last, and is the harder one to suit.
        if all(_suits(graph, algorithm) for algorithm in reversed(algorithms)):
            break
    answers, blanks = [], []
    for letter, algorithm in zip("ab", algorithms, strict=False):
        wrong = {why: _outcome(method.run(graph)) for why, method in algorithm.mistakes.items()}
        steps = algorithm.right.run(graph)
        note = f"{algorithm.name}."
        if algorithm.uses_f:
            note += f" The f values are {', '.join(str(s.taken.g + s.taken.h) for s in steps)}."
        answers.append(QuizAnswer(_outcome(steps), wrong, note))
        label = f"({letter}) {algorithm.name}" if len(algorithms) > 1 else algorithm.name
        blanks += [f"{label} order", f"{label} path"]
    task = (
        f"Run {' and '.join(algorithm.name for algorithm in algorithms)}. Give the order of "
        "expansion: each state that is taken, from S to G. Then give the path that is returned."
    )
    shows_h = any(algorithm.uses_f for algorithm in algorithms)
    return QuizQuestion(task, graph.svg(shows_h), answers, blanks)


def _suits(graph: DrawnGraph, algorithm: Algorithm) -> bool:
    steps = algorithm.right.run(graph)
    if (len(steps), len(steps[-1].taken.path)) != _SIZES[algorithm.name]:
        return False
    right = _outcome(steps)
    return all(_outcome(method.run(graph)) != right for method in algorithm.mistakes.values())


def _outcome(steps: list[Step]) -> str:
    order = " ".join(step.taken.name for step in steps)
    return f"order {order}; path {' '.join(steps[-1].taken.path)}"


def first_wrong_step(random: Random, algorithm: Algorithm) -> QuizQuestion:
    """The step is chosen first, so that each is as likely as the others to be the answer."""
    number = random.choice(_WRONG_STEPS)
    while True:
        # Some faults cannot first show at this step, so each gets only so many tries.
        fault = random.choice(list(algorithm.mistakes))
        for _ in range(_GRAPHS_PER_FAULT):
            if question := _faulty_trace(random_graph(random), algorithm, fault, number):
                return question


def _faulty_trace(
    graph: DrawnGraph, algorithm: Algorithm, fault: str, number: int
) -> QuizQuestion | None:
    """The question, if `fault` first shows at step `number` on this graph."""

    def rows_of(method: Method) -> list[Row]:
        return [_row(step, algorithm.uses_f) for step in method.run(graph)[:_TRACE_STEPS]]

    trace = rows_of(algorithm.mistakes[fault])
    if len(trace) < _TRACE_STEPS:
        return None
    rows = rows_of(algorithm.right)
    if _first_difference(trace, rows) != number or rows[number - 1][0] == GOAL:
        return None
    right = _verdict(trace, rows)
    wrong = {why: _verdict(trace, rows_of(method)) for why, method in algorithm.mistakes.items()}
    if any(wrong.get(why) == right for why in (BY_H, BY_G, STACK, BY_COST)):
        return None
    frontier = "Frontier afterwards, A to Z" + (", with f" if algorithm.uses_f else "")
    table = [("Step", "Takes", frontier), *((str(at), *row) for at, row in enumerate(trace, 1))]
    return QuizQuestion(
        f"A faulty {algorithm.name} began like this. Which is the first row with anything wrong "
        "in it? What should that row say?",
        graph.svg(shows_h=algorithm.uses_f),
        [QuizAnswer(right, wrong, f"The fault in the trace: {fault}")],
        ["Step", "Takes", "Frontier"],
        table,
    )


def _row(step: Step, with_f: bool) -> Row:
    """The frontier is sorted by name, so that its order neither helps nor can be wrong."""
    entries = (f"{at.name} {at.g + at.h}" if with_f else at.name for at in step.frontier)
    return step.taken.name, ", ".join(sorted(entries)) or "empty"


def _first_difference(trace: list[Row], expected: list[Row]) -> int | None:
    pairs = enumerate(zip(trace, expected, strict=False), 1)
    return next((number for number, (one, other) in pairs if one != other), None)


def _verdict(trace: list[Row], expected: list[Row]) -> str:
    """What a student answers who would have written the `expected` rows."""
    if (number := _first_difference(trace, expected)) is None:
        return "no step is wrong"
    taken, frontier = expected[number - 1]
    return f"step {number}; takes {taken}; frontier {frontier}"
