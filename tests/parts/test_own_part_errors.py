"""A slip in a course's own part gets a message that names its folder."""

import pytest

from autograder.part import Part
from tests.support.courses import copy_course, searchlab

DECLARATION = """
from autograder.part import Part
PART = Part(id="{id}", numeral="{numeral}", title="Mine", order=20, files=("mine.py",))
"""


def test_a_tuple_that_lacks_its_comma_is_still_one_item():
    part = Part("mine", "X", "Mine", 20, files="mine.py", warm_up="utils:english_words")
    assert (part.files, part.warm_up) == (("mine.py",), ("utils:english_words",))


@pytest.mark.parametrize(
    ("folder", "declaration", "words"),
    [
        ("mine", "", 'must set PART = Part(id="mine"'),
        ("mine", DECLARATION.format(id="other", numeral="X"), 'Part(id="mine"'),
        ("mine", DECLARATION.format(id="mine", numeral="II"), "Part II is already bfs"),
        ("bfs", DECLARATION.format(id="bfs", numeral="X"), "a name and a numeral of its own"),
        ("mine", DECLARATION.format(id="mine", numeral="X"), "has no test_mine.py"),
    ],
)
def test_names_the_slip(tmp_path, folder, declaration, words):
    root = copy_course(tmp_path, "bfs")
    (root / "parts" / folder).mkdir(parents=True)
    (root / "parts" / folder / "__init__.py").write_text(declaration)
    with (root / "assignment.toml").open("a") as settings:
        settings.write("[parts.mine]\npoints = 5\n")
    said = searchlab(root, "grade", "solution", status=2)
    assert f"parts/{folder}" in said
    assert words in said
