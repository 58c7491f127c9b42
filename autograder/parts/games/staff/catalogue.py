"""The audit's entries: those of mistakes.py, and some that have no fingerprint."""

from autograder.api import append, audit_entries, body, right, swap
from autograder.parts.games.staff.mistakes import (
    ALPHA_BETA,
    FILE,
    MINIMAX,
    MISTAKES,
    PRUNERS,
    STRICT,
    TABLES,
    TWO_HELPERS,
    in_alpha_beta,
    in_limited,
    in_minimax,
    in_score,
)

_LEAF = "game.utility(state)"
_START, _CHOSEN = "return search(state, -inf, inf)", "best(choices, key=lambda choice: choice[0])"
_BOUNDS = "value if value > alpha else low, value if value < beta else high"
_REPEATS = "repeated_position_misjudged"

ENTRIES = [
    *audit_entries(MISTAKES),
    right(
        "no cut on equality, and the last best move",
        *STRICT.edits,
        swap(FILE, "value > best", "value >= best"),
        swap(FILE, "value < best", "value <= best"),
        swap(MINIMAX, _CHOSEN, "best(choices)"),
    ),
    right(
        "only one of them cuts on equality", *TWO_HELPERS.edits, swap(ALPHA_BETA, "t <= a", "t < a")
    ),
    right("minimax that prunes", body(MINIMAX, "return alpha_beta(game, state)")),
    right("cached minimax", append(FILE, "import functools\nminimax = functools.cache(minimax)")),
    right(
        "prints each leaf, and copies the game",
        swap(FILE, f"return {_LEAF}", f"print({_LEAF}); return {_LEAF}"),
        swap(ALPHA_BETA, _START, f"import copy; game = copy.deepcopy(game); {_START}"),
    ),
    in_minimax("return 0, None", name="a stub").entry("empty_stub"),
    in_alpha_beta({_START: "pass"}, name="an empty stub").entry("empty_stub"),
    in_score({"game.lines(state)": "[]"}, name="a stub").entry("empty_stub"),
    in_minimax({"over(state)": "over"}, name="no brackets after is_over").entry(
        "utility_of_unfinished_game"
    ),
    in_limited({"evaluate(": "game.utility("}, name="utility at the limit").entry(
        "utility_of_unfinished_game"
    ),
    in_minimax({"(state, move)": "(move, state)"}, name="result(move, state)").entry(
        "move_before_state"
    ),
    in_minimax(
        {_CHOSEN: f"SEEN.setdefault(state, {_CHOSEN})"},
        append(FILE, "SEEN = {}"),
        name="remembers states between games",
    ).entry("state_kept_between_calls"),
    in_minimax("while True: pass", name="never ends").entry("stuck"),
    in_alpha_beta(
        {_START: f"{_START} if game.moves(state) else (-inf, None)"}, name="a finished start"
    ).entry("start_not_tested"),
    in_limited({"evaluate(": "score_lines(game, "}, name="score_lines for evaluate").entry(
        "evaluate_not_used"
    ),
    *(
        function({_BOUNDS: "value, value"}, name="keeps a bound as a value", style=TABLES).entry(
            _REPEATS
        )
        for function in PRUNERS
    ),
    in_alpha_beta(
        {"value < beta else": "True else"}, name="keeps lower bounds as values", style=TABLES
    ).entry(_REPEATS),
    in_limited(
        {"(state, depth, )": "state", "state, depth, ]": "state]"},
        name="a table without the depth",
        style=TABLES,
    ).entry(_REPEATS),
]
