"""Graphs that ask as much of a search as the assignment's problems do.

Later parts forgive a wrong search, so all that they would meet has to show in its own part: long
paths, many states, states that hide their names, and ties. These graphs are the same in every
course, so no golden file holds them.
"""

from autograder.golden import Case
from autograder.judging.failure import Failure, Mistake
from autograder.judging.search.battery import steps_on
from autograder.judging.search.checks import expect_optimal_path, expect_optimal_path_and_effort
from autograder.judging.search.run import ExpectedSearch, Search, SearchRun
from autograder.judging.search.stand_in import RunWithRightPath
from autograder.judging.search.tie_order import expect_tie_order
from autograder.judging.search.trace import TraceJudge
from autograder.judging.student import Student
from autograder.problems.graph import BoardGraph, Graph, LargeGraph
from autograder.rules import current_rules

KEYED_BY_POSITION = Mistake(
    "keyed_by_position",
    "states are recorded or compared by their .state. That may be a list, and two different "
    "states may share it. Use the state itself as the key.",
)

LONG = LargeGraph(size=499, branches=1)  # Its path has 500 steps.
WIDE = LargeGraph(size=12_000, branches=3)  # Its frontier grows to 8,000 states.
_DETOUR = ["S -1-> A -1-> B -1-> A2 -1-> G", "A2 -9-> X"]
_TIED = {"D": 2, "A": 4, "E": 1, "B": 3, "C": 2}  # The h of each. Neither that nor the name sorts.


def expect_large_graphs(student: Student, search: Search) -> None:
    for case in large_case(LONG, search), large_case(WIDE, search):
        run = search(student, case)
        if (expanded := run.answer.unfinished) is None:
            expect_optimal_path_and_effort(run)
        else:
            _expect_right_so_far(run, expanded)


def expect_long_path(student: Student, search: Search) -> None:
    """For a test of the path. A search that does not get to the goal is left to another test."""
    case = large_case(LONG, search)
    try:
        run = search(student, case)
        if run.answer.unfinished is None:
            expect_optimal_path(run)
    except Failure:
        if RunWithRightPath(student, case, search).has_arrived:
            raise


def expect_states_told_apart(student: Student, search: Search) -> None:
    expect = ExpectedSearch(cost=4, expanded=4, must=0, may=5, path=["S", "A", "B", "A2", "G"])
    graphs = (kind(_DETOUR, "S", ["G"], {}).to_json() for kind in (Graph, BoardGraph))
    named, hidden = (search(student, expect.case("states that look alike", g)) for g in graphs)
    try:
        expect_optimal_path(hidden)
    except Failure as failure:
        expect_optimal_path(named)  # If this fails too, the mistake is another one.
        failure.mistake, failure.signature = KEYED_BY_POSITION, None
        student.ask(hidden.job)  # It is the one that --debug should run again.
        raise


def expect_ties_in_order(student: Student, search: Search) -> None:
    """Five states tie on f, and only the last in turn leads to the goal."""
    serials = {name: serial for serial, name in enumerate(_TIED)}
    order = sorted(_TIED, key=lambda name: current_rules().rank(5, _TIED[name], serials[name]))
    routes = [f"S -{5 - h}-> {name}" for name, h in _TIED.items()]
    graph = Graph([*routes, f"{order[-1]} -5-> G", "S -20-> X"], "S", ["G"], _TIED)
    path = ["S", order[-1], "G"]
    expect = ExpectedSearch(graph.path_cost(path), 6, 0, 7, path, sequence=["S", *order])
    expect_tie_order(search(student, expect.case("ties on f", graph.to_json())))


def large_case(graph: LargeGraph, search: Search) -> Case:
    path = graph.best_path
    # Besides the tree there are F, G and X. A* must expand F, and BFS may stop before it.
    must = graph.size if search.counts_steps else graph.size + 1
    expect = ExpectedSearch(len(path) - 1, graph.size + 1, must, graph.size + 3, path)
    name = f"a path of {len(path) - 1} steps" if graph.branches == 1 else f"{graph.size:,} states"
    return expect.case(name, graph.to_json())


def _expect_right_so_far(run: SearchRun, expanded: list[tuple[str, float]]) -> None:
    """Time never decides between two right searches."""
    assert isinstance(run.problem, Graph)
    judge = TraceJudge(run.problem, run.search.counts_steps)
    if wrong := judge.judge(steps_on(run.problem, expanded)):
        raise run.failure("took a wrong step, and then ran out of time.", wrong.why)
    run.student.remarks.append(f"{run.case.name}: slow, but all {len(expanded):,} steps were right")
