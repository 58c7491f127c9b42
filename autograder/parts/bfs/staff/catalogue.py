"""Right and wrong ways to write Part II.

The mistakes that a fingerprint names, and the styles for them, are in staff/search_mistakes.py.
"""

from functools import partial

from autograder.api import append, audit_entries, define, right, search_mistakes, swap, wrong

in_bfs = partial(swap, search_mistakes.BFS)
PATH_TESTS = "II.1 II.7"


ENTRIES = [
    *audit_entries(search_mistakes.MISTAKES, search_mistakes.in_bfs),
    right(
        "a list of the visited states",
        *search_mistakes.QUEUE_OF_PATHS.edits,
        in_bfs("set()", "[]"),
        in_bfs("done.add", "done.append"),
    ),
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
    wrong(
        "no breadth_first_search", "missing_name", (10, 10), "II", define(search_mistakes.BFS, "")
    ),
    wrong(
        "goal test at generation misses the start",
        "start_is_goal",
        (1, 3),
        "II",
        *search_mistakes.AT_GENERATION.edits,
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
        in_bfs(search_mistakes.RETURN, "return list(visited_states)"),
    ),
    wrong(
        "forgets to return the path",
        "path_not_returned",
        (3, 3),
        PATH_TESTS,
        in_bfs(search_mistakes.RETURN, "backtrack(visited_states, state)\n            break"),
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
        in_bfs(
            search_mistakes.RETURN,
            "return [step.state for step in backtrack(visited_states, state)]",
        ),
    ),
]
