"""Known mistakes: their ids, their fingerprints on record, and what a battery makes of those."""

import ast
from collections import defaultdict
from dataclasses import replace

import pytest

from autograder.errors import KitError
from autograder.judging.battery import (
    Battery,
    BatteryFile,
    FingerprintLine,
    MistakeLine,
    read_battery,
)
from autograder.judging.search.mistakes import _CAUSES
from autograder.parts.games.checks import ScoreLines
from autograder.parts.games.staff.mistakes import in_score
from autograder.staff import recorder
from autograder.staff.mistakes import KnownMistake, audit_entries
from tests.support import ROOT

FUNCTIONS = recorder.functions()
CUBED = KnownMistake("count_cubed", "a line scores its count cubed.", [in_score({"**2": "**3"})])


def test_an_id_is_written_in_one_module_and_so_has_one_meaning():
    homes = defaultdict(set, {id: {"autograder/judging/search/mistakes.py"} for id in _CAUSES})
    for path in (ROOT / "autograder").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            makes_one = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Mistake")
            if makes_one and isinstance(node.args[0], ast.Constant):
                homes[node.args[0].value].add(path.relative_to(ROOT).as_posix())
    assert len(homes) > 300
    assert {id: paths for id, paths in homes.items() if len(paths) > 1} == {}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_mistake_has_one_entry_and_shows_on_the_battery(name):
    ids = [one.id for one in recorder.known_mistakes() if one.ways_in(FUNCTIONS[name])]
    assert len(ids) == len(set(ids))
    battery = read_battery(recorder.path_of(FUNCTIONS[name]))
    lines = [line for line in battery.lines if isinstance(line, FingerprintLine)]
    shown = {line.mistake for line in lines if battery.known.keys() & line.fingerprints}
    assert set(ids) - shown == set()


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_fingerprints_are_current(name):
    assert recorder.is_current(FUNCTIONS[name]), "Run `make fingerprints`."


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_cases_are_current(name):
    stored = read_battery(recorder.path_of(FUNCTIONS[name])).cases
    assert stored == recorder.drawn_cases(FUNCTIONS[name]), "Run `make fingerprints`."


@pytest.fixture
def mistakes(tmp_path, monkeypatch):
    """The known mistakes, to add to. The battery of score_lines is a copy, to record in."""
    stored = recorder.path_of(in_score)
    (tmp_path / stored.name).write_bytes(stored.read_bytes())
    monkeypatch.setattr(ScoreLines, "folder", tmp_path)
    known = list(recorder.known_mistakes())
    monkeypatch.setattr(recorder, "known_mistakes", lambda: known)
    return known


def test_a_new_mistake_is_one_entry_and_one_command(mistakes):
    def diagnosis():
        return Battery(recorder.subject_of(in_score, CUBED.ways[0].source())).diagnose()

    before = recorder.path_of(in_score).read_text().splitlines()
    assert recorder.is_current(in_score) and diagnosis() is None
    mistakes.append(CUBED)
    assert not recorder.is_current(in_score)
    recorder.record(in_score)
    assert recorder.is_current(in_score)
    assert (diagnosis().id, diagnosis().cause) == (CUBED.id, CUBED.sentence)
    after = recorder.path_of(in_score).read_text().splitlines()
    assert [line for line in after if CUBED.id not in line] == before
    assert [entry.causes for entry in audit_entries([CUBED])] == [(CUBED.id,)]


@pytest.mark.parametrize("change", [{"sentence": "other words."}, {"ways": CUBED.ways}])
def test_a_changed_entry_makes_the_record_stale(mistakes, change):
    at = next(at for at, one in enumerate(mistakes) if one.ways_in(in_score))
    mistakes[at] = replace(mistakes[at], **change)
    assert not recorder.is_current(in_score)


def test_another_kind_of_fingerprint_makes_the_record_stale(monkeypatch):
    monkeypatch.setattr(ScoreLines, "fingerprints", lambda self, runs: [str(len(runs))])
    assert not recorder.is_current(in_score)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"**7": "**3"}, "does not hold '**7'"),
        ({"**2": "**"}, "not valid Python"),
        ({"**2": "**power"}, "the name power"),
    ],
)
def test_a_way_that_cannot_run_is_refused(mistakes, change, words):
    before = recorder.path_of(in_score).read_bytes()
    mistakes.append(replace(CUBED, ways=[in_score(change)]))
    with pytest.raises(KitError) as error:
        recorder.record(in_score)
    assert words in str(error.value) and CUBED.id in str(error.value)
    assert recorder.path_of(in_score).read_bytes() == before


@pytest.mark.parametrize(
    ("alike", "told"),
    [
        (["b", "a", "b"], ["b", "a"]),
        (["a", ""], None),  # Right code does the same.
        (["a+b", "c"], ["c"]),
        (["a+b"], ["a+b"]),
        (["a", "general", "b", "c"], ["general"]),
        (["a", "b", "c", "narrow"], None),
        (["a", "narrow"], ["a", "narrow"]),
        (["narrow", "a", "other_narrow"], ["broad", "a"]),
    ],
)
def test_which_of_the_mistakes_that_behave_alike_are_told(alike, told):
    lines = [MistakeLine(id, "") for id in ("a", "b", "c", "broad")]
    lines += [MistakeLine(id, "", broader="broad") for id in ("narrow", "other_narrow")]
    lines += [MistakeLine("general", "", is_general=True)]
    lines += [FingerprintLine(id, "a style", "", ["same"]) for id in alike]
    assert BatteryFile(lines).known.get("same") == told
