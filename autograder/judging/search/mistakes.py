"""The mistakes of BFS and A* that diagnosis.py names by a sign, and not by a fingerprint."""

from autograder.judging.failure import Mistake
from autograder.shared_mistakes import EMPTY_STUB, NONE_FOR_NO_PATH, START_IS_GOAL

_CAUSES = {
    # The frontier
    "search_ignores_h": "the frontier is ordered by dist_from_start alone.",
    # Which routes are taken up
    "gives_up_at_a_limit": "it is right when the goal is near, and stops too early when it "
    "is further away. Is there a limit on the depth, or on the number of expansions?",
    "costs_are_capped": "it misses a path only where costs are large. Do you use a fixed number "
    "in place of infinity? Use math.inf.",
    # The loop
    "gives_up_at_dead_end": "it stops at a state with no neighbours, while others are waiting.",
    "discards_the_start": "the start is skipped and never expanded. Does your check for old "
    "copies or visited states also skip new states?",
    # The goal
    "goal_test_reversed": "the goal test gives the opposite answer.",
    "goal_test_not_called": "is_goal is never called. Without its brackets, `state.is_goal` is "
    "always true.",
    "own_goal_test": "is_goal is never called. Only it can tell whether a state is a goal.",
    "never_stops_at_goal": "the loop does not end when it comes to the goal.",
    "goes_past_the_goal": "it takes a goal from the frontier and goes on, where it should return "
    "the path to it. Check which state is tested, and that nothing can skip the test.",
    "path_when_there_is_none": "a path is built although no goal was found.",
    "pops_empty_frontier": "the loop goes on when the frontier is empty.",
    "no_path_not_handled": "it fails whenever the frontier becomes empty before a goal is found.",
    # The path
    "path_not_returned": "the goal is found, but its path is not returned. Is a return missing? "
    "Note that list.reverse() returns None.",
    "path_is_not_a_list": "the goal is found, but what is returned is not the list of its path.",
    "path_of_positions": "the path holds each state's .state, not the state itself.",
    "path_holds_none": "the start's parent, None, is added to the path.",
    "path_cut_short": "following the parents stops at once, or after one step. Either that "
    "loop ends too soon, or the stored parents are wrong.",
    "parent_not_recorded": "the goal is found, but the way back looks up a key that is not stored. "
    "Each state must be a key, and the next key must be its parent alone.",
    "returns_visited_states": "it returns the states it visited, not one route.",
    "backtrack_never_ends": "following the parents back never ends.",
}
MISTAKES = {id: Mistake(id, cause) for id, cause in _CAUSES.items()}
MISTAKES |= {mistake.id: mistake for mistake in (EMPTY_STUB, NONE_FOR_NO_PATH, START_IS_GOAL)}
