"""assignment.toml, read and validated."""

import dataclasses
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from autograder.errors import KitError
from autograder.rules import Move, Rules, TieBreak

FORMAT = 2

_LARGE = 1_000_000  # An upper bound also keeps out TOML's inf.
Amount = Annotated[float, msgspec.Meta(ge=0, le=_LARGE)]
Positive = Annotated[float, msgspec.Meta(gt=0, le=_LARGE)]
Factor = Annotated[float, msgspec.Meta(ge=1, le=_LARGE)]
Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]
Count = Annotated[int, msgspec.Meta(ge=0)]
PositiveCount = Annotated[int, msgspec.Meta(gt=0)]
Package = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][\w.-]*(==[\w.]+)?\Z")]
Visibility = Literal["after_published", "after_due_date", "hidden", "visible"]


class _Table(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A misspelt key is an error, never a silent default."""


class GradingSettings(_Table, frozen=True):
    effort_factor: Factor | Literal["exact"] = 1.3
    effort_slack: Count = 5
    hidden_visibility: Visibility = "after_published"
    carry_forward: bool = False
    award: tuple[str, ...] = ()  # The ids of the tests whose points everyone gets.
    packages: tuple[Package, ...] = ("numpy",)

    def ceiling(self, usual: int) -> int:
        """The most work that passes where a right search may do `usual`; "exact" counts as 1."""
        factor = 1 if self.effort_factor == "exact" else self.effort_factor
        return int(round(factor * usual, 6)) + self.effort_slack


class RuleSettings(_Table, frozen=True):
    move_order: tuple[Move, ...] = Rules().move_order
    tie_break: TieBreak = Rules().tie_break

    def __post_init__(self) -> None:
        if sorted(self.move_order) != sorted(Rules().move_order):
            raise ValueError("move_order must name each of the four moves once")


class Limits(_Table, frozen=True):
    run_seconds: Positive = 480
    stall_seconds: Positive = 5
    import_seconds: Positive = 10
    memory_mb: Annotated[int, msgspec.Meta(ge=256)] = 512
    stop_factor: Factor = 10
    upload_mb: Positive = 100
    upload_files: PositiveCount = 20000
    upload_depth: PositiveCount = 3


class LatePenalty(_Table, frozen=True):
    percent_per_day: Percent = 0
    grace_minutes: Amount = 0
    max_percent: Percent = 100
    timezone: str = ""  # Such as "Europe/London". `gradescope.policy.course_zone` checks it.


class SubmissionLimit(_Table, frozen=True):
    count: Count = 0
    hours: Positive = 24


class PartSettings(_Table, frozen=True):
    points: Amount
    enabled: bool = True
    provided: bool = False  # While it is off, students are given what other parts need of it.
    problems: tuple[str, ...] = ()
    hidden_problems: tuple[str, ...] = ()
    extra_credit: bool = False  # Its points count in a score, but not in what that is out of.
    options: dict[str, Any] = {}  # The part's own settings: see `read_options`.


class Settings(_Table, frozen=True):
    format: int
    title: str
    version: str | int
    parts: dict[str, PartSettings]
    seed: str | None = None  # Neither zip holds it.
    weights: dict[str, Amount] = {}
    rules: RuleSettings = RuleSettings()
    grading: GradingSettings = GradingSettings()
    limits: Limits = Limits()
    late_penalty: LatePenalty = LatePenalty()
    submission_limit: SubmissionLimit = SubmissionLimit()


def read_table(path: Path) -> dict[str, Any]:
    """The file as it is, whatever its format."""
    try:
        table: dict[str, Any] = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise KitError(f"{path}: is not UTF-8 text. Save it again as UTF-8.") from error
    except msgspec.DecodeError as error:
        raise KitError(f"{path}: is not valid TOML: {error}") from error
    return table


def read_settings(path: Path) -> Settings:
    table = read_table(path)
    if table.get("format") == 1:
        raise KitError(f"{path}: an earlier release made this course. Run `searchlab upgrade`.")
    if table.get("format", FORMAT) != FORMAT:
        raise KitError(f"{path}: format: this searchlab reads {FORMAT}, not {table['format']!r}.")
    if isinstance(table.get("weights"), dict):
        table["weights"] = _join_dotted_keys(table["weights"])
    # msgspec's messages leave out the keys of a dict, so these entries are checked one by one.
    for section, kind in (("parts", PartSettings), ("weights", Amount)):
        if isinstance(entries := table.get(section), dict):
            for key, entry in entries.items():
                _convert(entry, kind, path, f"{section}.{key}")
    settings: Settings = _convert(table, Settings, path, "")
    return settings


def read_options(table: dict[str, Any], kind: type | None, path: Path, key: str) -> Any:
    """A part's own settings, as its dataclass. None for a part that has none."""
    known = {field.name for field in dataclasses.fields(kind)} if kind else set()
    if unknown := sorted(table.keys() - known):
        takes = f"It takes: {', '.join(sorted(known))}." if known else "This part takes none."
        raise KitError(f"{path}: {key}.{unknown[0]}: there is no such setting. {takes}")
    return _convert(table, kind, path, key) if kind else None


def _join_dotted_keys(weights: dict[str, Any]) -> dict[str, Any]:
    """TOML reads an unquoted `III.4 = 0` as a table named III."""
    joined = {}
    for key, value in weights.items():
        if isinstance(value, dict):
            joined.update({f"{key}.{inner}": weight for inner, weight in value.items()})
        else:
            joined[key] = value
    return joined


def _convert(value: object, kind: Any, path: Path, key: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause, _, location = str(error).partition(" - at `$")
        key += location.rstrip("`")
        if field := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", cause):
            key += f".{field[2]}"
            cause = "there is no such setting" if "unknown" in field[1] else "is missing"
        raise KitError(
            f"{path}: {key.lstrip('.')}: {cause}. docs/settings.md lists the settings."
        ) from error
