"""Right and wrong ways to write Part VII, for the audit."""

from typing import NamedTuple

from autograder.staff.catalogue import Entry, append, body, right, swap, wrong


class Function(NamedTuple):
    """A function of explore.py, the tests that need it, and what a fault in it may cost."""

    target: str
    tests: str
    loses: tuple[float, float]

    def __call__(self, name: str, cause: str, change: str | dict[str, str]) -> Entry:
        """A wrong entry: a new body for the function, or new text for old."""
        edits = (
            [body(self.target, change)]
            if isinstance(change, str)
            else [swap(self.target, *pair) for pair in change.items()]
        )
        return wrong(name, cause, self.loses, self.tests, *edits)


dfs = Function("explore.py depth_first_search", "VII.1 VII.2 VII.16", (1.5, 4))
flood = Function("explore.py flood_fill", "VII.3 VII.17", (1.5, 2.5))
layers = Function("explore.py distance_layers", "VII.4 VII.18", (1.5, 2.5))
bipartite = Function("explore.py is_bipartite", "VII.5 VII.19", (1.5, 3))
ucs = Function("explore.py uniform_cost_search", "VII.6 VII.7 VII.20", (1.5, 4))
greedy = Function("explore.py greedy_search", "VII.8 VII.21", (1.5, 2.5))
zero_one = Function("explore.py zero_one_bfs", "VII.9 VII.22", (1.5, 3))
both_ends = Function("explore.py bidirectional_search", "VII.10 VII.11 VII.23", (1.5, 4))
moves = Function("explore.py tile_moves", "VII.12 VII.15 VII.24", (0.5, 2.5))
distance = Function("explore.py tile_distance", "VII.13 VII.15 VII.24", (0.5, 2.5))
ida = Function("explore.py ida_star", "VII.14 VII.15 VII.24", (1.5, 3.5))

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
        body(dfs.target, _RECURSIVE_DFS),
        append("explore.py", "import sys\nsys.setrecursionlimit(20_000)"),
    ),
    right(
        "closed sets, paths in the heap, and tuples",
        body(ucs.target, _CLOSED_SET % ("0", "cost + step")),
        body(zero_one.target, _CLOSED_SET % ("0", "cost + step")),
        body(greedy.target, _CLOSED_SET % ("heuristic(start)", "heuristic(node)")),
    ),
    right("stale copies expanded again", swap(ucs.target, _STALE, "if False:")),
    right(
        "generators, lists and numbers",
        swap(flood.target, "return reached", "yield from reached"),
        swap(layers.target, "layers.append(layer)", "yield list(layer)"),
        swap(bipartite.target, "return True", "return 1"),
        swap(moves.target, "return boards", "return set(boards)"),
        swap(distance.target, "return total", "return float(total)"),
    ),
    right("layers in turn, from the goal first", body(both_ends.target, _LAYER_BY_LAYER)),
    right("node by node, until no meeting is better", body(both_ends.target, _NODE_BY_NODE)),
    right("IDA* on a stack, with a bound that rises by 1", body(ida.target, _STACK_IDA)),
    dfs("DFS with a queue", "not_depth_first", {"frontier.pop()": "frontier.pop(0)"}),
    dfs("DFS by recursion", "recursion_too_deep", _RECURSIVE_DFS),
    dfs("DFS path reversed", "path_reversed", {_PATH: f"{_PATH}[::-1]"}),
    dfs("DFS without its start", "start_left_out", {_PATH: f"{_PATH}[1:]"}),
    dfs("DFS returns None", "none_for_no_path", {"return []": "return None"}),
    dfs("DFS returns all that it saw", "dead_ends_in_path", {_PATH: "list(parents)"}),
    dfs(
        "DFS keeps its parents",
        "state_kept_between_calls",
        {
            "is_goal: GoalTest)": "is_goal: GoalTest, parents={})",
            "parents = {start: None}": "parents[start] = None",
        },
    ),
    flood("flood forgets its start", "start_left_out", {"= {start}": "= set()"}),
    flood("flood of one step", "stops_after_one_step", "return {start, *neighbors(start)}"),
    flood("flood marks nothing", "expands_again", {"neighbor not in reached": "True"}),
    layers("an empty last layer", "empty_last_layer", {"n layers": "n [*layers, set()]"}),
    layers("layers forget the past", "node_in_two_layers expands_again", {"seen |= layer": "pass"}),
    bipartite("one piece coloured", "first_piece_only", {"in nodes:": "in nodes[:1]:"}),
    bipartite("no clash is seen", "clash_not_noticed", {"return False": "pass"}),
    ucs("UCS counts steps", "ignores_costs", {"cost + step": "cost + 1"}),
    ucs("UCS by the last step", "last_edge_only", {"cost + step": "step"}),
    ucs("UCS never updates", "keeps_first_route", {_CHEAPER: "if neighbor not in costs:"}),
    ucs(
        "UCS tests the goal early",
        "goal_tested_early",
        {_PUSH: f"{_PUSH}\n{' ' * 16}if is_goal(neighbor): return path_to(neighbor, parents)"},
    ),
    ucs(
        "UCS has no second push",
        "cheaper_not_pushed",
        {
            _STALE: "cost = costs[node]\n        if False:",
            _PUSH: f"if all(neighbor != other for _, other in frontier): {_PUSH}",
        },
    ),
    ucs("UCS pushes on equal cost", "expands_again", {"step < costs": "step <= costs"}),
    greedy(
        "greedy is A*", "greedy_adds_cost", _CLOSED_SET % ("0", "cost + step + heuristic(node)")
    ),
    greedy("greedy is UCS", "ignores_heuristic", _CLOSED_SET % ("0", "cost + step")),
    greedy(
        "greedy climbs hills",
        "forgets_frontier",
        {_GREEDY_PUSH: f"{_GREEDY_PUSH}; del frontier[1:]"},
    ),
    zero_one("0-1 BFS is plain BFS", "ignores_costs", {_PUSH_FRONT: "frontier.append(neighbor)"}),
    zero_one(
        "0-1 BFS never updates",
        "keeps_first_route",
        {"costs[node] + step < costs.get(neighbor, math.inf)": "neighbor not in costs"},
    ),
    both_ends("the meeting node twice", "meeting_node_twice", {"onward[1:]": "onward"}),
    both_ends("second half backwards", "half_not_reversed", {"onward[1:]": "onward[:0:-1]"}),
    both_ends(
        "a half ends at the node 0",
        "node_taken_for_false",
        {
            "<= len(layers[1])": "< len(layers[1])",
            "onward[1:]": "onward[1 : onward.index(0) if 0 in onward else None]",
        },
    ),
    both_ends("from one end", "one_direction_only", {"<= len(layers[1])": ">= 0"}),
    both_ends(
        "node by node, to the first meeting",
        "meets_mid_layer",
        _NODE_BY_NODE.replace("best = min(best or found, found, key=len)", "return best or found"),
    ),
    moves(
        "moves wrap round",
        "wraps_round_edge",
        {"0 <= column + right < side": "0 <= blank + right < len(board)"},
    ),
    moves("boards are lists", "boards_not_tuples", {"tuple(tiles)": "tiles"}),
    distance("the blank counts", "counts_blank", {"tile != 0 and ": ""}),
    distance(
        "one goal assumed",
        "goal_assumed",
        {" and tile != goal[place]": "", "goal.index(tile)": "tile - 1"},
    ),
    ida(
        "IDA* takes the highest f",
        "bound_too_high",
        {
            "lowest = math.inf": "lowest = -1",
            "min(lowest, over)": "max(lowest, over)",
            "bound < math.inf": "bound >= 0",
        },
    ),
    ida(
        "IDA* tests the goal before the bound",
        "goal_over_bound",
        {"if estimate > bound:": "if estimate > bound and not is_goal(node):"},
    ),
    ida(
        "IDA* on a stack tests the goal as it pushes",
        "goal_over_bound",
        _STACK_IDA.replace(
            "        if not cut_off:",
            "                if stack and is_goal(stack[-1][-1]):\n"
            "                    return stack[-1]\n"
            "        if not cut_off:",
        ),
    ),
    ida("IDA* doubles back", "revisits_own_path", {"neighbor not in path": "True"}),
    ida("IDA* without h", "ignores_heuristic", {" + heuristic(node)": ""}),
    ida(
        "IDA* with a visited set",
        "visited_across_branches",
        {
            "if neighbor not in path:": "if neighbor not in seen and not seen.add(neighbor):",
            "bound = search(bound)": "seen = {start}; bound = search(bound)",
        },
    ),
    ida(
        "BFS for IDA*",
        "no_rounds",
        "return uniform_cost_search(start, lambda at: [(to, 1) for to in neighbors(at)], is_goal)",
    ),
]
