"""The known mistakes in explore.py, and the right styles in which they may come."""

from collections.abc import Mapping
from functools import partial

from autograder.api import Change, Function, KnownMistake, Style, Way, edits_of, shared_mistakes
from autograder.parts.explore.battery import CappedFunction
from autograder.parts.explore.mistakes import DEAD_ENDS_IN_PATH
from autograder.parts.explore.staff.tiny_graphs import battery_cases, fingerprints_with_ties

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


def _function(
    name: str, within: str, loses: tuple[float, float], styles: Mapping[str, Change] | None = None
) -> Function:
    target = f"explore.py {name}"
    named = [
        Style(f"{name}: {how}", edits_of(target, [change]))
        for how, change in (styles or {}).items()
    ]
    cases = partial(battery_cases, name)
    return Function(target, CappedFunction, cases, within, loses, named, fingerprints_with_ties)


in_dfs = _function(
    "depth_first_search", "VII.1 VII.2 VII.16", (1.5, 4), {"a stack of iterators": _ITERATOR_DFS}
)
in_flood = _function("flood_fill", "VII.3 VII.17", (1.5, 2.5))
in_layers = _function("distance_layers", "VII.4 VII.18", (1.5, 2.5))
in_bipartite = _function("is_bipartite", "VII.5 VII.19", (1.5, 3))
in_ucs = _function(
    "uniform_cost_search",
    "VII.6 VII.7 VII.20",
    (1.5, 4),
    {
        "stale copies expanded again": {_STALE: "if False:"},
        "a closed set, paths in the heap, and tuples": _CLOSED_SET % ("0", "cost + step"),
        "a table in place of a heap": _SCAN % "costs.get",
    },
)
in_greedy = _function(
    "greedy_search",
    "VII.8 VII.21",
    (1.5, 2.5),
    {
        "a closed set, paths in the heap, and tuples": _CLOSED_SET
        % ("heuristic(start)", "heuristic(node)"),
        "a table in place of a heap": _SCAN % "heuristic",
    },
)
in_zero_one = _function(
    "zero_one_bfs",
    "VII.9 VII.22",
    (1.5, 3),
    {
        "a closed set, paths in the heap, and tuples": _CLOSED_SET % ("0", "cost + step"),
        "paths in the deque": _PATHS_IN_DEQUE % "step",
    },
)
in_both_ends = _function(
    "bidirectional_search",
    "VII.10 VII.11 VII.23",
    (1.5, 4),
    {
        "layers in turn, from the goal first": _LAYER_BY_LAYER,
        "node by node, until no meeting is better": _NODE_BY_NODE,
    },
)
in_moves = _function("tile_moves", "VII.12 VII.15 VII.24", (0.5, 2.5))
in_distance = _function("tile_distance", "VII.13 VII.15 VII.24", (0.5, 2.5))
in_ida = _function(
    "ida_star",
    "VII.14 VII.15 VII.24",
    (1.5, 3.5),
    {"a stack, with a bound that rises by 1": _STACK_IDA},
)


def in_any_search(change: Change, name: str) -> list[Way]:
    """What novices write in any search that takes nodes from a frontier until one is a goal."""
    return [function(change, name=name) for function in (in_dfs, in_ucs, in_greedy, in_zero_one)]


# Where another part names the same mistake, this one words it for nodes or for tiles.
MISTAKES = [
    KnownMistake.of(
        DEAD_ENDS_IN_PATH, [in_dfs({_PATH: "list(parents)"}, name="DFS returns all that it saw")]
    ),
    KnownMistake(
        shared_mistakes.NONE_FOR_NO_PATH.id,
        "the function ends without a return statement when there is no path.",
        [
            *in_any_search({"return []": "return None"}, "returns None for no path"),
            in_both_ends({"return []": "return None"}, name="both ends, None for no path"),
            in_ida({"else []": "else None"}, name="IDA* returns None"),
        ],
    ),
    KnownMistake(
        "start_left_out",
        "the start itself never gets into the answer.",
        [
            in_flood({"= {start}": "= set()"}, name="flood forgets its start"),
            in_flood({"return reached": "return reached - {start}"}, name="flood drops its start"),
            in_layers({"return layers": "return layers[1:]"}, name="layers without the start"),
        ],
    ),
    KnownMistake(
        shared_mistakes.START_IS_GOAL.id,
        "only neighbours are compared with the goal, never the start.",
        [
            *in_any_search({_GOAL_TEST: "if node != start and is_goal(node):"}, "skips the start"),
            in_both_ends({"start == goal": "False"}, name="the ends are never compared"),
        ],
    ),
    KnownMistake(
        "not_depth_first",
        "the frontier gives its oldest node, not its newest.",
        [in_dfs({"frontier.pop()": "frontier.pop(0)"}, name="DFS with a queue")],
    ),
    KnownMistake(
        "stops_after_one_step",
        "the neighbours of the start are never expanded.",
        [in_flood("return {start, *neighbors(start)}", name="flood of one step")],
    ),
    KnownMistake(
        "empty_last_layer",
        "a layer is added before checking that it holds anything.",
        [in_layers({"n layers": "n [*layers, set()]"}, name="an empty last layer")],
    ),
    KnownMistake(
        "node_in_two_layers",
        "a new layer is not checked against all the layers before it.",
        [
            in_layers(
                {"seen |= layer": "pass"}, name="layers forget the past", also="expands_again"
            ),
            in_layers({"{start}, {start}": "{start}, set()"}, name="layers forget the start"),
        ],
    ),
    KnownMistake(
        "any_cycle_is_odd",
        "meeting a node again counts as a conflict, whatever its colour.",
        [
            in_bipartite(
                {"colours[neighbor] == colours[node]": "neighbor in frontier"},
                name="any cycle clashes",
            )
        ],
    ),
    KnownMistake(
        "clash_not_noticed",
        "an edge between two nodes that already have colours is not checked.",
        [in_bipartite({"return False": "pass"}, name="no clash is seen")],
    ),
    KnownMistake(
        "first_piece_only",
        "only the piece of the graph that holds one first node is coloured.",
        [in_bipartite({"in nodes:": "in nodes[:1]:"}, name="one piece coloured")],
    ),
    KnownMistake(
        "ignores_costs",
        "the frontier is not in order of cost: a cheaper node does not go first.",
        [
            in_ucs({"cost + step": "cost + 1"}, name="UCS counts steps"),
            in_zero_one({_PUSH_FRONT: "frontier.append(neighbor)"}, name="0-1 BFS is plain BFS"),
            in_ucs(
                {
                    "heapq.heappop(frontier)": "frontier.pop()",
                    "heapq.heappush(frontier, ": "frontier.append(",
                },
                name="UCS is depth first",
            ),
            in_ucs(
                {
                    "heapq.heappop(frontier)": "frontier.pop(0)",
                    "heapq.heappush(frontier, ": "frontier.append(",
                },
                name="UCS is breadth first",
            ),
            in_ucs(
                {"heapq.heappush(frontier, ": "frontier.append("}, name="UCS appends to its heap"
            ),
            in_zero_one(_PATHS_IN_DEQUE % "True", name="0-1 BFS of paths is plain BFS"),
        ],
    ),
    KnownMistake(
        "last_edge_only",
        "the frontier is ordered by the last step's cost, not the whole route's.",
        [
            in_ucs({"cost + step": "step"}, name="UCS by the last step", also="stuck"),
            in_ucs(_CLOSED_SET % ("0", "step"), name="UCS of paths by the last step"),
        ],
    ),
    KnownMistake(
        shared_mistakes.NO_UPDATE.id,
        "a node keeps the first route found to it, even when a cheaper one comes.",
        [
            in_ucs({_CHEAPER: "if neighbor not in costs:"}, name="UCS never updates"),
            in_zero_one(
                {"costs[node] + step < costs.get(neighbor, math.inf)": "neighbor not in costs"},
                name="0-1 BFS never updates",
            ),
            in_zero_one(
                {_KEEP_PARENT: "parents.setdefault(neighbor, node)"},
                name="0-1 BFS keeps the first parent",
            ),
        ],
    ),
    KnownMistake(
        shared_mistakes.GOAL_TEST_AT_GENERATION.id,
        "the search ends when it first sees the goal, before the goal's turn.",
        [
            in_ucs(
                {
                    _PUSH: f"{_PUSH}\n{' ' * 16}"
                    "if is_goal(neighbor): return path_to(neighbor, parents)"
                },
                name="UCS tests the goal early",
            ),
            in_zero_one(
                {
                    "if step == 0:": "if is_goal(neighbor): return path_to(neighbor, parents)\n"
                    + " " * 16
                    + "if step == 0:"
                },
                name="0-1 BFS tests the goal early",
            ),
        ],
    ),
    KnownMistake(
        shared_mistakes.NO_SECOND_PUSH.id,
        "a node that is reached more cheaply is not put on the frontier again.",
        [
            in_ucs(
                {
                    _STALE: "cost = costs[node]\n        if False:",
                    _PUSH: f"if all(neighbor != other for _, other in frontier): {_PUSH}",
                },
                name="UCS has no second push",
            ),
            in_zero_one(
                {
                    "if step == 0:": "if neighbor in frontier: continue\n"
                    + " " * 16
                    + "if step == 0:"
                },
                name="0-1 BFS has no second push",
            ),
        ],
    ),
    KnownMistake(
        "searches_past_goal",
        "the search tries to finish the whole graph before it looks for a goal.",
        [
            in_ucs(
                {
                    _GOAL_TEST: "if False:",
                    "return []": _BEST_GOAL,
                },
                name="UCS finishes the graph",
            )
        ],
    ),
    KnownMistake(
        "greedy_adds_cost",
        "the cost so far is part of the priority; greedy search uses h alone.",
        [in_greedy(_CLOSED_SET % ("0", "cost + step + heuristic(node)"), name="greedy is A*")],
    ),
    KnownMistake(
        "ignores_heuristic",
        "the heuristic is not used in choosing what to expand.",
        [
            in_greedy(_CLOSED_SET % ("0", "cost + step"), name="greedy is UCS"),
            in_ida({" + heuristic(node)": ""}, name="IDA* without h"),
        ],
    ),
    KnownMistake(
        "forgets_frontier",
        "only the best neighbour is kept, so there is no way back from a dead end.",
        [
            in_greedy(
                {_GREEDY_PUSH: f"{_GREEDY_PUSH}; del frontier[1:]"}, name="greedy climbs hills"
            )
        ],
    ),
    KnownMistake(
        "meets_mid_layer",
        "the sides take turns node by node, so their first meeting is not the best.",
        [
            in_both_ends(
                _NODE_BY_NODE.replace(
                    "best = min(best or found, found, key=len)", "return best or found"
                ),
                name="node by node, to the first meeting",
            )
        ],
    ),
    KnownMistake(
        "one_direction_only",
        "the search never expands anything from the goal's end.",
        [in_both_ends({"<= len(layers[1])": ">= 0"}, name="from one end")],
    ),
    KnownMistake(
        "wraps_round_edge",
        "a move is checked as an index into the tuple, not as a row and a column.",
        [
            in_moves(
                {"0 <= column + right < side": "0 <= blank + right < len(board)"},
                name="moves wrap round",
            )
        ],
    ),
    KnownMistake(
        "boards_not_tuples",
        "a board is changed as a list and not made a tuple again.",
        [in_moves({"tuple(tiles)": "tiles"}, name="boards are lists")],
    ),
    KnownMistake(
        shared_mistakes.H_COUNTS_BLANK.id,
        "the blank is counted as a tile.",
        [in_distance({"tile != 0 and ": ""}, name="the blank counts")],
    ),
    KnownMistake(
        shared_mistakes.H_MISPLACED_TILES.id,
        "each misplaced tile counts 1, however far it has to go.",
        [in_distance({_SUM: "total += 1"}, name="misplaced tiles")],
    ),
    KnownMistake(
        shared_mistakes.H_WRONG_GOAL.id,
        "each tile's place is computed from its number, not looked up in goal.",
        [
            in_distance(
                {" and tile != goal[place]": "", "goal.index(tile)": "tile - 1"},
                name="one goal assumed",
            ),
            in_distance(
                {" and tile != goal[place]": "", "goal.index(tile)": "tile"},
                name="the blank first assumed",
            ),
        ],
    ),
    KnownMistake(
        "bound_too_high",
        "the next bound is more than the lowest f that was over the last one.",
        [
            in_ida(
                {
                    "lowest = math.inf": "lowest = -1",
                    "min(lowest, over)": "max(lowest, over)",
                    "bound < math.inf": "bound >= 0",
                },
                name="IDA* takes the highest f",
            )
        ],
    ),
    KnownMistake(
        "goal_over_bound",
        "a goal is accepted before its own f has been tested against the bound.",
        [
            in_ida(
                {"if estimate > bound:": "if estimate > bound and not is_goal(node):"},
                name="IDA* tests the goal before the bound",
            ),
            in_ida(
                _STACK_IDA.replace(
                    "        if not cut_off:",
                    "                if stack and is_goal(stack[-1][-1]):\n"
                    "                    return stack[-1]\n"
                    "        if not cut_off:",
                ),
                name="IDA* on a stack tests the goal as it pushes",
            ),
        ],
    ),
    KnownMistake(
        "visited_across_branches",
        "a node that one branch visited is not allowed in a shorter branch.",
        [
            in_ida(
                {
                    "not in path:": "not in seen and not seen.add(neighbor):",
                    "bound = search(bound)": "seen = {start}; bound = search(bound)",
                },
                name="IDA* with a visited set",
            )
        ],
    ),
    KnownMistake(
        "revisits_own_path",
        "the search steps onto nodes that are already on its path.",
        [in_ida({"neighbor not in path": "True"}, name="IDA* doubles back")],
    ),
    KnownMistake(
        "no_rounds",
        "the search remembers every node that it has expanded, as A* and BFS do.",
        [
            in_ida(
                "return uniform_cost_search("
                "start, lambda at: [(to, 1) for to in neighbors(at)], is_goal)",
                name="BFS for IDA*",
            )
        ],
    ),
    KnownMistake(
        "result_not_returned",
        "the answer is computed, but there is no return statement for it.",
        [
            in_flood({"return reached": "pass"}, name="flood returns nothing"),
            in_layers({"return layers": "pass"}, name="layers return nothing"),
            in_bipartite({"return True": "pass"}, name="no True at the end"),
        ],
    ),
    KnownMistake(
        "return_indented_too_far",
        "a return is indented too far, so the loop ends in its first turn.",
        [
            *in_any_search({"    return []": "        return []"}, "returns inside its loop"),
            in_layers({"return layers": "    return layers"}, name="layers return inside the loop"),
            in_both_ends({"    return []": "        return []"}, name="both ends, one turn"),
            in_distance({"return total": "    return total"}, name="the first place alone"),
        ],
    ),
    KnownMistake(
        "line_outside_loop",
        "lines are not indented enough, so only the last neighbour is used.",
        [
            in_dfs(
                {"neighbors(node)": "neighbors(node)[-1:]"}, name="DFS keeps the last neighbour"
            ),
            in_flood(
                {"frontier.pop())": "frontier.pop())[-1:]"}, name="flood keeps the last neighbour"
            ),
        ],
    ),
    KnownMistake(
        "is_goal_not_called",
        "every node counts as a goal, as it does if is_goal is written without its brackets.",
        [
            *in_any_search({_GOAL_TEST: "if is_goal:"}, "never calls is_goal"),
            in_ida({_GOAL_TEST: "if is_goal:"}, name="IDA* never calls is_goal"),
        ],
    ),
    KnownMistake(
        "is_goal_not_applied",
        "no node counts as a goal. is_goal is a function: call it on the node.",
        in_any_search({_GOAL_TEST: "if node == is_goal:"}, "compares with is_goal"),
    ),
    KnownMistake(
        "none_in_path",
        "following the parents goes one step too far, to the parent of the start.",
        [in_ucs({_PATH: f"[None, *{_PATH}]"}, name="UCS path from None")],
    ),
    KnownMistake(
        shared_mistakes.PARENT_NOT_UPDATED.id,
        "a cheaper route changes a node's cost, but not its parent.",
        [
            in_ucs(
                {_KEEP_PARENT: "parents.setdefault(neighbor, node)"},
                name="UCS keeps the first parent",
            )
        ],
    ),
    KnownMistake(
        shared_mistakes.PARENT_OVERWRITTEN.id,
        "a node's parent is changed even when the new route is no cheaper.",
        [in_ucs(_LAST_PARENT, name="UCS keeps the last parent")],
    ),
    KnownMistake(
        "node_before_priority",
        "the heap's tuples begin with the node, so they are sorted by name.",
        [
            in_ucs(
                {
                    "(0.0, start)": "(start, 0.0)",
                    "cost, node =": "node, cost =",
                    "(cost + step, neighbor)": "(neighbor, cost + step)",
                },
                name="UCS sorts by node",
            ),
            in_greedy({"heuristic(neighbor)": "0"}, name="greedy sorts by node"),
        ],
    ),
    KnownMistake(
        "highest_first",
        "the node with the highest priority number goes first, not the lowest.",
        [
            in_greedy(
                {"(heuristic(neighbor),": "(-heuristic(neighbor),"},
                name="greedy takes the highest h",
            )
        ],
    ),
    KnownMistake(
        "parents_estimate",
        "a neighbour joins the frontier with the h of the node before it.",
        [in_greedy({"heuristic(neighbor)": "heuristic(node)"}, name="greedy uses the parent's h")],
    ),
    KnownMistake(
        "ends_swapped",
        "free steps join the deque at the end that nodes are not taken from.",
        [
            in_zero_one({"step == 0": "step == 1"}, name="0-1 BFS swaps its ends"),
            in_zero_one(_PATHS_IN_DEQUE % "not step", name="0-1 BFS of paths swaps its ends"),
            in_zero_one({"popleft()": "pop()"}, name="0-1 BFS pops the back"),
        ],
    ),
    KnownMistake(
        "same_colour",
        "every edge counts as a conflict: its ends get the same colour, or the test for a conflict "
        "is wrong.",
        [
            in_bipartite({"not colours[node]": "colours[node]"}, name="every neighbour clashes"),
            in_bipartite({"== colours[node]": "in (True, False)"}, name="any colour clashes"),
        ],
    ),
    KnownMistake(
        "last_layer_lost",
        "the loop ends before the last layer has been added.",
        [in_layers({"return layers": "return layers[:-1]"}, name="layers lose the last")],
    ),
    KnownMistake(
        "board_shared",
        "the board is copied once, outside the loop, so the slides add up.",
        [
            in_moves(
                {
                    "boards = []": "boards, tiles = [], list(board)",
                    "list(board), blank +": "tiles, blank +",
                },
                name="moves on one copy",
            ),
            in_moves(
                {
                    "boards = []": "boards, tiles = [], list(board)",
                    "list(board), blank +": "tiles, blank +",
                    "tiles[place], 0": "tiles[place], tiles[blank]",
                },
                name="moves on one copy, swapped",
            ),
        ],
    ),
    KnownMistake(
        "side_assumed",
        "the board is taken to have one size, but it may be 3 x 3 or 4 x 4.",
        [
            in_distance({"math.isqrt(len(board))": "4"}, name="always 4 x 4"),
            in_distance({"math.isqrt(len(board))": "3"}, name="always 3 x 3"),
        ],
    ),
    KnownMistake(
        shared_mistakes.TRUE_DIVISION.id,
        "a row is computed with /, which keeps the fraction, not with //.",
        [in_distance({"//": "/"}, name="rows by /")],
    ),
    KnownMistake(
        "no_absolute_value",
        "a difference is added without abs(), so it can be negative.",
        [in_distance({"abs": ""}, name="no abs")],
    ),
    KnownMistake(
        "total_overwritten",
        "each tile's distance replaces the total, instead of being added to it.",
        [in_distance({"total +=": "total ="}, name="= for +=")],
    ),
    KnownMistake(
        "gives_up_after_one_round",
        "the bound is never raised, so there is only one round.",
        [in_ida({"while bound is not": "if bound is not"}, name="IDA* has one round")],
    ),
]
