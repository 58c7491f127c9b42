"""A wrong setting gets a message that names the file and the key."""

import pytest

from autograder.assignment import load_assignment
from autograder.errors import KitError
from autograder.rubric import read_rubric
from tests.support import ROOT

SHIPPED = (ROOT / "assignment.toml").read_text()


def load(folder, content):
    (folder / "assignment.toml").write_bytes(content)
    assignment = load_assignment(folder)
    read_rubric(assignment)
    return assignment


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("effort_factor = 1.3", "effort_factor = 0.5", "grading.effort_factor"),
        ("effort_factor = 1.3", "effort_factor = nan", "grading.effort_factor"),
        ("effort_factor = 1.3", "efort_factor = 1.3", "grading.efort_factor"),
        ('= "after_published"', '= "later"', "grading.hidden_visibility"),
        ('["numpy"]', '["numpy; rm -rf"]', "grading.packages[0]"),
        ("memory_mb = 512", 'memory_mb = "lots"', "limits.memory_mb"),
        ("points = 10", "points = -1", "parts.bfs.points"),
        ("points = 10", "", "parts.bfs.points"),
        ("[parts.bfs]", "[parts.dfs]", "parts.dfs"),
        ('# "III.4" = 0', '"III.99" = 0', 'weights."III.99"'),
        ('# "III.4" = 0', '"III.4" = "none"', "weights.III.4"),
        ("format = 2", "format = 3", "format"),
        ("format = 2", "format = = 1", "line 2"),
    ],
)
def test_names_the_key(tmp_path, old, new, key):
    assert old in SHIPPED
    with pytest.raises(KitError) as raised:
        load(tmp_path, SHIPPED.replace(old, new, 1).encode())
    assert "assignment.toml" in str(raised.value)
    assert key in str(raised.value)


def test_a_file_saved_by_notepad_reads_the_same(tmp_path):
    saved = b"\xef\xbb\xbf" + SHIPPED.replace("\n", "\r\n").encode()
    assert load(tmp_path, saved).settings == load_assignment(ROOT).settings


def test_the_version_follows_what_decides_a_score(tmp_path):
    shipped = load(tmp_path, SHIPPED.encode()).version
    assert load(tmp_path, SHIPPED.replace('# "III.4"', '"III.4"').encode()).version != shipped
    assert load(tmp_path, f"# A note.\n{SHIPPED}".encode()).version == shipped
