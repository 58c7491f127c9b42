"""The mistakes that a sign or a repair shows. Those with fingerprints are in staff/mistakes.py."""

from autograder.api import Mistake

EXPANDS_AGAIN = Mistake(
    "expands_again", "a node that was reached before, at no higher cost, joins the queue again."
)
RECURSION_TOO_DEEP = Mistake(
    "recursion_too_deep", "one call for each step, and Python allows only about 1,000 at once."
)
NODE_TAKEN_FOR_FALSE = Mistake(
    "node_taken_for_false", "a test such as `while node:` treats the node 0 like None."
)
DEAD_ENDS_IN_PATH = Mistake(
    "dead_ends_in_path", "nodes stay in the path after the search has gone back from them."
)
MEETING_NODE_TWICE = Mistake(
    "meeting_node_twice", "both halves of the path hold the node at which they meet."
)
HALF_NOT_REVERSED = Mistake(
    "half_not_reversed", "the half that was found from the goal is added in reverse order."
)
