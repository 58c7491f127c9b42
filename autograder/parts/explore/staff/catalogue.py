"""Right and wrong ways to write Part VII, for the audit."""

from autograder.staff.catalogue import Edit, Entry, append, body, right, swap, wrong

DFS, FLOOD = "explore.py depth_first_search", "explore.py flood_fill"
LAYERS, BIPARTITE = "explore.py distance_layers", "explore.py is_bipartite"
UCS, GREEDY = "explore.py uniform_cost_search", "explore.py greedy_search"
ZERO_ONE, BOTH_ENDS = "explore.py zero_one_bfs", "explore.py bidirectional_search"
MOVES, DISTANCE = "explore.py tile_moves", "explore.py tile_distance"
IDA = "explore.py ida_star"
# The tests that need each function, and their weights together.
_TESTS = {
    DFS: ("1 2 16", 4),
    FLOOD: ("3 17", 2.5),
    LAYERS: ("4 18", 2.5),
    BIPARTITE: ("5 19", 3),
    UCS: ("6 7 20", 4),
    GREEDY: ("8 21", 2.5),
    ZERO_ONE: ("9 22", 3),
    BOTH_ENDS: ("10 11 23", 4),
    MOVES: ("12 15 24", 2.5),
    DISTANCE: ("13 15 24", 2.5),
    IDA: ("14 15 24", 3.5),
}


def slip(name: str, cause: str, target: str, *changes: str) -> Entry:
    """A fault in one function: a new body for it, or pairs of old and new text."""
    edits: list[Edit] = [body(target, changes[0])] if len(changes) == 1 else []
    edits += [swap(target, old, new) for old, new in zip(changes[::2], changes[1::2], strict=False)]
    numbers, weight = _TESTS[target]
    within = " ".join(f"VII.{number}" for number in numbers.split())
    least = 0.5 if target in (MOVES, DISTANCE) else 1.5
    return wrong(name, cause, (least, weight), within, *edits)


_RECURSIVE_DFS = """
    seen = set()
    def visit(node):
        seen.add(node)
        if is_goal(node):
            return [node]
        for neighbor in neighbors(node):
            if neighbor not in seen and (rest := visit(neighbor)):
                return [node] + rest
        return []
    return visit(start)
"""
_CLOSED_SET = """
    frontier, closed = [(%s, 0, [start])], set()
    while frontier:
        _, cost, path = heapq.heappop(frontier)
        if path[-1] in closed:
            continue
        closed.add(path[-1])
        steps = edges(path[-1])
        if is_goal(path[-1]):
            return tuple(path)
        for node, step in steps:
            heapq.heappush(frontier, (%s, cost + step, path + [node]))
    return ()
"""
_LAYER_BY_LAYER = """
    paths, layers, side = [{start: [start]}, {goal: [goal]}], [[start], [goal]], 1
    while layers[side]:
        if met := paths[0].keys() & paths[1].keys():
            return min((paths[0][node] + paths[1][node][-2::-1] for node in met), key=len)
        fresh = {
            other: paths[side][node] + [other]
            for node in layers[side] for other in neighbors(node) if other not in paths[side]
        }
        paths[side].update(fresh)
        layers[side], side = list(fresh), 1 - side
    return []
"""
_NODE_BY_NODE = """
    paths, queues = [{start: [start]}, {goal: [goal]}], [deque([start]), deque([goal])]
    best = [start] if start == goal else []
    while all(queues):
        if best and sum(len(paths[side][queues[side][0]]) for side in (0, 1)) > len(best):
            break
        for side in 0, 1:
            node = queues[side].popleft()
            for other in neighbors(node):
                if other not in paths[side]:
                    paths[side][other] = paths[side][node] + [other]
                    queues[side].append(other)
                    if other in paths[1 - side]:
                        found = paths[0][other] + paths[1][other][-2::-1]
                        best = min(best or found, found, key=len)
    return best
"""
_STACK_IDA = """
    bound = heuristic(start)
    while True:
        stack, cut_off = [[start]], False
        while stack:
            path = stack.pop()
            if len(path) - 1 + heuristic(path[-1]) > bound:
                cut_off = True
            elif is_goal(path[-1]):
                return path
            else:
                stack += [path + [node] for node in neighbors(path[-1]) if node not in path]
        if not cut_off:
            return []
        bound += 1
"""
_STALE = "if cost > costs[node]:"
_CHEAPER = "if cost + step < costs.get(neighbor, math.inf):"
_PUSH = "heapq.heappush(frontier, (cost + step, neighbor))"
_PUSH_FRONT = "frontier.appendleft(neighbor)"
_GREEDY_PUSH = "heapq.heappush(frontier, (heuristic(neighbor), neighbor))"
_PATH = "path_to(node, parents)"

ENTRIES = [
    right(
        "recursion with a raised limit",
        body(DFS, _RECURSIVE_DFS),
        append("explore.py", "import sys\nsys.setrecursionlimit(20_000)"),
    ),
    right(
        "closed sets, paths in the heap, and tuples",
        body(UCS, _CLOSED_SET % ("0", "cost + step")),
        body(ZERO_ONE, _CLOSED_SET % ("0", "cost + step")),
        body(GREEDY, _CLOSED_SET % ("heuristic(start)", "heuristic(node)")),
    ),
    right("stale copies expanded again", swap(UCS, _STALE, "if False:")),
    right(
        "generators, lists and numbers",
        swap(FLOOD, "return reached", "yield from reached"),
        swap(LAYERS, "layers.append(layer)", "yield list(layer)"),
        swap(BIPARTITE, "return True", "return 1"),
        swap(MOVES, "return boards", "return set(boards)"),
        swap(DISTANCE, "return total", "return float(total)"),
    ),
    right("layers in turn, from the goal first", body(BOTH_ENDS, _LAYER_BY_LAYER)),
    right("node by node, until no meeting is better", body(BOTH_ENDS, _NODE_BY_NODE)),
    right("IDA* on a stack, with a bound that rises by 1", body(IDA, _STACK_IDA)),
    slip("DFS with a queue", "not_depth_first", DFS, "frontier.pop()", "frontier.pop(0)"),
    slip("DFS by recursion", "recursion_too_deep", DFS, _RECURSIVE_DFS),
    slip("DFS path reversed", "path_reversed", DFS, _PATH, f"{_PATH}[::-1]"),
    slip("DFS without its start", "start_left_out", DFS, _PATH, f"{_PATH}[1:]"),
    slip("DFS returns None", "none_for_no_path", DFS, "return []", "return None"),
    slip("DFS returns all that it saw", "dead_ends_in_path", DFS, _PATH, "list(parents)"),
    slip(
        "DFS keeps its parents",
        "state_kept_between_calls",
        DFS,
        *["is_goal: GoalTest)", "is_goal: GoalTest, parents={})"],
        *["parents = {start: None}", "parents[start] = None"],
    ),
    slip("flood forgets its start", "start_left_out", FLOOD, "= {start}", "= set()"),
    slip("flood of one step", "stops_after_one_step", FLOOD, "return {start, *neighbors(start)}"),
    slip("flood marks nothing", "expands_again", FLOOD, "neighbor not in reached", "True"),
    slip("an empty last layer", "empty_last_layer", LAYERS, "n layers", "n [*layers, set()]"),
    slip(
        "layers forget the past",
        "node_in_two_layers expands_again",
        LAYERS,
        "seen |= layer",
        "pass",
    ),
    slip("one piece coloured", "first_piece_only", BIPARTITE, "in nodes:", "in nodes[:1]:"),
    slip("no clash is seen", "clash_not_noticed", BIPARTITE, "return False", "pass"),
    slip("UCS counts steps", "ignores_costs", UCS, "cost + step", "cost + 1"),
    slip("UCS by the last step", "last_edge_only", UCS, "cost + step", "step"),
    slip("UCS never updates", "keeps_first_route", UCS, _CHEAPER, "if neighbor not in costs:"),
    slip(
        "UCS tests the goal early",
        "goal_tested_early",
        UCS,
        _PUSH,
        f"{_PUSH}\n                if is_goal(neighbor): return path_to(neighbor, parents)",
    ),
    slip(
        "UCS has no second push",
        "cheaper_not_pushed",
        UCS,
        *[_STALE, "cost = costs[node]\n        if False:"],
        *[_PUSH, f"if all(neighbor != other for _, other in frontier): {_PUSH}"],
    ),
    slip("UCS pushes on equal cost", "expands_again", UCS, "step < costs", "step <= costs"),
    slip(
        "greedy is A*",
        "greedy_adds_cost",
        GREEDY,
        _CLOSED_SET % ("0", "cost + step + heuristic(node)"),
    ),
    slip("greedy is UCS", "ignores_heuristic", GREEDY, _CLOSED_SET % ("0", "cost + step")),
    slip(
        "greedy climbs hills",
        "forgets_frontier",
        GREEDY,
        _GREEDY_PUSH,
        f"{_GREEDY_PUSH}; del frontier[1:]",
    ),
    slip(
        "0-1 BFS is plain BFS", "ignores_costs", ZERO_ONE, _PUSH_FRONT, "frontier.append(neighbor)"
    ),
    slip(
        "0-1 BFS never updates",
        "keeps_first_route",
        ZERO_ONE,
        "costs[node] + step < costs.get(neighbor, math.inf)",
        "neighbor not in costs",
    ),
    slip("the meeting node twice", "meeting_node_twice", BOTH_ENDS, "onward[1:]", "onward"),
    slip("second half backwards", "half_not_reversed", BOTH_ENDS, "onward[1:]", "onward[:0:-1]"),
    slip(
        "a half ends at the node 0",
        "node_taken_for_false",
        BOTH_ENDS,
        *["<= len(layers[1])", "< len(layers[1])"],
        *["onward[1:]", "onward[1 : onward.index(0) if 0 in onward else None]"],
    ),
    slip("from one end", "one_direction_only", BOTH_ENDS, "<= len(layers[1])", ">= 0"),
    slip(
        "node by node, to the first meeting",
        "meets_mid_layer",
        BOTH_ENDS,
        _NODE_BY_NODE.replace("best = min(best or found, found, key=len)", "return best or found"),
    ),
    slip(
        "moves wrap round",
        "wraps_round_edge",
        MOVES,
        "0 <= column + right < side",
        "0 <= blank + right < len(board)",
    ),
    slip("boards are lists", "boards_not_tuples", MOVES, "tuple(tiles)", "tiles"),
    slip("the blank counts", "counts_blank", DISTANCE, "tile != 0 and ", ""),
    slip(
        "one goal assumed",
        "goal_assumed",
        DISTANCE,
        " and tile != goal[place]",
        "",
        "goal.index(tile)",
        "tile - 1",
    ),
    slip(
        "IDA* takes the highest f",
        "bound_too_high",
        IDA,
        *["lowest = math.inf", "lowest = -1"],
        *["min(lowest, over)", "max(lowest, over)"],
        *["bound < math.inf", "bound >= 0"],
    ),
    slip(
        "IDA* tests the goal before the bound",
        "goal_over_bound",
        IDA,
        *["if estimate > bound:", "if estimate > bound and not is_goal(node):"],
    ),
    slip(
        "IDA* on a stack tests the goal as it pushes",
        "goal_over_bound",
        IDA,
        _STACK_IDA.replace(
            "        if not cut_off:",
            "                if stack and is_goal(stack[-1][-1]):\n"
            "                    return stack[-1]\n"
            "        if not cut_off:",
        ),
    ),
    slip("IDA* doubles back", "revisits_own_path", IDA, "neighbor not in path", "True"),
    slip("IDA* without h", "ignores_heuristic", IDA, " + heuristic(node)", ""),
    slip(
        "IDA* with a visited set",
        "visited_across_branches",
        IDA,
        *["if neighbor not in path:", "if neighbor not in seen and not seen.add(neighbor):"],
        *["bound = search(bound)", "seen = {start}; bound = search(bound)"],
    ),
    slip(
        "BFS for IDA*",
        "no_rounds",
        IDA,
        "return uniform_cost_search(start, lambda at: [(to, 1) for to in neighbors(at)], is_goal)",
    ),
]
