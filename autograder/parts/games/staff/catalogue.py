"""Known right and wrong ways to write games.py."""

from autograder.staff.catalogue import Edit, Entry, append, body, define, right, swap, wrong

MINIMAX, ALPHA_BETA = "games.py minimax", "games.py alpha_beta"
LIMITED, SCORE = "games.py depth_limited", "games.py score_lines"
_TESTS = {
    MINIMAX: "IX.1 IX.2 IX.10",
    ALPHA_BETA: "IX.3 IX.4 IX.5 IX.11",
    LIMITED: "IX.6 IX.7 IX.8 IX.12",
    SCORE: "IX.9 IX.13",
}
_BAD_PRUNING = {ALPHA_BETA: "IX.4 IX.5 IX.11", LIMITED: "IX.8 IX.12"}
_RANGES = {MINIMAX: (2, 5), ALPHA_BETA: (2, 7), LIMITED: (2, 6.5), SCORE: (1.5, 1.5)}

_TWO_HELPERS = body(
    ALPHA_BETA,
    """
    def max_value(state, alpha, beta):
        if game.is_over(state):
            return game.utility(state), None
        best, choice = -inf, None
        for move in game.moves(state):
            value = min_value(game.result(state, move), alpha, beta)[0]
            if value > best:
                best, choice = value, move
            alpha = max(alpha, best)
            if best >= beta:
                break
        return best, choice

    def min_value(state, alpha, beta):
        if game.is_over(state):
            return game.utility(state), None
        best, choice = inf, None
        for move in game.moves(state):
            value = max_value(game.result(state, move), alpha, beta)[0]
            if value < best:
                best, choice = value, move
            beta = min(beta, best)
            if best <= alpha:
                break
        return best, choice

    return (max_value if game.is_max_turn(state) else min_value)(state, -inf, inf)
    """,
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
_ROOT_LOOP = """if game.is_over(state):
        return game.utility(state), None
    pairs = [(search(game.result(state, m), -inf, inf)[0], m) for m in game.moves(state)]
    return (max if game.is_max_turn(state) else min)(pairs)"""
_TURN, _CUT = "game.is_max_turn(state)", "alpha >= beta"
_CALL, _CHOSEN = "move), alpha, beta)", "best(choices, key=lambda choice: choice[0])"
_OVER = "if game.is_over(state):"


def _slip(name: str, cause: str, target: str, old: str, new: str, *first: Edit) -> Entry:
    """It may lose points only on the tests of the one function."""
    name = f"{target.split()[1]}: {name}"
    return wrong(name, cause, _RANGES[target], _TESTS[target], *first, swap(target, old, new))


def _waste(name: str, cause: str, target: str, old: str, new: str, *first: Edit) -> Entry:
    """Its answers are right, so it keeps the points for those."""
    name = f"{target.split()[1]}: {name}"
    return wrong(name, cause, (2, 5), _BAD_PRUNING[target], *first, swap(target, old, new))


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
    right(
        "cached minimax", append("games.py", "import functools\nminimax = functools.cache(minimax)")
    ),
    right(
        "prints each leaf, and copies the game",
        swap(
            "games.py",
            "return game.utility(state)",
            "print(game.utility(state)); return game.utility(state)",
        ),
        swap(
            ALPHA_BETA, "return search(", "import copy; game = copy.deepcopy(game); return search("
        ),
    ),
    _slip("MIN maximises", "wrong_player_maximises", MINIMAX, _TURN, f"not {_TURN}"),
    _slip("always maximises", "same_player_throughout", MINIMAX, "else min", "else max"),
    _slip(
        "returns (move, value)",
        "move_before_value",
        MINIMAX,
        "minimax(game, game.result(state, move))[0]",
        "minimax(game, game.result(state, move))[1]",
        swap(MINIMAX, _CHOSEN, f"{_CHOSEN}[::-1]"),
        swap(MINIMAX, "game.utility(state), None", "None, game.utility(state)"),
    ),
    _slip(
        "returns only the value",
        "value_without_move",
        MINIMAX,
        "))[0], move)",
        ")), move)",
        swap(MINIMAX, _CHOSEN, "best(choices)[0]"),
        swap(MINIMAX, "(state), None", "(state)"),
    ),
    _slip(
        "returns a state", "state_for_move", MINIMAX, "[0], move)", "[0], game.result(state, move))"
    ),
    _slip(
        "returns an index",
        "index_for_move",
        MINIMAX,
        "[0], move)",
        "[0], game.moves(state).index(move))",
    ),
    _slip(
        "remembers states between games",
        "state_kept_between_calls",
        MINIMAX,
        f"return {_CHOSEN}",
        f"return SEEN.setdefault(state, {_CHOSEN})",
        append("games.py", "SEEN = {}"),
    ),
    _slip("never ends", "stuck", MINIMAX, _OVER, f"while True: pass\n    {_OVER}"),
    _slip(
        "takes MAX to be first",
        "max_assumed_first",
        ALPHA_BETA,
        f"if {_TURN} else",
        "if True else",
        _TWO_HELPERS,
    ),
    _slip(
        "best starts at 0", "best_starts_at_zero", ALPHA_BETA, "-inf if maximising else inf", "0"
    ),
    _slip("cut test reversed", "first_move_only", ALPHA_BETA, _CUT, "alpha <= beta"),
    _slip("no test for the end", "end_not_tested", ALPHA_BETA, _OVER, "if False:"),
    _slip("bounds swapped", "bounds_swapped", ALPHA_BETA, _CALL, "move), beta, alpha)"),
    _slip(
        "bounds swapped, in two helpers",
        "bounds_swapped",
        ALPHA_BETA,
        _CALL,
        "move), beta, alpha)",
        _TWO_HELPERS,
    ),
    _slip(
        "MIN updates alpha",
        "wrong_bound_updated",
        ALPHA_BETA,
        "beta = min(beta,",
        "alpha = max(alpha,",
        _TWO_HELPERS,
    ),
    _slip(
        "a tie replaces the move",
        "move_replaced_on_tie",
        ALPHA_BETA,
        "value > best",
        "value >= best",
    ),
    _slip(
        "returns the last move",
        "last_move_returned",
        ALPHA_BETA,
        "return best, best_move",
        "return best, move",
    ),
    _slip(
        "returns no move",
        "move_not_recorded",
        ALPHA_BETA,
        "return best, best_move",
        "return best, None",
    ),
    _slip(
        "returns a deeper move",
        "deeper_move_returned",
        ALPHA_BETA,
        "= value, move,",
        "= value, _ or move,",
    ),
    _slip(
        "a finished start",
        "start_not_tested",
        ALPHA_BETA,
        "return search(state, -inf, inf)",
        "return search(state, -inf, inf) if game.moves(state) else (-inf, None)",
    ),
    _waste(
        "calls minimax",
        "no_pruning",
        ALPHA_BETA,
        "search(state, -inf, inf)",
        "minimax(game, state)",
    ),
    _waste("fresh bounds for every child", "no_pruning", ALPHA_BETA, _CALL, "move), -inf, inf)"),
    _waste(
        "only the parent's bound",
        "bounds_not_passed_down",
        ALPHA_BETA,
        _CALL,
        "move), *((best, inf) if maximising else (-inf, best)))",
    ),
    _waste(
        "a first loop without bounds",
        "bounds_not_updated_at_start",
        ALPHA_BETA,
        "return search(state, -inf, inf)",
        _ROOT_LOOP,
    ),
    _waste(
        "only MIN cuts", "one_player_never_cuts", ALPHA_BETA, _CUT, f"not maximising and {_CUT}"
    ),
    _waste(
        "returns bounds, with no cut on equality",
        "bound_returned_without_equality",
        ALPHA_BETA,
        _CUT,
        "alpha > beta",
        _FAIL_HARD,
    ),
    _waste(
        "moves in reverse",
        "moves_reordered",
        ALPHA_BETA,
        "game.moves(state)",
        "game.moves(state)[::-1]",
    ),
    _waste("no cut", "no_pruning", LIMITED, _CUT, "False"),
    _waste(
        "evaluates every state",
        "evaluates_every_state",
        LIMITED,
        "if depth == 0:",
        "evaluate(state)\n        if depth == 0:",
    ),
    _slip("one move too far", "depth_one_too_many", LIMITED, "depth == 0", "depth < 0"),
    _slip("one move too few", "depth_one_too_few", LIMITED, "depth == 0", "depth <= 1"),
    _slip("depth never goes down", "depth_ignored", LIMITED, "depth - 1", "depth"),
    _slip(
        "depth in rounds", "depth_counts_rounds", LIMITED, "depth - 1", "depth - (not maximising)"
    ),
    _slip(
        "evaluates finished games",
        "evaluates_finished_game",
        LIMITED,
        "game.utility(state)",
        "evaluate(state)",
    ),
    _slip(
        "tests the depth before the end",
        "evaluates_finished_game",
        LIMITED,
        _OVER,
        "if depth and game.is_over(state):",
    ),
    _slip(
        "utility at the limit",
        "utility_of_unfinished_game",
        LIMITED,
        "return evaluate(",
        "return game.utility(",
    ),
    _slip(
        "score_lines for evaluate",
        "evaluate_not_used",
        LIMITED,
        "return evaluate(",
        "return score_lines(game, ",
    ),
    _slip(
        "negamax without the sign",
        "evaluation_negated",
        LIMITED,
        "sign * evaluate",
        "evaluate",
        _NEGAMAX,
    ),
    _slip(
        "scores blocked lines", "blocked_lines_scored", SCORE, "not (crosses and noughts)", "True"
    ),
    _slip("does not square", "count_not_squared", SCORE, "**2", ""),
    _slip("ignores O", "opponent_lines_ignored", SCORE, " - noughts**2", ""),
    _slip("adds O", "opponent_lines_added", SCORE, "- noughts**2", "+ (-noughts) ** 2"),
    _slip(
        "for the mover",
        "score_for_mover",
        SCORE,
        "return score",
        f"return score if {_TURN} else -score",
    ),
    _slip("for MIN", "score_for_min", SCORE, "return score", "return -score"),
]
