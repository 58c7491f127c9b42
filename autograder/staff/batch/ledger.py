"""What a run leaves for later ones: each student's grade, for `--against` and `--keep-higher`."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.staff.batch.marks import Marks, make_marks

FORMAT = 1
LEDGER = "ledger.jsonl"


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    key: str  # Identifies the student from run to run.
    grade: Marks | None = None  # As in that run's grades.csv.
    best: Marks | None = None  # The highest of all runs into this folder, if higher than that.
    kept: Marks | None = None  # What --keep-higher has kept, which no later run takes away.


class _Header(msgspec.Struct):
    format: int


def is_results_folder(folder: Path) -> bool:
    return (folder / LEDGER).is_file()


def read_ledger(folder: Path) -> dict[str, Entry]:
    path = folder / LEDGER
    try:
        with path.open("rb") as lines:
            found = msgspec.json.decode(lines.readline(), type=_Header).format
            if found != FORMAT:
                raise KitError(f"{path}: this searchlab reads format {FORMAT}, not {found}.")
            entries = (msgspec.json.decode(line, type=Entry) for line in lines if line.strip())
            return {entry.key: _compact(entry) for entry in entries}
    except OSError as error:
        raise KitError(
            f"{folder}: is not the --out folder of a `searchlab batch`: {LEDGER}: {error.strerror}"
        ) from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise KitError(
            f"{path}: is damaged ({error}). It holds the earlier grades: restore it, "
            "or give a new --out folder."
        ) from error


def write_ledger(folder: Path, entries: Iterable[Entry]) -> None:
    write_atomically(
        folder / LEDGER, msgspec.json.Encoder().encode_lines([_Header(FORMAT), *entries])
    )


def _compact(entry: Entry) -> Entry:
    every = (entry.grade, entry.best, entry.kept)
    return Entry(entry.key, *(marks and make_marks(marks.total, marks.tests) for marks in every))
