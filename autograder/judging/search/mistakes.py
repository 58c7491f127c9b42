"""The known mistakes of BFS and A*, by id. `staff/fingerprints.py` says how each one behaves."""

from autograder.judging.failure import Mistake

_CAUSES = {
    # The frontier
    "search_ignores_h": "the frontier is ordered by dist_from_start alone.",
    "search_ignores_g": "the frontier is ordered by h alone.",
    "search_overweights_h": "h counts for more than g in the order of the frontier.",
    "search_overweights_g": "g counts for more than h in the order of the frontier. Is it added "
    "twice?",
    "search_subtracts": "the frontier is ordered by a difference of g and h, not by their sum.",
    "priority_of_parent": "a neighbour is ranked by its parent's g or h.",
    "priority_of_step": "a neighbour is ranked by the cost of its last step, not of its whole "
    "route.",
    "priority_accumulates": "a neighbour's rank is built on its parent's f, so old h values add "
    "up.",
    "priority_rounded": "f is rounded before it orders the frontier, but costs may be fractions.",
    "priority_by_steps": "the frontier is ordered by the number of steps, not by dist_from_start.",
    "priority_of_old_cost": "a state that is reached more cheaply is ranked by its old cost.",
    "frontier_is_a_queue": "the frontier hands out its oldest state, whatever its f.",
    "frontier_is_a_stack": "the frontier hands out its newest state, whatever its f.",
    "highest_f_first": "the frontier hands out its highest f.",
    "frontier_out_of_order": "the frontier does not stay in order. A heap does only if heapq makes "
    "every change to it.",
    "heap_not_repaired": "an entry in the heap is changed or removed, and the heap is not put back "
    "in order afterwards.",
    "heap_entries_tie": "two copies of one state tie in the heap. Tuples and dataclasses try == "
    "before <, and copies of a state are equal whatever they cost.",
    "bfs_uses_a_stack": "the frontier hands out its newest state, not its oldest.",
    "bfs_orders_by_cost": "the frontier is ordered by cost or by h, not by arrival.",
    "bfs_compares_costs": "routes are compared by their cost, but BFS counts only steps.",
    # Which routes are taken up
    "no_update": "a state that has been seen is ignored, even by a cheaper route. Either the new "
    "cost is never compared with the record, or the cost on record is too low.",
    "no_second_push": "a cheaper route is recorded, but its state never gets onto the frontier.",
    "parent_not_updated": "a state keeps its first parent when a cheaper route to it is found.",
    "cost_not_updated": "a cheaper route is pushed, but the old cost stays on record.",
    "update_not_recorded": "a cheaper route is pushed, but neither its parent nor its cost is "
    "recorded.",
    "parent_overwritten": "a state's parent is overwritten by a later route that is no better.",
    "push_on_equal_cost": "a state is pushed again for a route of equal cost.",
    "no_visited_check": "states are pushed without asking if they have been seen.",
    "marks_on_removal": "a state counts as visited only once it leaves the frontier, so it joins "
    "the frontier many times.",
    "marks_the_wrong_state": "the state that was expanded is marked as visited, in place of the "
    "neighbour that is pushed.",
    "start_not_marked": "the start is not recorded as visited, so a later route can give it a "
    "parent.",
    "comparison_reversed": "the comparison of costs is the wrong way round, so a dearer route "
    "wins.",
    "h_on_one_side": "h is counted on one side only when a new route is compared with the record.",
    "compares_parents_cost": "the record is compared with the parent's cost, not the neighbour's.",
    "compares_parents_record": "a new route is compared with the parent's record, not the "
    "neighbour's.",
    "records_parents_cost": "the cost on record is the parent's, not the neighbour's "
    "dist_from_start.",
    "records_step_cost": "the cost that it records is that of the last step, not dist_from_start.",
    "records_h": "the cost that it records or compares is h, not dist_from_start.",
    "records_constant": "the cost that it records is always the same, not dist_from_start.",
    "records_wrong_cost": "the cost that it records for a neighbour is not the neighbour's "
    "dist_from_start.",
    "cost_counted_twice": "the cost that it records is not dist_from_start: the parent's cost is "
    "added to it, although dist_from_start includes that already.",
    "counts_steps": "it takes every step to cost 1, where it should read dist_from_start.",
    "costs_rounded": "costs are rounded, or a route must be cheaper by a margin, so a small saving "
    "is missed.",
    "adds_extra_step": "one side is off by 1 when a new route is compared with the record. "
    "dist_from_start includes the last step already.",
    "gives_up_at_a_limit": "it is right when the goal is near, and gives up when it is further "
    "away. Is there a limit on the depth, or on the number of expansions?",
    "compares_estimates": "a new route is compared with the state being expanded, not with the "
    "neighbour's record.",
    "any_route_replaces": "a route replaces the record whenever its cost differs, even if it is "
    "dearer.",
    "pushes_parent": "the state that was expanded is pushed again, in place of its neighbour.",
    "parent_is_wrong": "what is recorded as a neighbour's parent is not the state that was "
    "expanded.",
    "costs_are_capped": "it misses a path only where costs are large. Does a fixed number stand "
    "for infinity? Use math.inf.",
    # The loop
    "only_last_neighbor": "only the last neighbour is pushed. Is that line outside the loop?",
    "only_first_neighbor": "only the first new neighbour is pushed. Does the loop end too soon?",
    "skips_a_neighbor": "the first or the last neighbour of each state is left out.",
    "stops_at_seen_neighbor": "the loop over the neighbours ends at one that it does not want, "
    "where it should go on to the next.",
    "returns_inside_loop": "nothing but the start is ever expanded. Is `return []` inside the "
    "loop? Is no neighbour ever pushed? Or does a wrong cost on record make each one look stale?",
    "stops_at_goal_neighbor": "the neighbours that come after a goal are left out.",
    "stale_check_fails": "the start has no record, yet its record is looked up.",
    "gives_up_early": "the loop ends at a stale entry, while there are more states to try.",
    "gives_up_at_dead_end": "it gives up at a state with no neighbours, while others are waiting.",
    "discards_the_start": "the start is thrown away unexpanded. Does a check for stale or visited "
    "states also reject a state that is neither?",
    "discards_fresh_states": "a check for stale or visited states also rejects states that are "
    "neither.",
    "get_neighbors_called_again": "get_neighbors is called several times on a state; keep its "
    "list.",
    # The goal
    "goal_test_at_generation": "the goal test comes when a state is generated, not when it is "
    "removed.",
    "goal_test_reversed": "the goal test is the wrong way round.",
    "goal_test_not_called": "is_goal is never called. Without its brackets, `state.is_goal` is "
    "always true.",
    "own_goal_test": "is_goal is never called. Only it can tell whether a state is a goal.",
    "never_stops_at_goal": "the loop does not end when it comes to the goal.",
    "goes_past_the_goal": "it takes a goal from the frontier and goes on, where it should return "
    "the path to it. Check which state is tested, and that nothing can skip the test.",
    "empty_frontier_at_goal": "an empty frontier is taken for failure, even when the state just "
    "removed is the goal.",
    "start_is_goal": "it assumes that the start is not already a goal.",
    "none_for_no_path": "nothing returns [] once the frontier runs out.",
    "path_when_there_is_none": "a path is built although no goal was found.",
    "pops_empty_frontier": "the loop goes on when the frontier is empty.",
    "no_path_not_handled": "it fails whenever the frontier runs out without a goal.",
    # The path
    "path_not_returned": "the goal is found, but its path is not handed back. Is a return missing? "
    "Note that list.reverse() returns None.",
    "path_is_not_a_list": "the goal is found, but what is handed back is not the list of its path.",
    "path_of_positions": "the path holds each state's .state, not the state itself.",
    "path_holds_none": "the start's parent, None, is added to the path.",
    "path_cut_short": "following the parents stops at once, or after one step. Either that "
    "loop ends too soon, or the parents on record are wrong.",
    "parent_not_recorded": "the goal is found, but a state on its path has no parent on record. "
    "Each state must be the key, and its parent the value.",
    "returns_visited_states": "it returns the states it visited, not one route.",
    "backtrack_never_ends": "following the parents back never ends.",
    # Not a search yet
    "empty_stub": "it returns at once, without looking at any state. Either it is still to be "
    "written, or its loop never runs.",
    "leftover_raise": "the template's `raise NotImplementedError` line is still there, after your "
    "code. Delete it, and return [] when there is no path.",
}
MISTAKES = {id: Mistake(id, cause) for id, cause in _CAUSES.items()}
