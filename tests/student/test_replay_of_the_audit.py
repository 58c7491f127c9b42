"""The replay page names the right first wrong step for every entry of the standard audit.

What is right comes from a naive judge written here, which asks the reference's own state classes
for the moves and for h. It shares no rule with the judge behind the page.
"""

import re
import runpy
import sys
from dataclasses import replace
from functools import cache, partial
from math import inf

import msgspec
import pytest

from autograder.assignment import load_assignment
from autograder.grading import Grading
from autograder.judging.search.battery import run_battery, steps_on
from autograder.judging.search.diagnosis import best_first_search, breadth_first_search
from autograder.problems import Graph, MultiGoalMaze, Puzzle, SingleGoalMaze
from autograder.sandbox.job import Job
from autograder.staff.audit import upload_of
from autograder.student.replay import graded
from autograder.student.replay.page import Ending, write_page
from tests.support import ROOT
from tests.support.browser import chromium, opened

pytestmark = pytest.mark.slow

MAZES = ROOT / "data" / "mazes"
PROBLEMS = {
    "eight_puzzle": Puzzle("125374608"),
    "grid_single": SingleGoalMaze((MAZES / "grid_single" / "small").read_text().splitlines()),
    "grid_multi": MultiGoalMaze((MAZES / "grid_multi" / "small").read_text().splitlines()),
}


def naive_judge(problem, classes, steps, path, is_bfs):
    facts, start = cache(partial(facts_of, problem, classes)), problem.start_identity
    path = None if path and problem.path_fault(path) else path
    best, pushed, done = {start: 0}, {(start, 0)}, set()

    def lowest():
        waiting = (
            (state, g) for state, g in best.items() if (state, g) not in done or facts(state)[2]
        )
        return min((g + (0 if is_bfs else facts(state)[1]) for state, g in waiting), default=inf)

    if steps and not is_bfs and steps[0][0][0] == start and steps[0][0][2] != facts(start)[1]:
        return 0
    for number, ((state, g, _), neighbors) in enumerate(steps, 1):
        cost = best.get(state) if is_bfs else g
        if (state, cost) not in pushed - done:
            return number
        moves, h, _ = facts(state)
        right = {(near, g + step, facts(near)[1]) for near, step in moves.items()}
        if cost + (0 if is_bfs else h) > lowest() or set(map(tuple, neighbors)) != right:
            return number
        done.add((state, cost))
        for near, step in moves.items():
            if (new := cost + (1 if is_bfs else step)) < best.get(near, inf):
                best[near] = new
                pushed.add((near, new))
    if path is None:
        return None
    if not path:
        return len(steps) + 1 if lowest() < inf else None
    cost = len(path) - 1 if is_bfs else problem.path_cost(path)
    is_dear = any(g < cost and facts(state)[2] for state, g in best.items())
    return len(steps) + 1 if is_dear or lowest() < cost - is_bfs else None


def facts_of(problem, classes, identity):
    """A state's moves with their costs, its h, and whether it is a goal."""
    if isinstance(problem, Graph):
        return (
            problem.edges.get(identity, {}),
            problem.h.get(identity, 0),
            identity in problem.goals,
        )
    state = problem.state_at(classes[problem.state_class], identity, 0, True)
    moves = {problem.identity(near): near.dist_from_start for near in state.get_neighbors()}
    return moves, state.h, state.is_goal()


def problem_for(student, search):
    """The battery's smallest graph on which either judge finds a wrong step, or else a maze."""
    for trial in run_battery(student, search):
        graph, steps = trial.graph, steps_on(trial.graph, trial.seen.expanded)
        path = trial.seen.returned.path
        if naive_judge(graph, None, steps, path, search.counts_steps) or trial.wrong_step:
            return graph
    return PROBLEMS["grid_single"]


def shown_and_right(page, student, part, classes, file):
    search = breadth_first_search if part == "bfs" else best_first_search
    problem = PROBLEMS.get(part) or problem_for(student, search)
    arguments = {"function": search.function, "problem": problem.to_json(), "use_heuristic": True}
    modules = ("search", "state") if problem.state_class else ("search",)
    arguments |= {"after": None, "traced": True}
    job = Job("autograder.probes.search:run_search", modules, search.function, arguments, 300)
    replay = graded.replay_of(job, None, student.assignment.provided("utils"))
    picture, recorded = graded.record(student, job, replay, first_step=1000)  # With no lines.
    write_page(file, picture, Ending("", "", "wrong", ""), recorded.events, {})
    page.goto(file.as_uri())
    # One call, since a locator would first load Playwright's own script into each page.
    why, where = page.evaluate("['why', 'where'].map(id => document.getElementById(id).innerText)")
    assert why
    if shown := re.match(r"Step (\d+) is the first wrong step\. \S", why):
        assert re.match(rf"Step {shown[1]}\b", where)

    reply = student.ask(job)
    steps = [(s[:3], [n[:3] for n in near]) for kind, s, near in reply.events if kind == "expand"]
    path = (reply.value or {}).get("path")
    return shown and int(shown[1]), naive_judge(problem, classes, steps, path, search.counts_steps)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    blank = tmp_path_factory.mktemp("pages") / "blank.html"
    blank.touch()
    with chromium() as browser, opened(browser, blank) as page:
        yield page


@pytest.mark.parametrize("part_id", ["bfs", "best_first", *PROBLEMS])
def test_every_entry(page, part_id, tmp_path, monkeypatch):
    assignment = load_assignment(ROOT)
    limits = msgspec.structs.replace(assignment.settings.limits, stall_seconds=2)
    settings = msgspec.structs.replace(assignment.settings, limits=limits)
    [part] = (part for part in assignment.parts if part.id == part_id)
    assignment = replace(assignment, settings=settings, parts=(part,))
    for name in "utils", "maze":
        monkeypatch.setitem(sys.modules, name, assignment.provided(name))
    classes = runpy.run_path(str(ROOT / "solution" / "state.py"))

    shown, right = {}, {}
    entries = part.module("staff.catalogue").ENTRIES
    for number, entry in enumerate(entries):
        with Grading(assignment, upload_of(assignment, part, entry), []).open(
            graded.RECORDER
        ) as student:
            student.begin_test(deadline=inf)
            both = shown_and_right(page, student, part_id, classes, tmp_path / f"{number}.html")
        shown[entry.name], step = both
        right[entry.name] = None if entry.is_right else step
    assert shown == right
    # The rest crash, return something that is no path, or make a mistake that no trace shows.
    steps = [shown[entry.name] for entry in entries if not entry.is_right]
    assert steps.count(None) < len(steps) / 2
