"""Finding copied work among solutions that are naturally alike."""

import itertools
import random
import re

import pytest

from autograder.staff.batch.records import Submission
from autograder.staff.batch.similarity import Author, Comparison
from tests.support.classroom import (
    FILES,
    ROOT,
    STYLES,
    bodies_of,
    disguised,
    sources,
    varied,
    written_with,
)

TEMPLATE = {name: (ROOT / "template" / name).read_bytes() for name in FILES}
HONEST = {style: written_with(bodies_of(style)) for style in STYLES} | {"ours": sources("right")}
ALL_THREE = {"renamed": True, "reordered": True, "recommented": True}


def compare(works, earlier=()):
    comparison = Comparison(TEMPLATE)
    for label, files in works.items():
        comparison.add(Author(Submission(label, ()), "spring" * (label in earlier)), files)
    return comparison, comparison.pairs()


def labels(pairs):
    return [(pair.first.submission.label, pair.second.submission.label) for pair in pairs]


@pytest.mark.parametrize("disguise", [*({how: True} for how in ALL_THREE), ALL_THREE], ids=str)
def test_every_planted_copy_ranks_above_all_honest_pairs(disguise):
    copies = {f"{style} copy": disguised(files, **disguise) for style, files in HONEST.items()}
    _, pairs = compare(HONEST | copies)
    planted, others = pairs[: len(HONEST)], pairs[len(HONEST) :]
    assert set(labels(planted)) == {(style, f"{style} copy") for style in HONEST}
    assert planted[-1].percent >= 90
    assert all(pair.percent < 40 for pair in others)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (rb"\bself\b", b"this"),
        (rb"\bmy_(\w+)", lambda name: (b"next", b"dir", b"id", b"map")[len(name[1]) % 4]),
        (rb"(?m)^( +\w+) = ", rb"\1: list[int] = "),
    ],
    ids=["self renamed", "built-in names", "annotations"],
)
def test_no_choice_of_names_hides_a_copy(old, new):
    renamed = disguised(HONEST["textbook"], renamed=True)
    copy = {name: re.sub(old, new, text) for name, text in renamed.items()}
    _, pairs = compare(HONEST | {"thief": copy})
    assert (labels(pairs)[0], pairs[0].percent) == (("textbook", "thief"), 100)


def test_a_copy_stands_out_in_a_class_that_shares_most_of_its_code():
    works = {str(number): varied(number) for number in range(60)}
    _, pairs = compare(works | {"thief": disguised(works["7"], **ALL_THREE)})
    assert labels(pairs)[0] == ("7", "thief")
    assert all(pair.percent < pairs[0].percent for pair in pairs[1:])


def test_a_copy_of_one_file_is_found():
    half = HONEST["plain"] | {"state.py": disguised(HONEST["novice"], **ALL_THREE)["state.py"]}
    _, pairs = compare(HONEST | {"thief": half})
    assert labels(pairs[:2]) == [("novice", "thief"), ("plain", "thief")]


@pytest.mark.parametrize("damage", [(b"(ABC):", b"(ABC)"), (b"(ABC):", b"(ABC:")])
def test_a_syntax_error_does_not_hide_a_copy(damage):
    broken = {name: text.replace(*damage) for name, text in HONEST["layers"].items()}
    _, pairs = compare(HONEST | {"thief": broken})
    assert (labels(pairs)[0], pairs[0].percent >= 90) == (("layers", "thief"), True)


def test_many_copies_do_not_hide_each_other_or_fill_the_list():
    ring = {f"ring {number}": HONEST["novice"] for number in range(60)}
    _, pairs = compare(HONEST | ring)
    identical = [pair for pair in pairs if pair.is_identical]
    assert set(itertools.chain(*labels(identical))) == {"novice", *ring}
    assert len(identical) <= 10 * 61


def test_many_copies_that_each_differ_a_little_do_not_hide_each_other():
    ring = {f"ring {number}": varied(number, ["novice"]) for number in range(8)}
    _, pairs = compare(HONEST | ring)
    alike = [pair for pair in pairs if pair.percent >= 60]
    assert set(itertools.chain(*labels(alike))) == {"novice", *ring}


def test_the_template_and_what_the_class_has_in_common_make_no_pair():
    from_the_lecture = {todo: bodies_of("novice")[todo] for todo in ("bfs", "puzzle_neighbors")}
    works = {style: written_with(bodies_of(style) | from_the_lecture) for style in STYLES}
    untouched = {"idle": TEMPLATE, "also idle": TEMPLATE, "empty": {}, "junk": {"x.py": b"\0'''("}}
    assert compare(works | untouched)[1] == []
    assert compare(untouched)[1] == compare({})[1] == []


@pytest.mark.parametrize(("holders", "pairs"), [(5, 10), (6, 0)])
def test_code_is_common_once_more_than_five_works_hold_it(holders, pairs):
    def function(seed):
        chance = random.Random(seed)
        terms = (f"{chance.randrange(10**6)} {chance.choice('+-*')}" for _ in range(50))
        return f"def f():\n    return {' '.join(terms)} 0\n".encode()

    works = {str(at): {"a.py": function("shared"), "b.py": function(at)} for at in range(holders)}
    assert len(compare(works)[1]) == pairs


def test_an_earlier_term_is_a_source_but_is_not_compared_with_itself():
    works = HONEST | {"zoe": disguised(HONEST["terse"], renamed=True), "old": HONEST["layers"]}
    _, pairs = compare(works, earlier={"terse", "layers", "old"})
    assert (labels(pairs)[0], pairs[0].second.term) == (("zoe", "terse"), "spring")
    assert not any(pair.first.term for pair in pairs)


def test_a_pair_is_shown_function_by_function_without_the_template():
    copy = disguised(HONEST["novice"], **ALL_THREE)
    comparison, (pair, *_) = compare(HONEST | {"thief": copy})
    shown = {left[0]: (left[1], right) for left, right in comparison.side_by_side(pair)}
    ours, (name, theirs) = shown["search.py: backtrack"]
    assert name == "search.py: backtrack"
    assert "answer.insert(0, p)" in [line.text.strip() for line in ours if line.is_shared]
    assert "my_rewsna.insert(0, my_p)" in [line.text.strip() for line in theirs if line.is_shared]
    for line in theirs:
        assert copy["search.py"].decode().split("\n")[line.number - 1] == line.text
    assert not any("starting_state: (" in line.text for left, _ in shown.values() for line in left)
    assert "state.py: WordLadderState.get_neighbors" not in shown
