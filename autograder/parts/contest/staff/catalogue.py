"""Known right and wrong ways to write contest.py. Right ones reach the top tiers."""

from autograder.api import Edit, Entry, append, body, right, swap, wrong

FILE = "contest.py"
H, TOUR = f"{FILE} make_heuristic", f"{FILE} short_tour"
_NEAREST = "min(apart[goal][cell] for goal in goals)"
_ESTIMATE = f"{_NEAREST} + tree(goals)"
_NO_KICKS = swap(TOUR, "range(150)", "range(0)")
_EXACT = """
apart = {goal: distances_from(maze, goal) for goal in maze.waypoints}

@cache
def h(cell, goals):
    return min((apart[goal][cell] + h(goal, goals - {goal}) for goal in goals), default=0)

return h
"""
_MANHATTAN = """
def distances_from(maze, source):
    cells = ((row, col) for row in range(maze.size.y) for col in range(maze.size.x))
    return {cell: abs(cell[0] - source[0]) + abs(cell[1] - source[1]) for cell in cells}
apart = {"""
USUAL_H = swap(H, "\n    apart = {", _MANHATTAN.replace("\n", "\n    "))
_STRAIGHT = """row, col = tour[-1]
            down, right = stops[stop][0] - row, stops[stop][1] - col
            step = (row + down // abs(down), col) if down else (row, col + right // abs(right))
            tour.append(step)"""
_STEP = "tour.append(min(maze.neighbors(*tour[-1]), key=apart[stop].__getitem__))"


def _h(name: str, cause: str, *edits: Edit) -> Entry:
    return wrong(name, cause, (2, 2), "C.1 C.4", *edits)


def _tour(name: str, cause: str, *edits: Edit) -> Entry:
    return wrong(name, cause, (2, 2), "C.2 C.3 C.5", _NO_KICKS, *edits)


ENTRIES = [
    right("the exact cost that is left", body(H, _EXACT)),
    right("h in floats that are rounded", swap(H, _ESTIMATE, f"({_ESTIMATE}) * 0.1 * 3 / 0.3")),
    right(
        "the higher of two consistent h",
        swap(H, _ESTIMATE, f"max({_ESTIMATE}, max(apart[goal][cell] for goal in goals))"),
    ),
    right("other luck", swap(TOUR, "Random(0)", "Random(7)")),
    right(
        "a tour as a tuple of numpy arrays",
        swap(TOUR, "return tour", "return tuple(numpy.array(tour))"),
        append(FILE, "import numpy"),
    ),
    _h("the usual h", "h_below_top_tier", USUAL_H),
    _h("h is 0", "h_below_top_tier", swap(H, _ESTIMATE, "0")),
    _h(
        "inconsistent at one state only",
        "h_inconsistent",
        swap(H, _ESTIMATE, f"{_ESTIMATE} + 3 * ((cell, len(goals)) == (maze.start, len(apart)))"),
    ),
    _h("weighted by 1.01", "h_inconsistent", swap(H, _ESTIMATE, f"1.01 * ({_ESTIMATE})")),
    _h("the sum of the distances", "h_inconsistent", swap(H, "min(", "sum(")),
    _h(
        "admissible, but not consistent",
        "h_inconsistent",
        swap(H, _ESTIMATE, f"({_ESTIMATE}) * (sum(cell) % 2)"),
    ),
    _h("1 at the goal", "h_not_zero_at_goal", swap(H, "return 0", "return 1")),
    _h(
        "low when it is first asked",
        "h_changes",
        swap(
            H, "    return h", "    return lambda *at: h(*at) * (at in SEEN or SEEN.add(at) or 0)"
        ),
        append(FILE, "SEEN = set()"),
    ),
    _tour("walks through a wall", "tour_step_illegal", swap(TOUR, _STEP, _STRAIGHT)),
    _tour("only the goals", "tour_step_illegal", swap(TOUR, _STEP, "tour.append(stops[stop])")),
    _tour("stops short", "tour_misses_goal", swap(TOUR, "order[1:-1]", "order[1:-20]")),
    _tour("leaves out the start", "tour_wrong_start", swap(TOUR, "return tour", "return tour[1:]")),
    _tour("the goals as listed", "tour_below_top_tier", swap(TOUR, "order[1:-1]", "range(end)")),
]
