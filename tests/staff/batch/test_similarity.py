"""Finding copied work among solutions that are naturally alike."""

import itertools
import random
import re

import pytest

from autograder.assignment import load_assignment
from autograder.judging.faults import TODO
from autograder.results import GradedResult, Report
from autograder.staff.batch.records import Submission
from autograder.staff.batch.side_by_side import code_records
from autograder.staff.batch.similarity import Author, Comparison, in_groups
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
from tests.support.courses import copy_course

TEMPLATE = {name: (ROOT / "template" / name).read_bytes() for name in FILES}
HONEST = {style: written_with(bodies_of(style)) for style in STYLES} | {"ours": sources("right")}
ALL_THREE = {"renamed": True, "reordered": True, "recommented": True}


def compare(works, earlier=(), reports=None, course=None):
    """With a course, its references are sources too."""
    comparison = (
        Comparison.for_assignment(load_assignment(course)) if course else Comparison(TEMPLATE)
    )
    for label, files in works.items():
        author = Author(Submission(label, ()), "spring" * (label in earlier))
        comparison.add(author, files, (reports or {}).get(label))
    return comparison, comparison.pairs()


def function(seed, length=50):
    """Code that is like no other seed's."""
    chance = random.Random(seed)
    terms = (f"{chance.randrange(10**6)} {chance.choice('+-*')}" for _ in range(length))
    return f"def f():\n    return {' '.join(terms)} 0\n".encode()


def sharing(name, holders, percent):
    """Works that have this much of their code in common."""
    return {
        f"{name} {at}": {
            "a.py": function(name, percent),
            "b.py": function(f"{name}{at}", 100 - percent),
        }
        for at in range(holders)
    }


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
    assert len(compare(sharing("lecture", holders, 75))[1]) == pairs


@pytest.mark.parametrize("holders", [3, 4])
def test_a_pair_with_odd_code_ranks_above_pairs_that_share_more_of_a_stock_loop(holders):
    _, pairs = compare(HONEST | sharing("stock", holders, 58) | sharing("odd", 2, 54))
    assert labels(pairs)[0] == ("odd 0", "odd 1")
    assert pairs[0].percent >= pairs[1].percent + 8


def test_a_few_near_copies_do_not_make_their_code_count_less():
    assert min(pair.percent for pair in compare(sharing("ring", 5, 90))[1]) >= 88


@pytest.mark.parametrize(
    "padding",
    [
        b"# " + b"x" * 200_000 + b"\n",
        b"# Notes.\n" * 15_000,
        b'"""' + b"Notes.\n" * 20_000 + b'"""\n',
    ],
    ids=["one line", "many lines", "docstring"],
)
def test_a_long_comment_does_not_hide_a_copy(padding):
    copy = {name: padding + text for name, text in HONEST["terse"].items()}
    assert [pair.percent for pair in compare({"ada": HONEST["terse"], "thief": copy})[1]] == [100]


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_line_ends_do_not_hide_a_copy(end):
    copy = {
        name: (b"# Mine.\n" + text).replace(b"\n", end) for name, text in HONEST["terse"].items()
    }
    assert [pair.percent for pair in compare({"ada": HONEST["terse"], "thief": copy})[1]] == [100]


def test_every_copy_of_a_reference_is_paired_with_it(tmp_path):
    course = copy_course(tmp_path)
    for name, text in HONEST["plain"].items():
        (course / "solution" / name).write_bytes(text)
    ring = {f"ring {number}": sources("right") for number in range(15)}
    works = ring | {"sly": disguised(sources("right"), **ALL_THREE), "insider": HONEST["plain"]}
    _, pairs = compare(works | {"honest": HONEST["novice"]}, course=course)
    found = {
        pair.first.submission.label: pair.second.submission.students[0].name
        for pair in pairs
        if pair.second.is_reference and pair.percent >= 90
    }
    public = dict.fromkeys([*ring, "sly"], "The kit's public reference")
    assert found == public | {"insider": "The course's reference"}
    assert not any(pair.first.is_reference for pair in pairs)


def failing(*causes):
    results = (
        GradedResult(
            f"I.{cause}", "part", "A test", 1, False, "failed", f"Wrong {cause}.\nEvidence."
        )
        for cause in causes
    )
    unwritten = GradedResult("II.1", "part", "A test", 1, False, "failed", "Not yet.", TODO.id)
    return Report("Search", "1", {}, (*results, unwritten))


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("ax", "bx", ("I.x: Wrong x.",)),
        ("ab", "abx", ("I.a: Wrong a.", "I.b: Wrong b.")),  # Each is usual, but not the two.
        ("ax", "ay", ()),
        ("", "", ()),
    ],
)
def test_a_pair_is_said_to_fail_alike_only_if_that_is_unusual(first, second, same):
    others = sharing("other", 6, 0)
    reports = {label: failing(cause) for label, cause in zip(others, "aaabbb", strict=True)}
    reports |= {"odd 0": failing(*first), "odd 1": failing(*second)}
    (pair,) = compare(others | sharing("odd", 2, 54), reports=reports)[1]
    assert pair.same_failures == same


def test_a_widely_shared_solution_is_one_group_and_a_weak_link_joins_no_groups():
    ring = {f"ring {number}": {"a.py": function(1), "b.py": function(2)} for number in range(40)}
    couple = {name: {"a.py": function(1), "b.py": function(3)} for name in ("ada", "zoe")}
    _, pairs = compare(ring | couple)
    groups = in_groups(pairs)
    members = [set(itertools.chain(*labels(group))) for group in groups]
    assert members[:2] == [set(couple), set(ring)]
    assert len(groups) == 3 and sum(map(len, groups)) == len(pairs)


def test_an_earlier_term_is_a_source_but_is_not_compared_with_itself():
    works = HONEST | {"zoe": disguised(HONEST["terse"], renamed=True), "old": HONEST["layers"]}
    _, pairs = compare(works, earlier={"terse", "layers", "old"})
    assert (labels(pairs)[0], pairs[0].second.term) == (("zoe", "terse"), "spring")
    assert not any(pair.first.term for pair in pairs)


def test_a_pair_is_shown_function_by_function_without_the_template():
    copy = disguised(HONEST["novice"], **ALL_THREE)
    comparison, (pair, *_) = compare(HONEST | {"thief": copy})
    (record,) = code_records(comparison, [pair.works])
    shown = [{}, {}]  # For each side and function: the number, text and mark of each line.
    for side, work, marks in zip(shown, record["new"], map(iter, record["marks"]), strict=True):
        for name, statements in work:
            marked = zip(statements, marks, strict=False)
            side[name] = [(*line, mark) for lines, mark in marked for line in lines]
    ours, theirs = (side["search.py: backtrack"] for side in shown)
    assert ("answer.insert(0, p)", "1") in [(text.strip(), mark) for _, text, mark in ours]
    assert ("my_rewsna.insert(0, my_p)", "1") in [(text.strip(), mark) for _, text, mark in theirs]
    for number, text, _ in theirs:
        assert copy["search.py"].decode().split("\n")[number - 1] == text
    left, right = map(list, shown)
    assert {left[one]: right[two] for one, two in record["functions"]} == {
        name: name for name in left
    }
    assert not any("starting_state: (" in line[1] for lines in shown[0].values() for line in lines)
    assert "state.py: WordLadderState.get_neighbors" not in left


def test_only_the_lines_that_both_have_are_marked():
    both, own = (function(seed).split(b"\n")[1] + b"\n" for seed in ("both", "own"))
    comparison, (pair,) = compare({"a": {"a.py": function(1) + both}, "b": {"a.py": both + own}})
    (record,) = code_records(comparison, [pair.works])
    assert record["marks"] == ["01", "10"]


def test_identical_work_that_is_all_common_is_a_pair_with_no_lines():
    twins = {name: {"a.py": function("lecture", 50)} for name in ("ada", "zoe")}
    comparison, (pair,) = compare(sharing("lecture", 7, 50) | twins)
    (record,) = code_records(comparison, [pair.works])
    assert pair.is_identical and record["functions"] == []
