"""`searchlab batch` on a small class, through the real grader."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import tomlkit

from tests.support.classroom import (
    ROOT,
    SEARCHLAB,
    make_class,
    read_csv,
    sources,
    write_canvas,
    write_export,
    write_files,
    write_folders,
    write_gradebook,
    zip_folder,
)

pytestmark = pytest.mark.slow

PART = "best_first"
PUPILS = make_class(7, distinct=3, kinds=("right", "no_second_push", "syntax_error"))
RIGHT, WRONG, BROKEN = PUPILS[:3]


def searchlab(*arguments, cwd=ROOT, status=0):
    command = [*SEARCHLAB, *map(str, arguments), "--parts", PART]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def totals(out, column="total"):
    return [float(row[column] or "nan") for row in by_sid(out / "grades.csv").values()]


def by_sid(path):
    rows = {row["sid"] or row["name"]: row for row in read_csv(path)}
    return dict(sorted(rows.items()))


def gradings(output):
    return int(output.partition("through the grader this time: ")[2].partition(".")[0])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """What `searchlab grade` gives each pupil, by id."""
    folder = write_folders(PUPILS, tmp_path_factory.mktemp("alone"))
    by_kind = {}
    for pupil in PUPILS[:3]:
        searchlab("grade", folder / pupil.sid, "--json", folder / "results.json")
        by_kind[pupil.kind] = json.loads((folder / "results.json").read_text())
    assert len({result["score"] for result in by_kind.values()}) == 3
    return {pupil.sid: by_kind[pupil.kind] for pupil in PUPILS}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    output = searchlab("batch", write_folders(PUPILS, folder / "class"), "--out", folder / "out")
    return folder, output


@pytest.fixture
def out(first_run, tmp_path):
    """A new results folder that already has the class's reports."""
    shutil.copytree(first_run[0] / "out/cache", tmp_path / "out/cache")
    return tmp_path / "out"


@pytest.fixture
def course(tmp_path):
    """A copy of the assignment, to change."""
    for name in ("data", "template"):
        shutil.copytree(ROOT / name, tmp_path / "course" / name)
    shutil.copy(ROOT / "assignment.toml", tmp_path / "course")
    return tmp_path / "course"


def set_weights(course, weights):
    settings = tomlkit.parse((course / "assignment.toml").read_text())
    settings["weights"] = weights
    (course / "assignment.toml").write_text(tomlkit.dumps(settings))


def test_gives_the_scores_of_searchlab_grade_and_grades_shared_work_once(first_run, results):
    folder, output = first_run
    scores = [result["score"] for result in results.values()]
    assert totals(folder / "out") == totals(folder / "out", PART) == scores
    assert gradings(output) == 3
    assert "Grading: 7 of 7" in output


@pytest.mark.parametrize("write", [write_folders, write_export, write_canvas])
def test_every_form_gives_the_same_scores_and_canvas_import(tmp_path, out, results, write):
    packed = zip_folder(write(PUPILS, tmp_path / "class"))
    gradebook = write_gradebook(PUPILS, tmp_path / "book.csv")
    searchlab("batch", packed, "--out", out, "--gradebook", gradebook, "--column", "Search")
    imported = read_csv(out / "canvas.csv")
    assert ",".join(imported[0]) == "Student,ID,SIS User ID,SIS Login ID,Section,Search (123)"
    assert {row["SIS User ID"]: float(row["Search (123)"]) for row in imported} == {
        sid: result["score"] for sid, result in results.items()
    }
    assert read_csv(out / "unmatched.csv") == []
    assert not (out / ".unpacked").exists()


def test_absent_unmatched_excused_and_unreadable_students_each_get_a_row(tmp_path, out):
    stranger, excused, lost, absent = PUPILS[3:]
    export = write_export([RIGHT, stranger, excused, lost], tmp_path / "class")
    shutil.rmtree(next(export.glob(f"*/submission_{1000 + lost.number}")))
    enrolled = [RIGHT, excused, lost, absent]
    gradebook = write_gradebook(enrolled, tmp_path / "book.csv", {excused.sid: "EX"})
    options = ["--out", out, "--gradebook", gradebook, "--column", "Search"]
    output = searchlab("batch", export, *options, status=1)
    assert [(row["status"], bool(row["total"])) for row in by_sid(out / "grades.csv").values()] == [
        *[("graded", True)] * 3,
        ("not graded", False),
        ("no submission", False),
    ]
    assert [row["SIS User ID"] for row in read_csv(out / "canvas.csv")] == [RIGHT.sid]
    assert list(by_sid(out / "unmatched.csv")) == [stranger.sid]
    assert f"Not matched in the gradebook: {stranger.name}." in output
    assert len(list((out / "feedback").iterdir())) == 5


def test_a_group_shares_its_grade_and_names_stay_text(tmp_path, out):
    metadata = (
        "submission_1:\n  :submitters:\n"
        "  - {':name': '=1+1', ':sid': '007'}\n"
        "  - {':name': '../Zo\u00eb', ':email': a@example.edu}\n"
        "  - {':name': '../zo\u00eb', ':email': 'a@example_edu'}\n"
    )
    export = write_files(tmp_path / "class", {"submission_metadata.yml": metadata})
    write_files(export / "submission_1", RIGHT.files)
    searchlab("batch", export, "--out", out)
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfname,")
    assert [(row["name"], row["sid"], row["total"]) for row in read_csv(out / "grades.csv")] == [
        ("../Zo\u00eb", "", "25"),
        ("../zo\u00eb", "", "25"),
        ("'=1+1", "007", "25"),
    ]
    assert len({path.name.casefold() for path in (out / "feedback").iterdir()}) == 3


def test_feedback_has_ones_own_paths_and_hidden_tests_only_on_request(first_run, out, results):
    folder, _ = first_run
    hidden = [test for test in results[WRONG.sid]["tests"] if test["visibility"] != "visible"]
    heading = f"{hidden[0]['number']} {hidden[0]['name']}"
    feedback = (folder / f"out/feedback/{WRONG.sid}.txt").read_text(encoding="utf-8")
    assert "Your search.py was found as hw1/code/search.py." in feedback
    assert "Likely cause" in feedback
    assert heading not in feedback
    assert "Total:" not in feedback
    assert "hw1/code" not in (folder / f"out/feedback/{PUPILS[4].sid}.txt").read_text("utf-8")
    searchlab("batch", folder / "class", "--out", out, "--show-hidden")
    assert heading in (out / f"feedback/{WRONG.sid}.txt").read_text(encoding="utf-8")


def test_regrades_only_what_changed_or_was_damaged(tmp_path, out):
    folder = write_folders(PUPILS, tmp_path / "class")
    assert gradings(searchlab("batch", folder, "--out", out)) == 0
    next((out / "cache").iterdir()).write_text("{")
    write_files(folder / RIGHT.sid, sources("reversed"))
    assert gradings(searchlab("batch", folder, "--out", out)) == 2
    assert list(by_sid(out / "changes.csv")) == [RIGHT.sid]


def test_a_fault_of_the_graders_is_no_grade_and_is_not_cached(tmp_path, course):
    folder, out = write_folders([RIGHT], tmp_path / "class"), tmp_path / "out"
    (course / f"data/golden/hidden/{PART}.json").write_text("{")
    assert f"{PART}.json" in searchlab("batch", folder, "--out", out, cwd=course, status=1)
    assert by_sid(out / "grades.csv")[RIGHT.sid]["total"] == ""
    assert list(out.glob("cache/*")) == []


def test_shows_who_a_voided_test_would_change_and_keeps_the_higher_grade(tmp_path, course, results):
    folder = write_folders([RIGHT, WRONG], tmp_path / "class")
    before, after = tmp_path / "before", tmp_path / "after"
    old = results[WRONG.sid]["score"]
    passed = [test for test in results[WRONG.sid]["tests"] if test["score"]]
    voided = max(passed, key=lambda test: test["score"])
    searchlab("batch", folder, "--out", before, cwd=course)
    set_weights(course, {voided["number"]: 0})

    searchlab("batch", folder, "--out", after, "--against", before, cwd=course)
    (change,) = read_csv(after / "changes.csv")
    new = float(change["regraded"])
    assert (change["name"], float(change["before"])) == (WRONG.sid, old)
    assert change["tests"].startswith(f"{voided['number']}: {voided['score']:g} to ")
    assert new < old
    assert totals(after) == [25, new]

    searchlab("batch", folder, "--out", after, "--against", before, "--keep-higher", cwd=course)
    assert (totals(after), totals(after, "regraded")[1]) == ([25, old], new)

    # It stays kept without the options, even past a run that leaves the student out.
    searchlab("batch", write_folders([RIGHT], tmp_path / "one"), "--out", after, cwd=course)
    searchlab("batch", folder, "--out", after, cwd=course)
    assert totals(after) == [25, old]

    # A look at the new grades in the same folder does not make it forget the old ones.
    searchlab("batch", folder, "--out", before, cwd=course)
    assert totals(before) == [25, new]
    searchlab("batch", folder, "--out", before, "--keep-higher", cwd=course)
    assert totals(before) == [25, old]


def test_an_exports_late_penalty_stands_and_its_higher_score_is_kept(tmp_path, out, results):
    late = results[RIGHT.sid] | {"score": 20.0, "extra_data": {"late_penalty_percent": 20}}
    earlier = {RIGHT.sid: late, WRONG.sid: results[RIGHT.sid], BROKEN.sid: results[BROKEN.sid]}
    export = write_export(PUPILS[:3], tmp_path / "class", earlier)
    searchlab("batch", export, "--out", out, "--keep-higher")
    assert totals(out) == [20, 25, results[BROKEN.sid]["score"]]
    (change,) = read_csv(out / "changes.csv")
    failed = {test["number"] for test in results[WRONG.sid]["tests"] if not test["score"]}
    assert {test.partition(":")[0] for test in change["tests"].split("; ")} == failed


def test_a_grade_in_the_gradebook_is_not_lowered(tmp_path, out):
    gradebook = write_gradebook([WRONG], tmp_path / "book.csv", {WRONG.sid: "24,75"})
    options = ["--gradebook", gradebook, "--column", "Search", "--keep-higher"]
    searchlab("batch", write_canvas([WRONG], tmp_path / "class"), "--out", out, *options)
    assert read_csv(out / "canvas.csv")[0]["Search (123)"] == "24.75"


def test_keep_higher_leaves_a_late_student_as_she_is_in_canvas(tmp_path, out):
    late = replace(WRONG, number=7)
    gradebook = write_gradebook([RIGHT, late], tmp_path / "book.csv", {late.sid: "6"})
    options = ["--out", out, "--gradebook", gradebook, "--column", "Search"]
    download = write_canvas([RIGHT, late], tmp_path / "class")
    output = searchlab("batch", download, *options, "--keep-higher")
    assert "could lower their grades: Example, Zo\u00eb." in output and "1 higher" not in output
    assert [row["ID"] for row in read_csv(out / "canvas.csv")] == [RIGHT.canvas_id]
    assert "Canvas shows 6 after any late" in by_sid(out / "grades.csv")[late.sid]["note"]


def test_work_that_gradescope_refused_is_not_graded_and_its_score_stands(tmp_path, out):
    refused = {"score": 12.0, "extra_data": {"over_submission_limit": True}}
    searchlab("batch", write_export([RIGHT], tmp_path / "a", {RIGHT.sid: refused}), "--out", out)
    (row,) = read_csv(out / "grades.csv")
    assert (row["status"], row["total"]) == ("over the limit", "12")


def test_a_missing_file_is_explained_in_the_row(tmp_path, out):
    forgetful = replace(RIGHT, files={"search.py": RIGHT.files["search.py"]})
    searchlab("batch", write_folders([forgetful], tmp_path / "class"), "--out", out)
    (row,) = read_csv(out / "grades.csv")
    assert row["status"] == "file problem"
    assert row["note"].startswith("state.py was not found")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere", "--out", "out"], "nowhere: there is no such file"),
        (["class", "--out", "class"], "class: holds the submissions"),
        (["class", "--out", "mine"], "grades.csv: would be overwritten"),
        (["class", "--out", "out", "--against", "mine"], "mine: is not the --out folder"),
        (["class", "--out", "newer"], "reads formats 1 to 3, not 4"),
        (["mine/grades.csv", "--out", "out"], "is neither a folder nor a whole zip"),
    ],
)
def test_a_mistaken_command_is_explained_and_loses_nothing(tmp_path, arguments, message):
    write_folders([RIGHT], tmp_path / "class")
    write_files(tmp_path, {"mine/grades.csv": "mine", "newer/ledger.jsonl": '{"format": 4}'})
    done = subprocess.run(
        [*SEARCHLAB, "batch", *arguments], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode != 0
    assert message in done.stderr
    assert (tmp_path / "mine/grades.csv").read_text() == "mine"


def test_declaring_the_arguments_imports_nothing_heavy():
    script = "import sys, autograder.staff.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert {"pytest", "jinja2", "yaml", "rich", "multiprocessing"}.isdisjoint(loaded)


def test_adjustments_show_and_last_until_another_file_replaces_them(tmp_path, out, results):
    late = results[RIGHT.sid] | {"score": 20.0, "extra_data": {"late_penalty_percent": 20}}
    export = write_export([RIGHT, WRONG], tmp_path / "class", {RIGHT.sid: late})
    wrong, header = results[WRONG.sid]["score"], "student,points,late_percent,reason\n"
    rows = f"{RIGHT.email},,0,=Illness\n{WRONG.name},-1.5,,\n"
    write_files(tmp_path, {"1.csv": header + rows, "2.csv": header + "Eve,1", "3.csv": header})
    searchlab("batch", export, "--out", out, "--adjust", tmp_path / "1.csv")
    shown = [
        (row["late_percent"], row["adjustment"], row["reason"])
        for row in read_csv(out / "grades.csv")
    ]
    assert (totals(out), shown) == ([25, wrong - 1.5], [("0", "", "'=Illness"), ("", "-1.5", "")])
    feedback = (out / f"feedback/Ada_Example_{RIGHT.sid}.txt").read_text(encoding="utf-8")
    assert "Adjusted by the staff: late penalty set to 0% (=Illness)." in feedback
    assert "Late penalty:" not in feedback

    searchlab("batch", export, "--out", out, "--adjust", tmp_path / "2.csv", status=2)
    output = searchlab("batch", write_export([RIGHT], tmp_path / "one"), "--out", out)
    assert f"not used, as this run does not have {WRONG.name}" in output
    gradebook = ["--gradebook", write_gradebook([RIGHT, WRONG], tmp_path / "book.csv")]
    searchlab("batch", export, "--out", out, *gradebook, "--column", "Search")
    assert [float(row["Search (123)"]) for row in read_csv(out / "canvas.csv")] == [25, wrong - 1.5]

    shutil.copytree(out / "cache", tmp_path / "regrade/cache")
    searchlab("batch", export, "--out", tmp_path / "regrade", "--against", out)
    assert totals(tmp_path / "regrade") == [25, wrong - 1.5]

    output = searchlab("batch", export, "--out", out, "--adjust", tmp_path / "3.csv")
    assert f"do not count in this run: {RIGHT.name} ({RIGHT.sid}): late penalty set" in output
    assert totals(out) == [20, wrong]
    assert not (out / "canvas.csv").exists() and not (out / "edited").exists()


def test_an_edit_of_an_output_is_saved_with_a_warning(tmp_path, out):
    folder = write_folders([RIGHT], tmp_path / "class")
    searchlab("batch", folder, "--out", out)
    edited = (out / "grades.csv").read_bytes().replace(b",25,25,", b",25,23,")
    (out / "grades.csv").write_bytes(edited)
    assert "grades.csv was edited after the last run" in searchlab("batch", folder, "--out", out)
    assert ((out / "edited/grades-1.csv").read_bytes(), totals(out)) == (edited, [25])


@pytest.mark.parametrize("blocked", ["grades.csv", "report.html"])
def test_an_output_that_cannot_be_written_is_named_and_no_change_is_lost(tmp_path, out, blocked):
    folder = write_folders([RIGHT], tmp_path / "class")
    searchlab("batch", folder, "--out", out)
    write_files(folder / RIGHT.sid, sources(WRONG.kind, variant=1))
    (out / blocked).unlink()
    (out / blocked).mkdir()  # Like a file that Excel holds, it can be neither opened nor replaced.
    output = searchlab("batch", folder, "--out", out, status=2)
    assert f"{blocked}: cannot be written" in output and "close it" in output
    (out / blocked).rmdir()
    assert "0 higher, 1 lower" in searchlab("batch", folder, "--out", out)


def test_another_total_in_canvas_needs_a_choice_of_scaling(tmp_path, out, results):
    gradebook = write_gradebook([RIGHT, WRONG], tmp_path / "book.csv", points=100)
    folder = write_folders([RIGHT, WRONG], tmp_path / "class")
    command = ["batch", folder, "--out", out, "--gradebook", gradebook, "--column", "Search"]
    unnamed = searchlab(*command[:-2])
    assert "out of 25 points" in unnamed and "--column: Search (123), out of 100." in unnamed
    assert "cannot see the grades" in searchlab(*command[:-2], "--keep-higher", status=2)
    assert "out of 100 points, but this run is out of 25" in searchlab(*command, status=2)
    searchlab(*command, "--no-scale")
    assert read_csv(out / "canvas.csv")[0]["Search (123)"] == "25"
    searchlab(*command, "--scale")
    wrong = results[WRONG.sid]["score"]
    assert [float(row["Search (123)"]) for row in read_csv(out / "canvas.csv")] == [100, 4 * wrong]
    assert totals(out) == [25, wrong]


@pytest.mark.parametrize(("out_of", "is_told"), [(25, False), (35, True)])
@pytest.mark.parametrize("form", ["yml", "csv"])
def test_warns_of_another_total_in_an_export(tmp_path, out, form, out_of, is_told):
    earlier = {"score": 20, "tests": [{"max_score": 20}, {"max_score": out_of - 20}]}
    export = write_export([RIGHT], tmp_path / "class", {RIGHT.sid: earlier}) / "assignment_7_export"
    if form == "csv":
        (export / "submission_metadata.yml").unlink()
        table = f"Name,Submission ID,Total Score,Max Points\nAda,1001,20,{out_of}\n"
        write_files(export, {"submission_metadata.csv": table})
    warning = f"out of 25 points, but the export's scores are out of {out_of}."
    assert (warning in searchlab("batch", export, "--out", out)) == is_told


def test_says_whose_work_is_identical_in_this_term_and_an_earlier_one(tmp_path, out):
    earlier = zip_folder(write_canvas([WRONG], tmp_path / "spring"))
    export = write_export([RIGHT, PUPILS[3], PUPILS[4]], tmp_path / "class")
    searchlab("batch", export, "--out", out, "--earlier-term", earlier)
    pairs = [row for row in read_csv(out / "similar.csv") if row["identical"]]
    assert [(row["student"], row["other_submission"], row["other_term"]) for row in pairs] == [
        (f"{RIGHT.name} ({RIGHT.sid})", "submission_1004", ""),
        (f"{PUPILS[4].name} ({PUPILS[4].sid})", "examplezo\u00eb_50002", str(earlier)),
    ]
    assert len(read_csv(out / "grades.csv")) == 3
