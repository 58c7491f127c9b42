"""CSV files, as spreadsheets save them and as they open them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.staff.batch.submissions import one_line

Cell = str | float | None

_FORMULA_OPENERS = ("=", "+", "-", "@")
_MOST_TITLE_ROWS = 20


def read_table(path: Path, needed: Sequence[str], kind: str) -> list[dict[str, str]]:
    """The rows below the header, which is the first row with all the `needed` columns.

    Those columns are found in any letter case, and keyed as given.
    """
    try:
        text = _decode(path.read_bytes())
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}") from error
    spelling = {column.casefold(): column for column in needed}
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            for _, row in zip(range(_MOST_TITLE_ROWS), rows, strict=False):
                header = [spelling.get(cell.casefold(), cell) for cell in map(one_line, row)]
                if set(needed) <= set(header):
                    return [_by_column(header, cells) for cells in rows if "".join(cells).strip()]
        except csv.Error as error:
            raise KitError(f"{path}: line {rows.line_num}: is not valid CSV: {error}") from error
    raise KitError(f"{path}: is not {kind}: no row names the columns {' and '.join(needed)}.")


def _decode(saved: bytes) -> str:
    try:
        return saved.decode(json.detect_encoding(saved))
    except UnicodeDecodeError:  # Excel's plain "CSV" on Windows.
        return saved.decode("cp1252", "replace")


def _by_column(header: list[str], cells: list[str]) -> dict[str, str]:
    # A spreadsheet that takes an id for a number may save 42 as 42.0.
    plain = (re.sub(r"^(\d+)\.0+$", r"\1", one_line(cell)) for cell in cells)
    return dict.fromkeys(header, "") | dict(zip(header, plain, strict=False))


def cell_of(row: dict[str, str], column: str) -> str:
    """The cell of an optional column, in any letter case."""
    return next((cell for name, cell in row.items() if name.casefold() == column.casefold()), "")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    text = io.StringIO()
    text.write("\ufeff")  # Without the mark, Excel takes UTF-8 for a Windows code page.
    writer = csv.writer(text)
    writer.writerow(map(_written, header))
    writer.writerows(map(_written, row) for row in rows)
    write_atomically(path, text.getvalue())


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(_FORMULA_OPENERS) else cell
    return "" if cell is None else f"{cell:.10g}"
