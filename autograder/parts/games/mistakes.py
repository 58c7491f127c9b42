"""The usual mistakes in searching a game."""

from autograder.judging.failure import Mistake

STUB = Mistake("empty_stub", "it never asks the game anything, so it is still to be written.")
ARGUMENTS_SWAPPED = Mistake("arguments_swapped", "game.result takes the state, and then the move.")
REPEATS = Mistake(
    "repeated_position_misjudged",
    "what is kept from the first visit to a position is used where it does not hold. A value "
    "found with alpha and beta may be only a bound, and one found with a depth is for that depth.",
)

# What is returned.
NOT_RETURNED = Mistake("choice_not_returned", "the search runs, but its answer is not returned.")
FOR_MOVER = Mistake("value_for_mover", "the value is from the side of the player to move, not MAX.")
BARE_VALUE = Mistake("value_without_move", "only the value is returned; the move goes with it.")
PAIR_SWAPPED = Mistake("move_before_value", "the pair is (move, value), not (value, move).")
STATE_FOR_MOVE = Mistake("state_for_move", "the state that the move leads to is returned.")
INDEX_FOR_MOVE = Mistake("index_for_move", "the move's place in the list is returned.")
REPLY_FOR_MOVE = Mistake(
    "deeper_move_returned", "the move that comes back from the recursive call is kept, not yours."
)
LAST_MOVE = Mistake("last_move_returned", "the last move tried is returned, not the best.")
MOVE_NOT_KEPT = Mistake("move_not_recorded", "the best move is not recorded with the best value.")
TIE_WITH_BOUND = Mistake(
    "move_replaced_on_tie",
    "a later move replaces the best on an equal value. After a cut, that value is only a bound.",
)

# Whose turn it is, and what is best for them.
WRONG_PLAYER = Mistake("wrong_player_maximises", "MIN takes the highest value, and MAX the lowest.")
ONE_PLAYER = Mistake(
    "same_player_throughout",
    "every level chooses in the same way, though the players take turns. That also happens if "
    "game.is_max_turn is named but not called.",
)
MAX_FIRST = Mistake(
    "max_assumed_first", "the first move is taken to be MAX's, without asking game.is_max_turn."
)
ZERO_START = Mistake(
    "best_starts_at_zero", "the best value so far starts at 0, which beats some real values."
)
FIRST_MOVE_ONLY = Mistake(
    "first_move_only",
    "the loop ends after one move: a return inside it, or a test for a cut that always holds.",
)
LAST_MOVE_ONLY = Mistake(
    "last_move_only",
    "only the last move counts: the comparison stands after the loop, or the best value starts "
    "afresh inside it.",
)
UNBEATABLE = Mistake(
    "best_starts_unbeatable", "the best value so far starts at the infinity that no move can beat."
)
NO_END = Mistake("end_not_tested", "a finished game is searched, when its utility should be read.")
START_UNCHECKED = Mistake(
    "start_not_tested", "the tests for where to stop are made after a move, but not at the start."
)
EARLY_UTILITY = Mistake(
    "utility_of_unfinished_game",
    "utility is read where game.is_over(state) is false, or is_over is named but not called.",
)

# Pruning.
BOUNDS_SWAPPED = Mistake("bounds_swapped", "alpha and beta change places in the recursive call.")
WRONG_BOUND = Mistake("wrong_bound_updated", "a player updates the other player's bound.")
BOUNDS_SHARED = Mistake(
    "bounds_shared", "all the calls share one alpha and one beta; each needs its own."
)
LATE_CUT = Mistake("cut_tested_late", "the test for a cut comes before the bound is updated.")
NO_PRUNING = Mistake(
    "no_pruning",
    "nothing is cut: the loop has no test for a cut inside it, or the bounds are not updated and "
    "passed down.",
)
SHALLOW = Mistake(
    "bounds_not_passed_down", "a state gets its parent's bound, but not those from higher up."
)
START_KEEPS_BOUNDS = Mistake(
    "bounds_not_updated_at_start", "the loop over the first moves never tightens its bound."
)
ONE_SIDED = Mistake("one_player_never_cuts", "only one of the two players ever skips a move.")
CLAMPED = Mistake(
    "bound_returned_without_equality",
    "alpha or beta is returned as the value, which then never passes a bound, only equals it.",
)
MOVE_ORDER = Mistake("moves_reordered", "the moves are tried from last to first.")

# The depth limit.
TOO_DEEP = Mistake("depth_one_too_many", "the depth is off by one: it looks one move too far.")
TOO_SHALLOW = Mistake("depth_one_too_few", "the depth is off by one: it stops one move too soon.")
DEPTH_IGNORED = Mistake("depth_ignored", "the depth never runs out, so every game is played out.")
DEPTH_IN_ROUNDS = Mistake(
    "depth_counts_rounds", "the depth goes down for only one player's moves; each move uses 1."
)
DEPTH_DRAINS = Mistake(
    "depth_lowered_in_loop", "depth itself goes down inside the loop, so later moves get less."
)
EVALUATES_FINISHED = Mistake(
    "evaluates_finished_game", "a finished game is given to evaluate; its value is its utility."
)
EVALUATION_FLIPPED = Mistake(
    "evaluation_negated",
    "on MIN's turn, evaluate's number counts for the wrong player. It always speaks for MAX: "
    "a negamax must negate it there, and any other search must not.",
)
OWN_EVALUATION = Mistake(
    "evaluate_not_used",
    "the search scores a state by its lines, not with the evaluate it is given.",
)
EVALUATES_EVERYWHERE = Mistake(
    "evaluates_every_state", "evaluate is called at every state, not only where the depth runs out."
)

# The evaluation function.
BLOCKED_LINES = Mistake("blocked_lines_scored", "a line that holds both X and O is given a score.")
NOT_SQUARED = Mistake("count_not_squared", "a line scores its number of pieces, not the square.")
NO_OPPONENT = Mistake("opponent_lines_ignored", "O's lines are left out.")
OPPONENT_ADDED = Mistake("opponent_lines_added", "O's lines are added; they count against MAX.")
FIRST_LINE_ONLY = Mistake("first_line_only", "the return stands inside the loop over the lines.")
LAST_LINE_ONLY = Mistake(
    "last_line_only", "only the last line counts; the scores are not added up."
)
NOT_POWER = Mistake(
    "count_not_raised", "n x n is written as n * 2 or n ^ 2, which are not squares."
)
SCORE_FOR_MOVER = Mistake("score_for_mover", "the score is for the player to move, not for MAX.")
SCORE_FOR_MIN = Mistake("score_for_min", "the signs are reversed: X is MAX.")

BY_ID = {mistake.id: mistake for mistake in list(vars().values()) if isinstance(mistake, Mistake)}
