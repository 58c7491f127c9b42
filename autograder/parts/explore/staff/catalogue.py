"""Right and wrong ways to write Part VII, for the audit."""

from itertools import chain
from typing import NamedTuple

from autograder.staff.catalogue import Entry, append, body, right, swap, wrong


class Function(NamedTuple):
    """A function of explore.py, the tests that need it, and what a fault in it may cost."""

    name: str
    tests: str
    loses: tuple[float, float]

    @property
    def target(self) -> str:
        return f"explore.py {self.name}"

    def __call__(self, name: str, cause: str, change: str | dict[str, str]) -> tuple[str, Entry]:
        """A wrong entry: a new body for the function, or new text for old."""
        edits = (
            [body(self.target, change)]
            if isinstance(change, str)
            else [swap(self.target, *pair) for pair in change.items()]
        )
        # A slip in the shape of a path costs only the first test that sees it.
        tests = self.tests.split()[0] if cause in _SHAPES else self.tests
        return self.name, wrong(name, cause, self.loses, tests, *edits)


_SHAPES = ("path_reversed", "path_repeats_an_end")
dfs = Function("depth_first_search", "VII.1 VII.2 VII.16", (1.5, 4))
flood = Function("flood_fill", "VII.3 VII.17", (1.5, 2.5))
layers = Function("distance_layers", "VII.4 VII.18", (1.5, 2.5))
bipartite = Function("is_bipartite", "VII.5 VII.19", (1.5, 3))
ucs = Function("uniform_cost_search", "VII.6 VII.7 VII.20", (1.5, 4))
greedy = Function("greedy_search", "VII.8 VII.21", (1.5, 2.5))
zero_one = Function("zero_one_bfs", "VII.9 VII.22", (1.5, 3))
both_ends = Function("bidirectional_search", "VII.10 VII.11 VII.23", (1.5, 4))
moves = Function("tile_moves", "VII.12 VII.15 VII.24", (0.5, 2.5))
distance = Function("tile_distance", "VII.13 VII.15 VII.24", (0.5, 2.5))
ida = Function("ida_star", "VII.14 VII.15 VII.24", (1.5, 3.5))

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
_ITERATOR_DFS = """
    path, ways, seen = [start], [iter(neighbors(start))], {start}
    while path and not is_goal(path[-1]):
        node = next((other for other in ways[-1] if other not in seen), None)
        if node is None:
            del path[-1], ways[-1]
        else:
            seen.add(node)
            path.append(node)
            ways.append(iter(neighbors(node)))
    return path
"""
_SCAN = """
    costs, paths, waiting = {start: 0}, {start: [start]}, [start]
    while waiting:
        waiting.remove(node := min(reversed(waiting), key=%s))
        if is_goal(node):
            return paths[node]
        for other, step in edges(node):
            waiting += [other] * (other not in costs)
            if costs[node] + step < costs.get(other, math.inf):
                costs[other], paths[other] = costs[node] + step, paths[node] + [other]
    return []
"""
_PATHS_IN_DEQUE = """
    frontier, costs = deque([(0, [start])]), {start: 0}
    while frontier:
        cost, path = frontier.popleft()
        if cost > costs[path[-1]]:
            continue
        if is_goal(path[-1]):
            return path
        for other, step in edges(path[-1]):
            if cost + step < costs.get(other, math.inf):
                costs[other] = cost + step
                (frontier.append if %s else frontier.appendleft)((cost + step, path + [other]))
    return []
"""
_LAST_PARENT = """
    frontier, parents, done = [(0, start)], {start: None}, set()
    while frontier:
        cost, node = heapq.heappop(frontier)
        if is_goal(node):
            return path_to(node, parents)
        if node not in done and not done.add(node):
            for other, step in edges(node):
                if other not in done:
                    parents[other] = node
                    heapq.heappush(frontier, (cost + step, other))
    return []
"""
_STALE = "if cost > costs[node]:"
_CHEAPER = "if cost + step < costs.get(neighbor, math.inf):"
_PUSH = "heapq.heappush(frontier, (cost + step, neighbor))"
_PUSH_FRONT = "frontier.appendleft(neighbor)"
_GREEDY_PUSH = "heapq.heappush(frontier, (heuristic(neighbor), neighbor))"
_PATH = "path_to(node, parents)"
_GOAL_TEST = "if is_goal(node):"
_BEST_GOAL = f"return next(({_PATH} for node in sorted(costs, key=costs.get) if is_goal(node)), [])"
_KEEP_PARENT = "parents[neighbor] = node"
_SUM = "total += abs(place // side - home // side) + abs(place % side - home % side)"
# What novices write in any search that takes nodes from a frontier until one is a goal.
_IN_ANY_SEARCH = {
    "returns None for no path": ("none_for_no_path", {"return []": "return None"}),
    "returns inside its loop": ("returns_inside_loop", {"    return []": "        return []"}),
    "never calls is_goal": ("is_goal_not_called", {_GOAL_TEST: "if is_goal:"}),
    "compares with is_goal": ("goal_not_recognised", {_GOAL_TEST: "if node == is_goal:"}),
    "skips the start": (
        "start_not_goal_tested",
        {_GOAL_TEST: "if node != start and is_goal(node):"},
    ),
}

_RIGHT = [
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
    right("0-1 BFS with paths in the deque", body(zero_one.target, _PATHS_IN_DEQUE % "step")),
    right("a stack of iterators", body(dfs.target, _ITERATOR_DFS)),
    right(
        "a table in place of a heap",
        body(ucs.target, _SCAN % "costs.get"),
        body(greedy.target, _SCAN % "heuristic"),
    ),
]
_WRONG = [
    dfs("DFS with a queue", "not_depth_first", {"frontier.pop()": "frontier.pop(0)"}),
    dfs("DFS by recursion", "recursion_too_deep", _RECURSIVE_DFS),
    dfs("DFS path reversed", "path_reversed", {_PATH: f"{_PATH}[::-1]"}),
    dfs("DFS without its start", "start_left_out", {_PATH: f"{_PATH}[1:]"}),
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
    ucs("UCS by the last step", "last_edge_only stuck", {"cost + step": "step"}),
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
    *(
        function(f"{function.name} {name}", cause, change)
        for function in (dfs, ucs, greedy, zero_one)
        for name, (cause, change) in _IN_ANY_SEARCH.items()
    ),
    ucs("UCS is only `pass`", "empty_stub", "pass"),
    bipartite("every graph is bipartite", "empty_stub", "return True"),
    dfs("DFS without its goal", "goal_left_out", {_PATH: f"{_PATH}[:-1]"}),
    dfs(
        "DFS marks nothing",
        "expands_again",
        {
            "neighbor not in parents": "neighbor != start",
            _KEEP_PARENT: "parents.setdefault(neighbor, node)",
        },
    ),
    dfs(
        "DFS keeps the last neighbour",
        "line_outside_loop",
        {"neighbors(node)": "neighbors(node)[-1:]"},
    ),
    flood(
        "flood drops its start", "start_left_out", {"return reached": "return reached - {start}"}
    ),
    flood("flood returns nothing", "result_not_returned", {"return reached": "pass"}),
    flood(
        "flood keeps the last neighbour",
        "line_outside_loop",
        {"frontier.pop())": "frontier.pop())[-1:]"},
    ),
    layers("layers without the start", "start_left_out", {"return layers": "return layers[1:]"}),
    layers("layers lose the last", "last_layer_lost", {"return layers": "return layers[:-1]"}),
    layers(
        "layers return inside the loop",
        "returns_inside_loop",
        {"return layers": "    return layers"},
    ),
    layers("layers return nothing", "result_not_returned", {"return layers": "pass"}),
    layers("layers forget the start", "node_in_two_layers", {"{start}, {start}": "{start}, set()"}),
    bipartite("every neighbour clashes", "same_colour", {"not colours[node]": "colours[node]"}),
    bipartite(
        "any cycle clashes",
        "any_cycle_is_odd",
        {"colours[neighbor] == colours[node]": "neighbor in frontier"},
    ),
    bipartite("any colour clashes", "same_colour", {"== colours[node]": "in (True, False)"}),
    bipartite("no True at the end", "result_not_returned", {"return True": "pass"}),
    ucs("UCS path reversed", "path_reversed", {_PATH: f"{_PATH}[::-1]"}),
    ucs("UCS path from None", "none_in_path", {_PATH: f"[None, *{_PATH}]"}),
    ucs(
        "UCS keeps the first parent",
        "parent_not_updated",
        {_KEEP_PARENT: "parents.setdefault(neighbor, node)"},
    ),
    ucs(
        "UCS sorts by node",
        "node_before_priority",
        {
            "(0.0, start)": "(start, 0.0)",
            "cost, node =": "node, cost =",
            "(cost + step, neighbor)": "(neighbor, cost + step)",
        },
    ),
    ucs(
        "UCS is depth first",
        "ignores_costs",
        {
            "heapq.heappop(frontier)": "frontier.pop()",
            "heapq.heappush(frontier, ": "frontier.append(",
        },
    ),
    ucs(
        "UCS is breadth first",
        "ignores_costs",
        {
            "heapq.heappop(frontier)": "frontier.pop(0)",
            "heapq.heappush(frontier, ": "frontier.append(",
        },
    ),
    ucs(
        "UCS appends to its heap",
        "ignores_costs",
        {"heapq.heappush(frontier, ": "frontier.append("},
    ),
    ucs(
        "UCS finishes the graph",
        "searches_past_goal",
        {
            _GOAL_TEST: "if False:",
            "return []": _BEST_GOAL,
        },
    ),
    ucs("UCS keeps the last parent", "parent_overwritten", _LAST_PARENT),
    greedy(
        "greedy takes the highest h",
        "highest_first",
        {"(heuristic(neighbor),": "(-heuristic(neighbor),"},
    ),
    greedy(
        "greedy uses the parent's h", "parents_estimate", {"heuristic(neighbor)": "heuristic(node)"}
    ),
    greedy("greedy sorts by node", "node_before_priority", {"heuristic(neighbor)": "0"}),
    greedy("greedy path ends twice", "path_repeats_an_end", {_PATH: f"{_PATH} + [node]"}),
    zero_one("0-1 BFS swaps its ends", "ends_swapped", {"step == 0": "step == 1"}),
    zero_one("0-1 BFS of paths swaps its ends", "ends_swapped", _PATHS_IN_DEQUE % "not step"),
    zero_one("0-1 BFS of paths is plain BFS", "ignores_costs", _PATHS_IN_DEQUE % "True"),
    ucs("UCS of paths by the last step", "last_edge_only", _CLOSED_SET % ("0", "step")),
    zero_one("0-1 BFS pops the back", "ends_swapped", {"popleft()": "pop()"}),
    zero_one(
        "0-1 BFS keeps the first parent",
        "keeps_first_route",
        {_KEEP_PARENT: "parents.setdefault(neighbor, node)"},
    ),
    zero_one(
        "0-1 BFS tests the goal early",
        "goal_tested_early",
        {
            "if step == 0:": "if is_goal(neighbor): return path_to(neighbor, parents)\n"
            + " " * 16
            + "if step == 0:"
        },
    ),
    zero_one(
        "0-1 BFS has no second push",
        "cheaper_not_pushed",
        {"if step == 0:": "if neighbor in frontier: continue\n" + " " * 16 + "if step == 0:"},
    ),
    both_ends("both ends, None for no path", "none_for_no_path", {"return []": "return None"}),
    both_ends("both ends, one turn", "returns_inside_loop", {"    return []": "        return []"}),
    both_ends("the ends are never compared", "start_not_goal_tested", {"start == goal": "False"}),
    moves(
        "moves on one copy",
        "board_shared",
        {
            "boards = []": "boards, tiles = [], list(board)",
            "list(board), blank +": "tiles, blank +",
        },
    ),
    moves(
        "moves on one copy, swapped",
        "board_shared",
        {
            "boards = []": "boards, tiles = [], list(board)",
            "list(board), blank +": "tiles, blank +",
            "tiles[place], 0": "tiles[place], tiles[blank]",
        },
    ),
    distance("misplaced tiles", "counts_misplaced", {_SUM: "total += 1"}),
    distance("rows by /", "true_division", {"//": "/"}),
    distance("always 4 x 4", "side_assumed", {"math.isqrt(len(board))": "4"}),
    distance("always 3 x 3", "side_assumed", {"math.isqrt(len(board))": "3"}),
    distance("no abs", "no_absolute_value", {"abs": ""}),
    distance("= for +=", "total_overwritten", {"total +=": "total ="}),
    distance("the first place alone", "returns_inside_loop", {"return total": "    return total"}),
    distance(
        "the blank first assumed",
        "goal_assumed",
        {" and tile != goal[place]": "", "goal.index(tile)": "tile"},
    ),
    ida("IDA* returns None", "none_for_no_path", {"else []": "else None"}),
    ida("IDA* never calls is_goal", "is_goal_not_called", {_GOAL_TEST: "if is_goal:"}),
    ida(
        "IDA* has one round", "gives_up_after_one_round", {"while bound is not": "if bound is not"}
    ),
]
_PATH_TO = "explore.py path_to"
# One slip in the helper shows in five searches, and is paid for once.
_IN_THE_HELPER = [
    wrong(f"path_to {name}", cause, (1.5, 1.5), "VII.1", swap(_PATH_TO, "path[::-1]", new))
    for name, cause, new in [
        ("is not reversed", "path_reversed", "path"),
        ("lacks the start", "start_left_out", "path[-2::-1]"),
        ("lacks the goal", "goal_left_out", "path[:0:-1]"),
    ]
]

WRONG = {name: [entry for other, entry in _WRONG if other == name] for name, _ in _WRONG}
ENTRIES = [*_RIGHT, *chain(*WRONG.values()), *_IN_THE_HELPER]
