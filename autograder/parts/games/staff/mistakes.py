"""The known mistakes in games.py, and the right styles in which they may come."""

from typing import Any

from autograder.api import (
    Change,
    Function,
    KnownMistake,
    Style,
    Way,
    body,
    define,
    in_each,
    public_cases,
    swap,
)
from autograder.parts.games import checks, tiny_games

FILE = "games.py"
MINIMAX, ALPHA_BETA = f"{FILE} minimax", f"{FILE} alpha_beta"
LIMITED, SCORE = f"{FILE} depth_limited", f"{FILE} score_lines"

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
_LOOP = """
def search(state):
    if game.is_over(state):
        return game.utility(state), None
    maximising = game.is_max_turn(state)
    best, best_move = -inf if maximising else inf, None
    for move in game.moves(state):
        value, _ = search(game.result(state, move))
        if maximising and value > best:
            best, best_move = value, move
        elif not maximising and value < best:
            best, best_move = value, move
    return best, best_move

return search(state)
"""
_TEXTBOOK = """
from math import inf

def search(state, %(depth)salpha, beta):
    if game.is_over(state):
        return game.utility(state), None%(limit)s
    maximising = game.is_max_turn(state)
    best, best_move = -inf if maximising else inf, None
    for move in game.moves(state):
        value, _ = search(game.result(state, move), %(less)salpha, beta)
        if maximising and value > best:
            best, best_move = value, move
        elif not maximising and value < best:
            best, best_move = value, move
        if maximising:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best, best_move

return search(state, %(depth)s-inf, inf)
"""
_AT_THE_LIMIT = "\n    if depth == 0:\n        return evaluate(state), None"

# Text of the reference.
_TURN, _OVER, _CUT = "game.is_max_turn(state)", "if game.is_over(state):", "alpha >= beta"
_WHO, _WORST = f"maximising = {_TURN}", "-inf if maximising else inf"
_COMPARISON, _RETURN = "if maximising and value > best:", "return best, best_move"
_CHOSEN, _PAIR = "best(choices, key=lambda choice: choice[0])", "[0], move)"
_LEAF, _BOUNDS_DOWN = "game.utility(state)", ", alpha, beta)\n            if"
_NEXT_LINE = "\n" + " " * 12  # In the loop over the moves.

LOOP = Style("minimax with a loop", [body(MINIMAX, _LOOP)])
TEXTBOOK = Style(
    "the bounds change after the comparison",
    [
        body(ALPHA_BETA, _TEXTBOOK % {"depth": "", "less": "", "limit": ""}),
        body(
            LIMITED, _TEXTBOOK % {"depth": "depth, ", "less": "depth - 1, ", "limit": _AT_THE_LIMIT}
        ),
    ],
)
TESTS_BEST = Style(
    "the best value is compared with a bound",
    [*TEXTBOOK.edits, swap(FILE, _CUT, "best >= beta if maximising else best <= alpha")],
)
STRICT = Style("no cut on equality", [swap(FILE, _CUT, "alpha > beta")])
FROM_BOUND = Style(
    "the best value starts at a bound", [swap(FILE, _WORST, "alpha if maximising else beta")]
)
TWO_HELPERS = Style("max_value and min_value", [_TWO_HELPERS])
FAIL_HARD = Style("returns its bounds, with default arguments", [_FAIL_HARD])
NEGAMAX = Style("negamax, in floats and a list", [_NEGAMAX])
TABLES = Style(
    "tables of positions, with bounds",
    [
        swap(ALPHA_BETA, "    def search(", _TABLE % {"depth": ""}),
        swap(LIMITED, "    def search(", _TABLE % {"depth": "depth, "}),
    ],
)
_PRUNING_STYLES = STRICT, FROM_BOUND, TEXTBOOK, TESTS_BEST, TABLES


def _search(target: str, within: str, loses: tuple[float, float], *styles: Style) -> Function:
    group = f"{target.split()[1]}_battery"
    return Function(
        target,
        checks.GameSearch,
        lambda: tiny_games.cases_of(*public_cases("games")[group]),
        within,
        loses,
        styles,
    )


in_minimax = _search(MINIMAX, "IX.1 IX.2 IX.10", (2, 5), LOOP)
in_alpha_beta = _search(
    ALPHA_BETA, "IX.3 IX.4 IX.5 IX.11", (2, 7), *_PRUNING_STYLES, TWO_HELPERS, FAIL_HARD
)
in_limited = _search(LIMITED, "IX.6 IX.7 IX.8 IX.12", (2, 6.5), *_PRUNING_STYLES, NEGAMAX)
in_score = Function(
    SCORE,
    checks.ScoreLines,
    lambda: checks.board_cases(*public_cases("games")["scores_battery"]),
    within="IX.9 IX.13",
    loses=(1.5, 1.5),
)
PRUNERS = in_alpha_beta, in_limited
# A search that only wastes work gives right answers, and keeps the points for those.
WASTE: dict[str, Any] = {"within": "IX.4 IX.5 IX.11", "loses": (2, 5)}
LIMITED_WASTE: dict[str, Any] = {"within": "IX.8 IX.12", "loses": (2, 5)}


def in_all(change: Change, name: str = "") -> list[Way]:
    """In the three searches. Of minimax, only the style with a loop has the text of the others."""
    return [*in_each(PRUNERS, change, name=name), in_minimax(change, style=LOOP)]


def choosing(maximising: str) -> list[Way]:
    """The three searches with another test of whose turn it is. `first` is the first state."""
    return in_all(
        {"def search(": "first = state\n    def search(", _WHO: f"maximising = {maximising}"}
    )


def returning(answer: str) -> list[Way]:
    """The three searches, which find `value` and `move` and then return this."""

    def change(call: str) -> Change:
        return {f"return {call}": f"value, move = {call}\n    return {answer}"}

    return [
        in_alpha_beta(change("search(state, -inf, inf)")),
        in_limited(change("search(state, depth, -inf, inf)")),
        in_minimax(change("search(state)"), style=LOOP),
    ]


def with_table(function: Function, key: str, is_kept: str) -> Way:
    """A table of positions that takes what it has kept for the exact value."""
    arguments = "state, depth, alpha, beta" if function is in_limited else "state, alpha, beta"
    table = f"""table = {{}}
    def search({arguments}):
        if {key} in table:
            return table[{key}]
        value, move = look({arguments})
        if {is_kept}:
            table[{key}] = value, move
        return value, move
    def look("""
    return function({"def search(": table}, style=TEXTBOOK)


_MAX_ON_TIES, _MIN_ON_TIES = {"value > best": "value >= best"}, {"value < best": "value <= best"}
_ON_TIES = _MAX_ON_TIES | _MIN_ON_TIES, _MAX_ON_TIES, _MIN_ON_TIES

# Few random games expose these, so staff/problems.py draws games for them. Their style replaces
# the whole body, so that `searchlab golden` works however the reference is written.
TIES_REPLACE = [function(change, style=TEXTBOOK) for function in PRUNERS for change in _ON_TIES]
_PARENTS_BOUND = {_BOUNDS_DOWN: ", *((best, inf) if maximising else (-inf, best)))\n            if"}
PARENTS_BOUND = in_each(PRUNERS, _PARENTS_BOUND, style=TEXTBOOK)
WRONG_TABLES = [
    with_table(in_alpha_beta, "state", "value <= alpha"),
    with_table(in_alpha_beta, "state", "value >= beta"),
    with_table(in_limited, "(state, depth)", "value <= alpha"),
    with_table(in_limited, "(state, depth)", "value >= beta"),
    with_table(in_limited, "state", "alpha < value < beta"),
]

_FIRST_LOOP = """if game.is_over(state):
        return game.utility(state), None
    pairs = [(search(game.result(state, m), %s-inf, inf)[0], m) for m in game.moves(state)]
    return (max if game.is_max_turn(state) else min)(pairs, key=lambda pair: pair[0])"""
_START, _LIMITED_START = "return search(state, -inf, inf)", "return search(state, depth, -inf, inf)"
_SHARED_BOUNDS = {
    "def search(": "shared = [-inf, inf]\n    def search(",
    _COMPARISON: f"alpha, beta = shared{_NEXT_LINE}{_COMPARISON}",
    "if alpha >": f"shared[:] = alpha, beta{_NEXT_LINE}if alpha >",
}
_LATE_CUT = {
    _COMPARISON: f"old_alpha, old_beta = alpha, beta{_NEXT_LINE}{_COMPARISON}",
    "if alpha >": "if old_alpha >",
    f" beta:{_NEXT_LINE}    break": f" old_beta:{_NEXT_LINE}    break",
}

MISTAKES = [
    # What is returned
    KnownMistake(
        "choice_not_returned",
        "the search runs, but its answer is not returned.",
        [
            in_alpha_beta({_START: "search(state, -inf, inf)"}, name="forgets to return"),
            *returning("None")[1:],
        ],
    ),
    KnownMistake(
        "value_for_mover",
        "the value is from the side of the player to move, not MAX.",
        returning(f"(value if {_TURN} else -value), move"),
    ),
    KnownMistake(
        "value_without_move",
        "only the value is returned. Return the move too.",
        [
            in_minimax(
                {f"{_LEAF}, None": _LEAF, _CHOSEN: "best(choices)[0]", _PAIR: ", move)"},
                name="returns only the value",
            ),
            *returning("value"),
        ],
    ),
    KnownMistake(
        "move_before_value",
        "the pair is (move, value), not (value, move).",
        [
            in_minimax(
                {
                    f"{_LEAF}, None": f"None, {_LEAF}",
                    _CHOSEN: f"{_CHOSEN}[::-1]",
                    _PAIR: "[1], move)",
                },
                name="returns (move, value)",
            ),
            *returning("move, value"),
        ],
    ),
    KnownMistake(
        "state_for_move",
        "the state that the move leads to is returned.",
        [
            in_minimax({_PAIR: "[0], game.result(state, move))"}, name="returns a state"),
            *in_all({"= value, move": "= value, game.result(state, move)"}),
        ],
    ),
    KnownMistake(
        "index_for_move",
        "the move's place in the list is returned.",
        [
            in_minimax({_PAIR: "[0], game.moves(state).index(move))"}, name="returns an index"),
            *in_all({"= value, move": "= value, game.moves(state).index(move)"}),
        ],
    ),
    KnownMistake(
        "deeper_move_returned",
        "the move that comes back from the recursive call is kept, not yours.",
        in_all(
            {"value, _ =": "value, reply =", "= value, move": "= value, reply or move"},
            "returns a deeper move",
        ),
    ),
    KnownMistake(
        "last_move_returned",
        "the last move tried is returned, not the best.",
        in_all({_RETURN: "return best, move"}, "returns the last move"),
    ),
    KnownMistake(
        "move_not_recorded",
        "the best move is not recorded with the best value.",
        in_all({_RETURN: "return best, None"}, "returns no move"),
    ),
    KnownMistake(
        "move_replaced_on_tie",
        "a later move replaces the best on an equal value. After a cut, that value is only a "
        "bound.",
        [
            in_alpha_beta(_MAX_ON_TIES, name="a tie replaces the move"),
            *(function(change) for function in PRUNERS for change in _ON_TIES),
        ],
    ),
    # Whose turn it is, and what is best for them
    KnownMistake(
        "wrong_player_maximises",
        "MIN takes the highest value, and MAX the lowest.",
        [in_minimax({_TURN: f"not {_TURN}"}, name="MIN maximises"), *choosing(f"not {_TURN}")],
    ),
    KnownMistake(
        "same_player_throughout",
        "every level chooses in the same way, though the players take turns. That also happens "
        "if game.is_max_turn is written without its brackets.",
        [
            in_minimax({"else min": "else max"}, name="always maximises"),
            in_minimax({_TURN: "game.is_max_turn"}, name="no brackets after is_max_turn"),
            *choosing("True"),
            *choosing("game.is_max_turn(first)"),
        ],
    ),
    KnownMistake(
        "max_assumed_first",
        "the first move is assumed to be MAX's, without asking game.is_max_turn.",
        [
            in_alpha_beta({_TURN: "True"}, name="takes MAX to be first", style=TWO_HELPERS),
            *choosing(f"{_TURN} == game.is_max_turn(first)"),
            *choosing(f"{_TURN} or state == first"),
        ],
    ),
    KnownMistake(
        "best_starts_at_zero",
        "the best value so far starts at 0, which beats some real values.",
        in_all({_WORST: "0"}, "best starts at 0"),
    ),
    KnownMistake(
        "first_move_only",
        "the loop ends after one move: a return inside it, or a test for a cut that is always "
        "true.",
        [
            *in_all({_RETURN: f"    {_RETURN}"}, "returns inside the loop"),
            in_alpha_beta({_CUT: "alpha <= beta"}, name="cut test reversed"),
            *in_all({"in game.moves(state)": "in game.moves(state)[:1]"}),
        ],
    ),
    KnownMistake(
        "last_move_only",
        "only the last move counts: the comparison is after the loop, or the best value is reset "
        "inside it.",
        [
            in_alpha_beta(
                {f"    {_COMPARISON}": f"for _ in [0]:{_NEXT_LINE}{_COMPARISON}"},
                name="compares after the loop",
            ),
            *in_all({"in game.moves(state)": "in game.moves(state)[-1:]"}),
        ],
    ),
    KnownMistake(
        "best_starts_unbeatable",
        "the best value so far starts at the infinity that no move can beat.",
        in_all({_WORST: "inf if maximising else -inf"}, "the wrong infinity"),
    ),
    KnownMistake(
        "end_not_tested",
        "a finished game is searched, when its utility should be read.",
        [
            *in_all({_OVER: "if False:"}, "no test for the end"),
            in_limited({_OVER: "if depth == 0 and game.is_over(state):"}),
        ],
    ),
    # Pruning
    KnownMistake(
        "bounds_swapped",
        "alpha and beta are swapped in the recursive call.",
        [
            *in_each(
                PRUNERS, {_BOUNDS_DOWN: ", beta, alpha)\n            if"}, name="bounds swapped"
            ),
            in_alpha_beta(
                {"move), alpha, beta)": "move), beta, alpha)"},
                name="bounds swapped, in two helpers",
                style=TWO_HELPERS,
            ),
        ],
    ),
    KnownMistake(
        "bounds_start_finite",
        "alpha or beta starts at an ordinary number, so a real value beyond it causes a wrong cut.",
        [in_alpha_beta({"-inf, inf)": "-1, 1)"}), in_alpha_beta({"-inf, inf)": "0, inf)"})],
    ),
    KnownMistake(
        "wrong_bound_updated",
        "a player updates the other player's bound.",
        [
            in_alpha_beta(
                {"beta = min(beta,": "alpha = max(alpha,"},
                name="MIN updates alpha",
                style=TWO_HELPERS,
            ),
            *(
                function(change, also_changed, style=TESTS_BEST)
                for function in PRUNERS
                for change in (
                    {"beta = min(beta,": "alpha = max(alpha,"},
                    {"alpha = max(alpha,": "beta = min(beta,"},
                )
                for also_changed in (
                    {},
                    {">= beta": "> beta", "<= alpha": "< alpha"},
                    {_WORST: "alpha if maximising else beta"},
                )
            ),
        ],
    ),
    KnownMistake(
        "bounds_shared",
        "all the calls share one alpha and one beta; each needs its own.",
        [
            *in_each(PRUNERS, _SHARED_BOUNDS),
            *in_each(
                PRUNERS,
                {
                    "def search(": "shared = [-inf, inf]\n    def search(",
                    _COMPARISON: f"alpha, beta = shared{_NEXT_LINE}{_COMPARISON}",
                    "if best >=": f"shared[:] = alpha, beta{_NEXT_LINE}if best >=",
                },
                style=TESTS_BEST,
            ),
        ],
    ),
    KnownMistake(
        "cut_tested_late",
        "the test for a cut comes before the bound is updated.",
        in_each(PRUNERS, _LATE_CUT, **WASTE),
    ),
    KnownMistake(
        "no_pruning",
        "nothing is cut: the loop has no test for a cut inside it, or the bounds are not "
        "updated and passed down.",
        [
            in_alpha_beta({_START: "return minimax(game, state)"}, name="calls minimax", **WASTE),
            in_alpha_beta(
                {"move), alpha, beta)": "move), -inf, inf)"},
                name="fresh bounds for every child",
                **WASTE,
            ),
            in_limited({_CUT: "False"}, name="no cut", **LIMITED_WASTE),
        ],
    ),
    KnownMistake(
        "bounds_not_passed_down",
        "a state gets its parent's bound, but not those from higher up.",
        in_each(PRUNERS, _PARENTS_BOUND, name="only the parent's bound", **WASTE),
    ),
    KnownMistake(
        "bounds_not_updated_at_start",
        "the loop over the first moves never updates its bound.",
        [
            in_alpha_beta({_START: _FIRST_LOOP % ""}, name="a first loop without bounds", **WASTE),
            in_limited({_LIMITED_START: _FIRST_LOOP % "depth - 1, "}),
        ],
    ),
    KnownMistake(
        "one_player_never_cuts",
        "only one of the two players ever skips a move.",
        [
            *in_each(PRUNERS, {"break": "if not maximising: break"}, name="only MIN cuts", **WASTE),
            *in_each(PRUNERS, {"break": "if maximising: break"}),
        ],
    ),
    KnownMistake(
        "bound_returned_without_equality",
        "alpha or beta is returned as the value, which then never passes a bound, only equals it.",
        [
            in_alpha_beta(
                {_CUT: "alpha > beta"},
                name="returns bounds, with no cut on equality",
                style=FAIL_HARD,
                **WASTE,
            ),
            *in_each(PRUNERS, {_CUT: "alpha > beta"}, style=FROM_BOUND),
        ],
    ),
    KnownMistake(
        "moves_reordered",
        "the moves are tried from last to first.",
        in_each(
            PRUNERS,
            {"in game.moves(state)": "in game.moves(state)[::-1]"},
            name="moves in reverse",
            **WASTE,
        ),
    ),
    # The depth limit
    KnownMistake(
        "depth_one_too_many",
        "the depth is wrong by 1: it looks one move too far.",
        [in_limited({"depth == 0": "depth < 0"}, name="one move too far")],
    ),
    KnownMistake(
        "depth_one_too_few",
        "the depth is wrong by 1: it stops one move too soon.",
        [in_limited({"depth == 0": "depth <= 1"}, name="one move too few")],
    ),
    KnownMistake(
        "depth_ignored",
        "the depth limit is never reached, so every game is played to its end.",
        [in_limited({"depth - 1": "depth"}, name="depth never goes down")],
    ),
    KnownMistake(
        "depth_counts_rounds",
        "the depth goes down for only one player's moves; each move uses 1.",
        [
            in_limited({"depth - 1": "depth - (not maximising)"}, name="depth in rounds"),
            in_limited({"depth - 1": "depth - maximising"}),
        ],
    ),
    KnownMistake(
        "depth_lowered_in_loop",
        "depth itself goes down inside the loop, so later moves get less.",
        [
            in_limited({"depth - 1": "depth := depth - 1"}, name="lowers depth in the loop"),
            in_limited({"depth - 1": "depth := depth - 1", "depth == 0": "depth <= 0"}),
        ],
    ),
    KnownMistake(
        "evaluates_finished_game",
        "a finished game is given to evaluate; its value is its utility.",
        [
            in_limited({_LEAF: "evaluate(state)"}, name="evaluates finished games"),
            in_limited(
                {_OVER: "if depth and game.is_over(state):"}, name="tests the depth before the end"
            ),
        ],
    ),
    KnownMistake(
        "evaluation_negated",
        "on MIN's turn, evaluate's number counts for the wrong player. It is always the value for "
        "MAX: a negamax must negate it there, and any other search must not.",
        [
            in_limited(
                {"sign * evaluate": "evaluate"}, name="negamax without the sign", style=NEGAMAX
            ),
            in_limited(
                {"return evaluate(state)": f"return evaluate(state) * (1 if {_TURN} else -1)"}
            ),
        ],
    ),
    KnownMistake(
        "evaluates_every_state",
        "evaluate is called at every state, not only at the depth limit.",
        [
            in_limited(
                {"if depth": "evaluate(state)\n        if depth"},
                name="evaluates every state",
                **LIMITED_WASTE,
            )
        ],
    ),
    # The evaluation function
    KnownMistake(
        "blocked_lines_scored",
        "a line that holds both X and O is given a score.",
        [in_score({"not (crosses and noughts)": "True"}, name="scores blocked lines")],
    ),
    KnownMistake(
        "count_not_squared",
        "a line scores its number of pieces, not the square.",
        [in_score({"**2": ""}, name="does not square")],
    ),
    KnownMistake(
        "count_not_raised",
        "n x n is written as n * 2 or n ^ 2, which are not squares.",
        [
            in_score({"**2": "*2"}, name="doubles"),
            in_score(
                {"crosses**2 - noughts**2": "(crosses and crosses ^ 2) - (noughts and noughts ^ 2)"}
            ),
        ],
    ),
    KnownMistake(
        "opponent_lines_ignored",
        "O's lines are left out.",
        [in_score({" - noughts**2": ""}, name="ignores O")],
    ),
    KnownMistake(
        "opponent_lines_added",
        "O's lines are added; they count against MAX.",
        [in_score({"- noughts**2": "+ noughts**2"}, name="adds O")],
    ),
    KnownMistake(
        "first_line_only",
        "the return is inside the loop over the lines.",
        [in_score({"return score": "    return score"}, name="returns inside the loop")],
    ),
    KnownMistake(
        "last_line_only",
        "only the last line counts; the scores are not added up.",
        [
            in_score({"game.lines(state)": "game.lines(state)[-1:]"}),
            in_score({"score +=": "score ="}),
        ],
    ),
    KnownMistake(
        "score_for_mover",
        "the score is for the player to move, not for MAX.",
        [in_score({"return score": f"return score if {_TURN} else -score"}, name="for the mover")],
    ),
    KnownMistake(
        "score_for_min",
        "the signs are reversed: X is MAX.",
        [in_score({"return score": "return -score"}, name="for MIN")],
    ),
]
