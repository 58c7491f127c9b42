"""What get_neighbors hands to the constructor, beside what the grader would hand it.

A difference fails no test, as a class may never read what it was handed. It explains a failure.
"""

import re
from collections.abc import Collection
from itertools import combinations, product
from typing import NamedTuple

from autograder.judging.failure import Failure, Mistake
from autograder.judging.faults import is_type_error
from autograder.judging.states.samples import Sampler
from autograder.shared_mistakes import UNHASHABLE

_MOST_SAMPLES = 25
_OF_ITS_OWN = {"h", "tiebreak_idx"}  # The constructor is not handed these.


class _Built(NamedTuple):
    """A state, as the probe lists it. Each attribute is given by its repr."""

    kind: str  # The name of its class.
    attributes: dict[str, str]


class _Family(NamedTuple):
    """One state and its neighbours."""

    parent: _Built
    yours: list[_Built]
    right: list[_Built]


def swapped_arguments(sampler: Sampler) -> Mistake | None:
    """If every neighbour has the same two attributes in swapped order."""
    pairs = [(near, family.right) for family in _families(sampler) for near in family.yours]
    names = [name for name in pairs[0][1][0].attributes if name not in _OF_ITS_OWN] if pairs else []
    for one, other in combinations(names, 2):
        if all(
            any(_has(near, one, model, other) and _has(near, other, model, one) for model in right)
            for near, right in pairs
        ) and not all(_has(near, one, near, other) for near, _ in pairs):
            cause = f"the constructor is given {one} and {other} in swapped order."
            return Mistake("arguments_swapped", cause)
    return None


def wrong_class(sampler: Sampler) -> Mistake | None:
    kinds = {near.kind for family in _families(sampler) for near in family.yours}
    if len(kinds) != 1 or sampler.name in kinds:
        return None
    cause = f"the neighbours of a {sampler.name} are of the class {kinds.pop()}, "
    return Mistake("neighbors_of_another_class", cause + "so they follow that class's rules.")


def blame_unhashable(sampler: Sampler, failure: Failure) -> None:
    """If a state from get_neighbors could not be hashed, say which list or set it was handed."""
    if not is_type_error(failure, "unhashable type"):
        return
    for family in _families(sampler):
        for near, name in product(family.yours, ("state", "goal")):
            mine, right = near.attributes.get(name, ""), family.right[0].attributes.get(name, "")
            if mine.startswith(("[", "{", "set(")) and right.startswith("("):
                cause = f"get_neighbors gives a neighbour the {name} {mine}, which is not a tuple. "
                failure.mistake = Mistake(UNHASHABLE.id, cause + "A list or set cannot be hashed.")
                return


def built_wrongly(sampler: Sampler, names: Collection[str] | None = None) -> Mistake | None:
    """Why a state from get_neighbors fails where one from the grader passes.

    Only the attributes with these `names` are looked at, if any are given.
    """
    if mistake := wrong_class(sampler) or swapped_arguments(sampler):
        return mistake
    pairs = [
        (family.parent, near, model)
        for family in _families(sampler)
        for near in family.yours
        for model in family.right
        if _has(near, "state", model, "state")
    ]
    judged_elsewhere = {*_OF_ITS_OWN, "dist_from_start"}
    if any(sampler.facts(sample).goals for sample in sampler.constructed):
        judged_elsewhere.add("goal")
    for _, near, model in pairs:
        for name in model.attributes:
            looked_at = name not in judged_elsewhere and (names is None or name in names)
            if looked_at and not _has(near, name, model, name):
                is_stale = all(_has(each, name, parent, name) for parent, each, _ in pairs)
                what = "its parent's" if is_stale else "the wrong"
                cause = f"a neighbour is given {what} {name}: {near.attributes.get(name)}, "
                cause += f"where {model.attributes[name]} is right for {model.attributes['state']}."
                return Mistake("neighbor_built_wrongly", cause)
    return None


def _families(sampler: Sampler) -> list[_Family]:
    parents = [facts for facts in map(sampler.facts, sampler.constructed) if facts.neighbors]
    parents = parents[:_MOST_SAMPLES]
    everyone = [facts.sample for parent in parents for facts in (parent, *parent.neighbors)]
    made, constructed = (
        sampler.investigate(
            sampler.job("list_attributes", samples, False, expand=expand), list[list[_Built]]
        )
        or []
        for samples, expand in (([parent.sample for parent in parents], True), (everyone, False))
    )
    if len(made) != len(parents) or [len(each) for each in constructed] != [1] * len(everyone):
        return []
    models = (model for [model] in constructed)
    return [
        _Family(next(models), yours, [next(models) for _ in parent.neighbors])
        for parent, yours in zip(parents, made, strict=True)
    ]


def _has(state: _Built, name: str, model: _Built, its_name: str) -> bool:
    """Is its attribute the model's? A list is as good as a tuple."""
    texts = state.attributes.get(name), model.attributes.get(its_name)
    return len({text and re.sub(r",?\)", "]", text).replace("(", "[") for text in texts}) == 1
