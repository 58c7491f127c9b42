"""The named mistakes of this part.

A group's tiny cases come in an order in which each rules out the causes that the next could be
confused with. So a case may name its own suspect for a symptom, by one of these ids.
"""

from autograder.judging.failure import Mistake

_CAUSES = {
    "none_for_no_path": "the function ends without a return statement when there is no path.",
    "start_left_out": "the start itself never gets into the answer.",
    "goal_left_out": "the path is built from the goal's parent, not from the goal.",
    "node_taken_for_false": "a test such as `while node:` takes the node 0 for None.",
    "dead_ends_in_path": "nodes stay in the path after the search has backed out of them.",
    "start_not_goal_tested": "only neighbours are compared with the goal, never the start.",
    "expands_again": "a node that was reached before, at no higher cost, joins the queue again.",
    "recursion_too_deep": "one call for each step, and Python allows only about 1,000 at once.",
    "not_depth_first": "the frontier hands out its oldest node, not its newest.",
    "stops_after_one_step": "the neighbours of the start are never expanded in their turn.",
    "empty_last_layer": "a layer is added before checking that it holds anything.",
    "node_in_two_layers": "a new layer is not checked against all the layers before it.",
    "any_cycle_is_odd": "meeting a node again counts as a clash, whatever its colour.",
    "clash_not_noticed": "an edge between two nodes that already have colours is not checked.",
    "first_piece_only": "only the piece of the graph that holds one first node is coloured.",
    "ignores_costs": "the frontier is not in order of cost: a cheaper node does not go first.",
    "last_edge_only": "the frontier is ordered by the last step's cost, not the whole route's.",
    "keeps_first_route": "a node keeps the first route found to it, even when a cheaper one comes.",
    "goal_tested_early": "the search ends when it first sees the goal, before the goal's turn.",
    "cheaper_not_pushed": "a node that is reached more cheaply is not put on the frontier again.",
    "searches_past_goal": "the search tries to finish the whole graph before it looks for a goal.",
    "greedy_adds_cost": "the cost so far is part of the priority; greedy search uses h alone.",
    "ignores_heuristic": "the heuristic plays no part in choosing what to expand.",
    "forgets_frontier": "only the best neighbour is kept, so there is no way back from a dead end.",
    "meeting_node_twice": "both halves of the path hold the node at which they meet.",
    "half_not_reversed": "the half that was found from the goal is joined on back to front.",
    "meets_mid_layer": "the sides take turns node by node, so their first meeting is not the best.",
    "one_direction_only": "the search never expands anything from the goal's end.",
    "wraps_round_edge": "a move is checked as an index into the tuple, not as a row and a column.",
    "boards_not_tuples": "a board is changed as a list and not made a tuple again.",
    "counts_blank": "the blank is counted as a tile.",
    "counts_misplaced": "each misplaced tile counts 1, however far it has to go.",
    "goal_assumed": "each tile's place is worked out from its number, not looked up in goal.",
    "bound_too_high": "the next bound is more than the lowest f that was over the last one.",
    "goal_over_bound": "a goal is accepted before its own f has been tested against the bound.",
    "visited_across_branches": "a node that one branch visited is barred to a shorter branch.",
    "revisits_own_path": "the search steps onto nodes that are already on its path.",
    "no_rounds": "this is one search that remembers every node, such as A* or BFS.",
}
MISTAKES = {name: Mistake(name, cause) for name, cause in _CAUSES.items()}
