"""CSV files, as spreadsheets save them and as they open them."""

import csv
import functools
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from autograder.errors import KitError
from autograder.staff.batch.records import one_line

Cell = str | float | None

# Left to choose from all encodings, the library takes a short list of names for Korean or Greek.
_ENCODINGS = "utf_8 utf_16 utf_16_le utf_16_be utf_32 utf_32_le utf_32_be cp1252 latin_1"
_FORMULA_OPENERS = ("=", "+", "-", "@")
_MOST_TITLE_ROWS = 20
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?")


@dataclass(frozen=True)
class Line:
    """A row of a table. Its columns are found in any letter case and spacing."""

    place: str  # The file and the line, for a message.
    header: list[str]
    cells: list[str]  # At least one for each column.

    def get(self, *names: str) -> str:
        """The first of these columns that is filled in."""
        for name in names:
            pairs = zip(self.header, self.cells, strict=False)
            found = {cell for column, cell in pairs if cell and is_named(column, name)}
            if len(found) > 1:
                raise KitError(f"{self.place}: two columns are named {name}. Delete one.")
            if found:
                return found.pop()
        return ""


def read_table(path: Path, needed: Sequence[str], kind: str) -> list[Line]:
    """The rows below the header, which is the first row with all the `needed` columns.

    A column may be given as alternatives: "Student or LastName".
    """
    try:
        saved = path.read_bytes()
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}") from error
    readings = charset_normalizer.from_bytes(saved, cp_isolation=_ENCODINGS.split(), threshold=100)
    text = str(readings.best()).lstrip("\ufeff")

    def is_header(cells: list[str]) -> bool:
        return all(any(is_named(cell, *names.split(" or ")) for cell in cells) for names in needed)

    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        tidy = ([_tidy(cell) for cell in row] for row in rows)
        try:
            if header := next(filter(is_header, itertools.islice(tidy, _MOST_TITLE_ROWS)), None):
                padding = [""] * len(header)
                return [
                    Line(f"{path}: line {rows.line_num}", header, cells + padding[len(cells) :])
                    for cells in tidy
                    if any(cells) and not is_header(cells)  # Pasted tables repeat the header.
                ]
        except csv.Error as error:
            raise KitError(f"{path}: line {rows.line_num}: is not valid CSV: {error}") from error
    raise KitError(
        f"{path}: is not {kind}. It must be saved as CSV, with a row that names these columns: "
        f"{'; '.join(needed)}."
    )


def is_named(column: str, *names: str) -> bool:
    return _squeezed(column) in map(_squeezed, names)


@functools.lru_cache(maxsize=2000)
def _squeezed(column: str) -> str:
    return re.sub("[ _-]", "", plain_form(column))


def plain_form(text: str) -> str:
    """In lower case, and without the wide digits and brackets of East Asian keyboards."""
    return unicodedata.normalize("NFKC", text).casefold()


def _tidy(cell: str) -> str:
    # A spreadsheet that takes an id for a number may save 42 as 42.0.
    return re.sub(r"^(\d+)\.0{1,2}$", r"\1", one_line(cell))


def as_number(text: object) -> float | None:
    """A number from someone else's file, or None for a blank, "N/A", "EX" and the like."""
    plain = re.sub("^[\u2212\u2013-] ?", "-", plain_form(str(text)).lstrip("'"))
    return round(float(plain.replace(",", ".")), 2) if _NUMBER.fullmatch(plain) else None


def table_text(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Without the mark, Excel takes UTF-8 for a Windows code page.
    csv.writer(text).writerows(map(_written, row) for row in itertools.chain([header], rows))
    return text.getvalue()


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(_FORMULA_OPENERS) else cell
    return "" if cell is None else f"{cell:.10g}"
