"""The first wrong step of a breadth-first search, and which mistake would take it."""

from autograder.judging.failure import Mistake
from autograder.judging.runs import Finding
from autograder.judging.search.astar import NO_VISITED
from autograder.judging.search.endings import PARENT_OVERWRITTEN, explain_answer, explain_fault
from autograder.judging.search.run import Search, SearchRun
from autograder.problems import Graph

STACK = Mistake("bfs_uses_a_stack", "the frontier hands out its newest state, not its oldest.")
BY_COST = Mistake("bfs_orders_by_cost", "the frontier is ordered by cost or by h, not by arrival.")
MARKS_LATE = Mistake(
    "marks_on_removal",
    "a state counts as visited only once it leaves the queue, so it joins the queue many times.",
)

# Neither the cheapest of the start's neighbours nor the one of lowest h comes first or last.
_FAN = Graph(["S -5-> A -1-> D", "S -1-> B", "S -3-> C"], "S", ["G"], {"A": 4, "B": 1, "C": 2})
_ORDERINGS = {"S C B A D": STACK, "S A D B C": STACK, "S B C A D": BY_COST}


def explain_bfs(run: SearchRun) -> Finding:
    if finding := explain_answer(run):
        return finding
    finding = _first_repeat(run) or _first_out_of_turn(run)
    path = None if run.reply.fault else run.answer.path
    if finding is None and path and run.paths.cost(path) != run.expect.cost:
        if not isinstance(run.problem, Graph):
            return Finding()
        if mistake := _ORDERINGS.get(run.clue(_FAN).order):
            return Finding(mistake=mistake)
        step = "The states were expanded in the right order, but the path follows other parents."
        return Finding(step, PARENT_OVERWRITTEN)
    return finding or Finding()


breadth_first_search = Search(
    "breadth_first_search", counts_steps=True, explain=explain_bfs, explain_fault=explain_fault
)


def _first_repeat(run: SearchRun) -> Finding | None:
    if not run.over_limit:
        return None
    names = [event.state.identity for event in run.expansions]
    for index, name in enumerate(names):
        if name in names[:index]:
            # Marking on removal at least keeps the start, which leaves first, out of the queue.
            mistake = NO_VISITED if names.count(names[0]) > 1 else MARKS_LATE
            return Finding(f"It expanded {name} a second time.", mistake)
    return None


def _first_out_of_turn(run: SearchRun) -> Finding | None:
    depths = {run.problem.start: 0}
    waiting: list[str] = []
    for event in run.expansions:
        name = event.state.identity
        depth = depths.get(name, 0)
        if waiting and depths[nearest := min(waiting, key=depths.__getitem__)] < depth:
            step = f"It expanded {name}, at depth {depth}, "
            step += f"before {nearest}, at depth {depths[nearest]}."
            on_graph = isinstance(run.problem, Graph)
            return Finding(step, _ORDERINGS.get(run.clue(_FAN).order) if on_graph else None)
        if name in waiting:
            waiting.remove(name)
        for neighbor in event.neighbors:
            if neighbor.identity not in depths:
                depths[neighbor.identity] = depth + 1
                waiting.append(neighbor.identity)
    return None
