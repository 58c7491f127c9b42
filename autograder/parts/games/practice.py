"""Practice of alpha-beta: which leaf is read next.

No search is run. Whether a leaf is read follows from the values to the left of the way to it.
"""

from dataclasses import dataclass
from random import Random

from autograder.api import EXERCISES_PER_TOPIC, Exercise, Topic, Turn
from autograder.parts.games.drawn_trees import Position, Shape, random_tree, tree_svg

RULES = [
    "MAX (△) moves first, and MIN (▽) second. Moves are tried from left to right.",
    "Alpha is the most that MAX is sure of at any state on the way to a leaf, and beta is the "
    "least that MIN is sure of. A leaf is cut if alpha is at least beta.",
]
_STOP = "No more leaves are read"
_PAIR: Shape = [[], []]
_FOUR: Shape = [_PAIR, _PAIR]
# From the easiest to the hardest. Twelve leaves are the most that fit on a phone.
_SHAPES: list[Shape] = [[[[], [], []]] * 3, [_FOUR] * 3, [_FOUR, [_FOUR, _FOUR]]]


@dataclass(frozen=True)
class _Leaf:
    name: str
    # What each player is sure of on the way here, from the moves that are further left.
    sure_for_max: list[int]
    sure_for_min: list[int]

    @property
    def is_cut(self) -> bool:
        return any(low >= high for low in self.sure_for_max for high in self.sure_for_min)

    @property
    def bounds(self) -> str:
        alpha = max(self.sure_for_max, default="-infinity")
        return f"alpha is {alpha} and beta is {min(self.sure_for_min, default='infinity')}"


def practice_topics(random: Random) -> list[Topic]:
    exercises = [
        _exercise(random, _SHAPES[number * len(_SHAPES) // EXERCISES_PER_TOPIC])
        for number in range(EXERCISES_PER_TOPIC)
    ]
    legend = {"visited": "read", "dead": "cut"}
    return [Topic("Alpha-beta", "Which leaf is read next?", RULES, legend, exercises, [_STOP])]


def _exercise(random: Random, shape: Shape) -> Exercise:
    while True:
        tree = random_tree(random, shape)
        leaves = [_on_the_way_to(leaf, tree) for leaf in tree.leaves]
        if sum(leaf.is_cut for leaf in leaves) >= 2:
            break
    turns, last_read = [], -1
    for place, leaf in enumerate(leaves):
        if not leaf.is_cut:
            turns.append(
                _turn(leaves, last_read + 1, leaf, f"Here {leaf.bounds}, so nothing cuts it.")
            )
            last_read = place
    ending = f"The search is over, and the game is worth {tree.value}."
    turns.append(_turn(leaves, last_read + 1, None, ending))
    return Exercise(tree_svg(tree), turns, _looks(leaves))


def _on_the_way_to(leaf: Position, tree: Position) -> _Leaf:
    found, above = _Leaf(str(leaf.value), [], []), tree
    while above is not leaf:
        move = next(at for at, child in enumerate(above.children) if leaf in child.leaves)
        sure = found.sure_for_max if above.is_max else found.sure_for_min
        sure += [child.value for child in above.children[:move]]
        above = above.children[move]
    return found


def _turn(leaves: list[_Leaf], passed: int, due: _Leaf | None, why_right: str) -> Turn:
    """The first `passed` leaves are behind the search. `due` is None if no other will be read."""
    replies = {}
    too_far = "Moves are tried from left to right, and nothing cuts the first leaf."
    if due and passed:
        too_far = f"That skips a leaf which could still matter: there, {due.bounds}."
    reached = leaves.index(due) if due else len(leaves)
    for place, leaf in enumerate(leaves):
        if place > reached:
            replies[leaf.name] = too_far
        elif leaf.is_cut:
            replies[leaf.name] = (
                f"{leaf.name} is cut. On the way to it, MAX is sure of {max(leaf.sure_for_max)} or "
                f"more, and MIN is sure of {min(leaf.sure_for_min)} or less. So one of them will "
                "not let the game go there, whatever the leaf is worth."
            )
        else:
            replies[leaf.name] = f"{leaf.name} has been read already."
    right = due.name if due else _STOP
    replies |= {_STOP: too_far} | {right: why_right}
    hint = "No leaf is left."
    if passed < len(leaves):
        hint = f"On the way to {leaves[passed].name}, {leaves[passed].bounds}."
    return Turn(right, replies, _looks(leaves[:passed]), hint)


def _looks(leaves: list[_Leaf]) -> dict[str, str]:
    return {leaf.name: "dead" if leaf.is_cut else "visited" for leaf in leaves}
