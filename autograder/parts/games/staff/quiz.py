"""The quiz's question on games: cross out the leaves that alpha-beta never reads."""

from math import inf
from random import Random

from autograder.api import QuizAnswer, QuizQuestion
from autograder.parts.games.drawn_trees import Position, Shape, random_tree, tree_svg

# It takes four levels for a bound from higher up than the parent to cut anything.
_SHAPE: Shape = [[[[[], []]] * 2] * 2] * 2
_LEAVES_CUT = 6
_MISTAKES = {
    "bounds_not_passed_down": "Uses only the parent's bound, and not those from higher up.",
    "max_never_cuts": "Cuts only at MIN's states.",
    "min_never_cuts": "Cuts only at MAX's states.",
    "moves_reordered": "Tries the moves from right to left.",
    "wrong_player_maximises": "Lets MIN take the highest value, and MAX the lowest.",
}


def quiz_question(random: Random) -> QuizQuestion:
    while True:
        tree = random_tree(random, _SHAPE)
        if len(right := _never_read(tree)) != _LEAVES_CUT:
            continue
        wrong = {why: _never_read(tree, mistake) for mistake, why in _MISTAKES.items()}
        if right not in wrong.values():
            break
    task = (
        "Cross out the leaves that alpha-beta never reads. MAX (△) moves first, and MIN (▽) "
        "second. Try the moves from left to right, pass alpha and beta all the way down, and cut "
        "as soon as alpha ≥ beta."
    )
    answer = QuizAnswer(
        _in_words(right),
        {why: _in_words(leaves) for why, leaves in wrong.items()},
        f"The game is worth {tree.value}.",
    )
    return QuizQuestion(task, tree_svg(tree), [answer])


def _in_words(leaves: list[int]) -> str:
    return f"cross out {', '.join(map(str, leaves)) or 'nothing'}"


def _never_read(tree: Position, mistake: str = "") -> list[int]:
    """The numbers on those leaves, from left to right."""
    unread = [leaf.value for leaf in tree.leaves]

    def value_of(position: Position, alpha: float, beta: float) -> float:
        if not position.children:
            unread.remove(position.value)
            return position.value
        is_max = position.is_max != (mistake == "wrong_player_maximises")
        may_cut = mistake != ("max_never_cuts" if is_max else "min_never_cuts")
        best = -inf if is_max else inf
        for child in position.children[:: -1 if mistake == "moves_reordered" else 1]:
            if mistake == "bounds_not_passed_down":
                bounds = (best, inf) if is_max else (-inf, best)
            else:
                bounds = (max(alpha, best), beta) if is_max else (alpha, min(beta, best))
            best = (max if is_max else min)(best, value_of(child, *bounds))
            if may_cut and (best >= beta if is_max else best <= alpha):
                break
        return best

    value_of(tree, -inf, inf)
    return unread
