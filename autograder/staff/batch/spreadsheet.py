"""CSV files, as spreadsheets save them and as they open them."""

import csv
import functools
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from autograder.errors import KitError
from autograder.staff.batch.records import one_line

Cell = str | float | None

_FORMULA_OPENERS = ("=", "+", "-", "@")
_MOST_TITLE_ROWS = 20
_OPEN_QUOTE = (
    'a cell begins with a quote (") but does not end with one. Close the quote, and write any '
    "quote inside the cell twice."
)
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?")


@dataclass(frozen=True)
class TableRow:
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


def read_table(path: Path, needed: Sequence[str], kind: str) -> list[TableRow]:
    """The rows below the header, which is the first row with all the `needed` columns.

    A column may be given as alternatives: "Student or LastName".
    """
    try:
        saved = path.read_bytes()
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}") from error
    text = UnicodeDammit(saved, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    lines = io.StringIO(text, newline="").readlines()

    def is_header(cells: list[str]) -> bool:
        return all(any(is_named(cell, *names.split(" or ")) for cell in cells) for names in needed)

    for separator, top in itertools.product(",;\t|", range(min(len(lines), _MOST_TITLE_ROWS))):
        if is_header(lines[top].replace('"', "").strip().split(separator)):
            (_, header), *rows = _rows(path, lines, top, separator)
            padding = [""] * len(header)
            return [
                TableRow(place, header, cells + padding[len(cells) :])
                for place, cells in rows
                if any(cells) and not is_header(cells)  # Pasted tables repeat the header.
            ]
    raise KitError(
        f"{path}: is not {kind}. It must be saved as CSV, with a row that names these columns: "
        f"{'; '.join(needed)}."
    )


def _rows(
    path: Path, lines: list[str], top: int, separator: str
) -> Iterator[tuple[str, list[str]]]:
    """The place and the cells of each row, from the header in `lines[top]` on."""
    # A strict reader notices a quote that is left open, but it allows no space after a closed one.
    space_after_quote = re.compile(rf'" +(?=[{separator}\r\n]|$)')
    lines = [space_after_quote.sub('"', line) for line in lines[top:]]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        place = f"{path}: line {top + start + 1}"
        try:
            cells = next(reader)
        except csv.Error as error:
            raise KitError(f"{place}: {_OPEN_QUOTE}") from error
        # A stray quote further down can close it. Whole rows then lie inside one cell.
        spanned = lines[start : reader.line_num]
        if sum(line.count(separator) >= max(len(cells) - 1, 1) for line in spanned) > 1:
            raise KitError(f"{place}: {_OPEN_QUOTE}")
        yield place, list(map(_tidy, cells))


def is_named(column: str, *names: str) -> bool:
    return _squeezed(column) in map(_squeezed, names)


@functools.lru_cache(maxsize=2000)
def _squeezed(column: str) -> str:
    return re.sub(r"[\s_-]", "", plain_form(column))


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
