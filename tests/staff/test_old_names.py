"""A course's own parts are taken across to today's names, and nothing else in them changes."""

import pytest

from autograder.errors import KitError
from autograder.staff.old_names import refuse_old_names, with_new_names
from tests.support.courses import write_files

OLD = """\ufeff# é: student_name and heir stay in a comment.
from autograder.sandbox.meter import (
    load_function,
    student_name,
)
from autograder.part import Part as Part
heir = "é", student_name("a", "student_name"), Part("x", heir = "bfs"), dict(heir=1)
"""
NEW = """\ufeff# é: student_name and heir stay in a comment.
from autograder.api import load_student_object; from autograder.sandbox.meter import load_function
from autograder.api import Part as Part
heir = "é", load_student_object("a", "student_name"), Part("x", points_go_to = "bfs"), dict(heir=1)
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_kits_names_change(line_end):
    old, new = (text.replace("\n", line_end).encode() for text in (OLD, NEW))
    assert with_new_names(old) == new == with_new_names(new)


def test_a_part_with_an_old_name_is_told_to_upgrade(tmp_path):
    own_variable = "student_name = 'Ada'\nprint(student_name)\n"
    assert with_new_names(own_variable.encode()) == own_variable.encode()
    refuse_old_names(write_files(tmp_path, {"parts/x/a.py": NEW, "parts/x/b.py": own_variable}))
    with pytest.raises(KitError, match=r"probes\.py: .* Run `searchlab upgrade`"):
        refuse_old_names(write_files(tmp_path, {"parts/x/probes.py": OLD}))
