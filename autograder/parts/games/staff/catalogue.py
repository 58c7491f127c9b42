"""Known right and wrong ways to write games.py."""

from functools import partial
from typing import Any

from autograder.staff.catalogue import Entry, append, body, define, right, swap, wrong

MINIMAX, ALPHA_BETA = "games.py minimax", "games.py alpha_beta"
LIMITED, SCORE = "games.py depth_limited", "games.py score_lines"

_HELPER = """
def {us}_value(state, alpha, beta):
    if game.is_over(state):
        return game.utility(state), None
    best, choice = {worst}, None
    for move in game.moves(state):
        value = {them}_value(game.result(state, move), alpha, beta)[0]
        if value {beats} best:
            best, choice = value, move
        {ours} = {us}({ours}, best)
        if best {beats}= {theirs}:
            break
    return best, choice
"""
_TWO_HELPERS = body(
    ALPHA_BETA,
    _HELPER.format(us="max", them="min", worst="-inf", beats=">", ours="alpha", theirs="beta")
    + _HELPER.format(us="min", them="max", worst="inf", beats="<", ours="beta", theirs="alpha")
    + "return (max_value if game.is_max_turn(state) else min_value)(state, -inf, inf)",
)
_FAIL_HARD = define(
    ALPHA_BETA,
    """
    def alpha_beta(game, state, alpha=-inf, beta=inf):
        if not game.moves(state):
            return game.utility(state), None
        choice = None
        for move in game.moves(state):
            value = alpha_beta(game, game.result(state, move), alpha, beta)[0]
            if game.is_max_turn(state) and value > alpha:
                alpha, choice = value, move
            if not game.is_max_turn(state) and value < beta:
                beta, choice = value, move
            if alpha >= beta:
                break
        return (alpha if game.is_max_turn(state) else beta), choice
    """,
)
_NEGAMAX = body(
    LIMITED,
    """
    def negamax(state, depth, alpha, beta, sign):
        if game.is_over(state):
            return sign * game.utility(state), None
        if depth <= 0:
            return sign * evaluate(state), None
        best = -inf, None
        for move in game.moves(state):
            value = -negamax(game.result(state, move), depth - 1, -beta, -alpha, -sign)[0]
            best = max(best, (value, move), key=lambda pair: pair[0])
            if (alpha := max(alpha, value)) >= beta:
                break
        return best

    sign = 1.0 if game.is_max_turn(state) else -1.0
    value, move = negamax(state, depth, -inf, inf, sign)
    return [sign * value, move]
    """,
)
_TABLE = """    table = {}

    def search(state, %(depth)salpha, beta):
        low, high, move = table.get((state, %(depth)s), (-inf, inf, None))
        if low == high or low >= beta or high <= alpha:
            return (high if high <= alpha else low), move
        value, move = look(state, %(depth)salpha, beta)
        low, high = value if value > alpha else low, value if value < beta else high
        table[state, %(depth)s] = low, high, move
        return value, move

    def look("""
_TABLES = (
    swap(ALPHA_BETA, "    def search(", _TABLE % {"depth": ""}),
    swap(LIMITED, "    def search(", _TABLE % {"depth": "depth, "}),
)
_BOUNDS = "value if value > alpha else low, value if value < beta else high"
_BY_STATE = swap(LIMITED, "(state, depth, )", "state")
_REPEATS = "repeated_position_misjudged"
_ROOT_LOOP = """if game.is_over(state):
        return game.utility(state), None
    pairs = [(search(game.result(state, m), -inf, inf)[0], m) for m in game.moves(state)]
    return (max if game.is_max_turn(state) else min)(pairs)"""
_TURN, _OVER, _CUT = "game.is_max_turn(state)", "if game.is_over(state):", "alpha >= beta"
_START, _CALL = "return search(state, -inf, inf)", "move), alpha, beta)"
_CHOSEN, _RETURN = "best(choices, key=lambda choice: choice[0])", "return best, best_move"
_PAIR, _LEAF, _END = "[0], move)", "game.utility(state)", "game.utility(state), None"
_SWAPPED, _PARENTS = "move), beta, alpha)", "move), *((best, inf) if maximising else (-inf, best)))"
_UPDATES = "beta = min(beta,", "alpha = max(alpha,"
_MOVE_FIRST = swap(MINIMAX, _CHOSEN, f"{_CHOSEN}[::-1]"), swap(MINIMAX, _PAIR, "[1], move)")
_VALUE_ALONE = swap(MINIMAX, _CHOSEN, "best(choices)[0]"), swap(MINIMAX, _PAIR, ", move)")
_CACHED = "import functools\nminimax = functools.cache(minimax)"
_COMPARISON = "    if maximising and value > best:"
_AFTER_LOOP = f"for _ in [0]:\n        {_COMPARISON}"
_SEEN = _CHOSEN, f"SEEN.setdefault(state, {_CHOSEN})", append("games.py", "SEEN = {}")


def _wrong(
    target: str, tests: str, loses: tuple[float, float], name: str, cause: str, *change: Any
) -> Entry:
    """`change` is the old text, the new text, and any edits to make before that one."""
    old, new, *first = change
    name = f"{target.split()[1]}: {name}"
    return wrong(name, cause, loses, tests, *first, swap(target, old, new))


_minimax = partial(_wrong, MINIMAX, "IX.1 IX.2 IX.10", (2, 5))
_pruner = partial(_wrong, ALPHA_BETA, "IX.3 IX.4 IX.5 IX.11", (2, 7))
_limited = partial(_wrong, LIMITED, "IX.6 IX.7 IX.8 IX.12", (2, 6.5))
_score = partial(_wrong, SCORE, "IX.9 IX.13", (1.5, 1.5))
# These give right answers, and keep the points for those.
_waste = partial(_wrong, ALPHA_BETA, "IX.4 IX.5 IX.11", (2, 5))
_limited_waste = partial(_wrong, LIMITED, "IX.8 IX.12", (2, 5))

ENTRIES = [
    right("no cut on equality", swap("games.py", _CUT, "alpha > beta")),
    right(
        "no cut on equality, and the last best move",
        swap("games.py", _CUT, "alpha > beta"),
        swap("games.py", "value > best", "value >= best"),
        swap("games.py", "value < best", "value <= best"),
        swap(MINIMAX, _CHOSEN, "best(choices)"),
    ),
    right("max_value and min_value", _TWO_HELPERS),
    right("only one of them cuts on equality", _TWO_HELPERS, swap(ALPHA_BETA, "t <= a", "t < a")),
    right("returns its bounds, with default arguments", _FAIL_HARD),
    right("negamax, in floats and a list", _NEGAMAX),
    right("minimax that prunes", body(MINIMAX, "return alpha_beta(game, state)")),
    right("cached minimax", append("games.py", _CACHED)),
    right(
        "prints each leaf, and copies the game",
        swap("games.py", f"return {_LEAF}", f"print({_LEAF}); return {_LEAF}"),
        swap(ALPHA_BETA, _START, f"import copy; game = copy.deepcopy(game); {_START}"),
    ),
    right("tables of positions, with bounds", *_TABLES),
    _minimax("a stub", "empty_stub", _OVER, f"return 0, None\n    {_OVER}"),
    _minimax("no brackets after is_over", "utility_of_unfinished_game", "over(state)", "over"),
    _minimax("no brackets after is_max_turn", "same_player_throughout", "turn(state)", "turn"),
    _minimax("result(move, state)", "arguments_swapped", "(state, move)", "(move, state)"),
    _minimax("MIN maximises", "wrong_player_maximises", _TURN, f"not {_TURN}"),
    _minimax("always maximises", "same_player_throughout", "else min", "else max"),
    _minimax("returns (move, value)", "move_before_value", _END, f"None, {_LEAF}", *_MOVE_FIRST),
    _minimax("returns only the value", "value_without_move", _END, _LEAF, *_VALUE_ALONE),
    _minimax("returns a state", "state_for_move", _PAIR, "[0], game.result(state, move))"),
    _minimax("returns an index", "index_for_move", _PAIR, "[0], game.moves(state).index(move))"),
    _minimax("remembers states between games", "state_kept_between_calls", *_SEEN),
    _minimax("never ends", "stuck", _OVER, f"while True: pass\n    {_OVER}"),
    _pruner("takes MAX to be first", "max_assumed_first", _TURN, "True", _TWO_HELPERS),
    _pruner("best starts at 0", "best_starts_at_zero", "-inf if maximising else inf", "0"),
    _pruner("an empty stub", "empty_stub", _START, "pass"),
    _pruner("forgets to return", "choice_not_returned", _START, "search(state, -inf, inf)"),
    _pruner("returns inside the loop", "first_move_only", _RETURN, f"    {_RETURN}"),
    _pruner("compares after the loop", "last_move_only", _COMPARISON, _AFTER_LOOP),
    _pruner(
        "the wrong infinity",
        "best_starts_unbeatable",
        "-inf if maximising else inf",
        "inf if maximising else -inf",
    ),
    _pruner("keeps a bound as a value", _REPEATS, _BOUNDS, "value, value", *_TABLES),
    _pruner("keeps lower bounds as values", _REPEATS, "value < beta else", "True else", *_TABLES),
    _pruner("cut test reversed", "first_move_only", _CUT, "alpha <= beta"),
    _pruner("no test for the end", "end_not_tested", _OVER, "if False:"),
    _pruner("bounds swapped", "bounds_swapped", _CALL, _SWAPPED),
    _pruner("bounds swapped, in two helpers", "bounds_swapped", _CALL, _SWAPPED, _TWO_HELPERS),
    _pruner("MIN updates alpha", "wrong_bound_updated", *_UPDATES, _TWO_HELPERS),
    _pruner("a tie replaces the move", "move_replaced_on_tie", "value > best", "value >= best"),
    _pruner("returns the last move", "last_move_returned", _RETURN, "return best, move"),
    _pruner("returns no move", "move_not_recorded", _RETURN, "return best, None"),
    _pruner("returns a deeper move", "deeper_move_returned", "value, move,", "value, _ or move,"),
    _pruner(
        "a finished start",
        "start_not_tested",
        _START,
        f"{_START} if game.moves(state) else (-inf, None)",
    ),
    _waste("calls minimax", "no_pruning", _START, "return minimax(game, state)"),
    _waste("fresh bounds for every child", "no_pruning", _CALL, "move), -inf, inf)"),
    _waste("only the parent's bound", "bounds_not_passed_down", _CALL, _PARENTS),
    _waste("a first loop without bounds", "bounds_not_updated_at_start", _START, _ROOT_LOOP),
    _waste("only MIN cuts", "one_player_never_cuts", _CUT, f"not maximising and {_CUT}"),
    _waste(
        "returns bounds, with no cut on equality",
        "bound_returned_without_equality",
        _CUT,
        "alpha > beta",
        _FAIL_HARD,
    ),
    _waste("moves in reverse", "moves_reordered", "game.moves(state)", "game.moves(state)[::-1]"),
    _limited_waste("no cut", "no_pruning", _CUT, "False"),
    _limited_waste(
        "evaluates every state",
        "evaluates_every_state",
        "if depth",
        "evaluate(state)\n        if depth",
    ),
    _limited("keeps a bound as a value", _REPEATS, _BOUNDS, "value, value", *_TABLES),
    _limited(
        "a table without the depth", _REPEATS, "state, depth, ]", "state]", *_TABLES, _BY_STATE
    ),
    _limited(
        "lowers depth in the loop", "depth_lowered_in_loop", "depth - 1", "depth := depth - 1"
    ),
    _limited("one move too far", "depth_one_too_many", "depth == 0", "depth < 0"),
    _limited("one move too few", "depth_one_too_few", "depth == 0", "depth <= 1"),
    _limited("depth never goes down", "depth_ignored", "depth - 1", "depth"),
    _limited("depth in rounds", "depth_counts_rounds", "depth - 1", "depth - (not maximising)"),
    _limited("evaluates finished games", "evaluates_finished_game", _LEAF, "evaluate(state)"),
    _limited("tests the depth before the end", "evaluates_finished_game", "if g", "if depth and g"),
    _limited("utility at the limit", "utility_of_unfinished_game", "evaluate(", "game.utility("),
    _limited("score_lines for evaluate", "evaluate_not_used", "evaluate(", "score_lines(game, "),
    _limited("negamax without the sign", "evaluation_negated", "sign * eval", "eval", _NEGAMAX),
    _score("scores blocked lines", "blocked_lines_scored", "not (crosses and noughts)", "True"),
    _score("a stub", "empty_stub", "game.lines(state)", "[]"),
    _score("returns inside the loop", "first_line_only", "return score", "    return score"),
    _score("doubles", "count_not_raised", "**2", "*2"),
    _score("does not square", "count_not_squared", "**2", ""),
    _score("ignores O", "opponent_lines_ignored", " - noughts**2", ""),
    _score("adds O", "opponent_lines_added", "- noughts**2", "+ (-noughts) ** 2"),
    _score(
        "for the mover", "score_for_mover", "return score", f"return score if {_TURN} else -score"
    ),
    _score("for MIN", "score_for_min", "return score", "return -score"),
]
