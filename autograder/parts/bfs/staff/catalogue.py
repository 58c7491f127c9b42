"""Right and wrong ways to write Part II."""

from functools import partial

from autograder.staff.catalogue import append, body, define, right, swap, wrong

BFS = "search.py breadth_first_search"
in_bfs = partial(swap, BFS)
RETURN = "return backtrack(visited_states, state)"
PATH_TESTS = "II.1 II.7"

AT_GENERATION = """
    visited_states = {starting_state: (None, 0)}
    if starting_state.is_goal():
        return [starting_state]
    frontier = [starting_state]
    for state in frontier:
        for neighbor in state.get_neighbors():
            if neighbor not in visited_states:
                visited_states[neighbor] = (state, 0)
                if neighbor.is_goal():
                    return backtrack(visited_states, neighbor)
                frontier.append(neighbor)
    return []
"""
QUEUE_OF_PATHS = """
    paths, done = deque([[starting_state]]), set()
    while paths:
        path = paths.popleft()
        if path[-1] in done:
            continue
        done.add(path[-1])
        if path[-1].is_goal():
            return path
        paths.extend([*path, near] for near in path[-1].get_neighbors() if near not in done)
    return []
"""
BY_LAYERS = """
    layer, visited_states = {starting_state}, {starting_state: (None, 0)}
    while layer:
        for state in layer:
            if state.is_goal():
                return backtrack(visited_states, state)
        found = {near: (state, 0) for state in layer for near in state.get_neighbors()}
        layer = found.keys() - visited_states.keys()
        visited_states.update({near: found[near] for near in layer})
    return []
"""
LATE_MARKS = """
    parents, done = {starting_state: (None, 0)}, set()
    frontier = deque([starting_state])
    while frontier:
        state = frontier.popleft()
        done.add(state)
        if state.is_goal():
            return backtrack(parents, state)
        for neighbor in state.get_neighbors():
            if neighbor not in done:
                parents.setdefault(neighbor, (state, 0))
                frontier.append(neighbor)
    return []
"""

ENTRIES = [
    right("goal test at generation", body(BFS, AT_GENERATION)),
    right("a queue of paths, skipped when done", body(BFS, QUEUE_OF_PATHS)),
    right(
        "a list of the visited states",
        body(BFS, QUEUE_OF_PATHS),
        in_bfs("set()", "[]"),
        in_bfs("done.add", "done.append"),
    ),
    right("layer by layer, in sets", body(BFS, BY_LAYERS)),
    right(
        "backtrack with other parameters",
        swap(
            "search.py", "backtrack(visited_states, state)", "backtrack(state, visited_states, 0)"
        ),
        swap(
            "search.py",
            "visited_states: Visited, goal_state: AbstractState",
            "goal_state, visited_states, unused",
        ),
    ),
    wrong("no breadth_first_search", "missing_name", (10, 10), "II", define(BFS, "")),
    wrong("a stack", "bfs_uses_a_stack", (3, 8), "II", in_bfs("popleft()", "pop()")),
    wrong(
        "calls A* instead",
        "bfs_orders_by_cost",
        (3, 6),
        "II",
        body(BFS, "return best_first_search(starting_state)"),
    ),
    wrong("marks a state on removal", "marks_on_removal", (1, 6), "II", body(BFS, LATE_MARKS)),
    wrong(
        "overwrites the parent of a queued state",
        "parent_overwritten",
        (1, 8),
        "II",
        body(BFS, LATE_MARKS),
        in_bfs("parents.setdefault(neighbor, (state, 0))", "parents[neighbor] = (state, 0)"),
        in_bfs(
            "done.add(state)", "if state in done:\n            continue\n        done.add(state)"
        ),
    ),
    wrong(
        "never marks",
        "no_visited_check",
        (3, 6),
        "II",
        body(BFS, QUEUE_OF_PATHS),
        in_bfs("done.add(path[-1])", "pass"),
    ),
    wrong(
        "the start is not marked",
        "start_not_marked",
        (3, 7),
        "II",
        in_bfs("{starting_state: (None, 0)}", "{}"),
        in_bfs("visited_states[state][1] + 1", "0"),
        in_bfs(
            RETURN,
            "path = [state]\n"
            "            while state in visited_states:\n"
            "                state = visited_states[state][0]\n"
            "                path = [state, *path[:99]]\n"
            "            return path",
        ),
    ),
    wrong(
        "goal test at generation misses the start",
        "start_is_goal",
        (1, 3),
        "II",
        body(BFS, AT_GENERATION),
        in_bfs("if starting_state.is_goal():", "if False:"),
    ),
    wrong(
        "a global dictionary",
        "state_kept_between_calls",
        (1, 1),
        "II.5",
        in_bfs("Visited = {starting_state: (None, 0)}", "Visited = SEEN"),
        in_bfs("frontier = deque", "SEEN[starting_state] = (None, 0)\n    frontier = deque"),
        append("search.py", "SEEN = {}"),
    ),
    wrong("None for no path", "none_for_no_path", (1, 3), "II", in_bfs("return []", "return None")),
    wrong(
        "returns all that it visited",
        "returns_visited_states",
        (3, 3),
        PATH_TESTS,
        in_bfs(RETURN, "return list(visited_states)"),
    ),
    wrong(
        "forgets to return the path",
        "path_not_returned",
        (3, 3),
        PATH_TESTS,
        in_bfs(RETURN, "backtrack(visited_states, state)\n            break"),
    ),
    wrong(
        "gives up after three steps",
        "gives_up_at_a_limit",
        (2, 8),
        "II",
        in_bfs("        for neighbor in", "        if steps > 3: break\n        for neighbor in"),
    ),
    wrong(
        "gives up after eight steps",
        "gives_up_at_a_limit",
        (3, 3),
        "II.4 II.7",
        in_bfs("not in visited_states:", "not in visited_states and steps <= 8:"),
    ),
    wrong(
        "gives up at a dead end",
        "gives_up_at_dead_end",
        (2, 10),
        "II",
        in_bfs("state.get_neighbors():", "(neighbors := state.get_neighbors()):"),
        in_bfs("append(neighbor)", "append(neighbor)\n        if not neighbors: break"),
    ),
    wrong(
        "skips a dead end before the goal test",
        "goes_past_the_goal",
        (2, 10),
        "II",
        in_bfs("state.get_neighbors():", "neighbors:"),
        in_bfs("state.is_goal()", "(neighbors := state.get_neighbors()) and state.is_goal()"),
    ),
    wrong(
        "a queue that holds two states",
        "",
        (2, 10),
        "II",
        in_bfs("deque([starting_state])", "deque([starting_state], 2)"),
    ),
    wrong(
        "a path of positions",
        "path_of_positions",
        (3, 3),
        PATH_TESTS,
        in_bfs(RETURN, "return [step.state for step in backtrack(visited_states, state)]"),
    ),
]
