"""The `--out` folder stays out of git, and one that an earlier release wrote opens whole."""

import shutil
import subprocess

import pytest

from autograder.staff.batch.out_folder import working_in
from tests.staff.batch.test_batch import searchlab, totals
from tests.support.classroom import ROOT, read_csv, write_files


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize(
    ("out", "theirs"),
    [("marks/week 3", {}), (".", {".gitignore": "*.log", "notes.md": ""})],
)
def test_git_sees_none_of_the_output_and_all_else(tmp_path, out, theirs):
    subprocess.run(["git", "init", "-q"], cwd=write_files(tmp_path, theirs), check=True)
    for _ in range(2):
        with working_in(tmp_path / out) as scratch:
            write_files(scratch, {"search.py": ""})
            names = "grades.csv", "feedback/ada.txt", "cache/1.json", "edited/grades-1.csv", "a.log"
            write_files(tmp_path / out, dict.fromkeys(names, ""))
            command = ["git", "ls-files", "--others", "--exclude-standard"]
            assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == [*theirs]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "adjusted"), [("f534f1e", 25), ("235cf68", 23)], ids=["format 1", "format 2"]
)
def test_the_output_of_a_release_opens_whole(tmp_path, release, adjusted):
    shutil.unpack_archive(ROOT / f"tests/releases/{release}-batch.zip", tmp_path)
    out, folder = tmp_path / "out", tmp_path / "class"
    old_columns = list(read_csv(out / "grades.csv")[0])
    assert totals(out)[:2] == [adjusted, 24.5]
    edits = {"canvas.csv": b"Edited by hand", "feedback/Ada_Example_0000001.txt": b"Well done"}
    write_files(out, edits)
    # The student whose grade was kept has a new email since.
    (metadata,) = folder.glob("*/submission_metadata.yml")
    metadata.write_bytes(metadata.read_bytes().replace(b"student2@", b"zoe@"))

    searchlab("batch", folder, "--out", tmp_path / "new", "--against", out, "--keep-higher")
    shutil.copytree(tmp_path / "new/cache", out / "cache", dirs_exist_ok=True)
    for _ in range(2):
        searchlab("batch", folder, "--out", out)
        assert totals(out)[:2] == totals(tmp_path / "new")[:2] == [adjusted, 24.5]
    assert {row["change"] for row in read_csv(out / "changes.csv")} <= {"0"}
    assert list(read_csv(out / "grades.csv")[0])[: len(old_columns)] == old_columns
    assert set(edits.values()) <= {path.read_bytes() for path in out.glob("edited/*")}
