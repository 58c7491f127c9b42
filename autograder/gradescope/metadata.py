"""Gradescope's submission_metadata.json. Whatever is missing or odd reads as unknown."""

import json
import math
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

# Python 3.10's fromisoformat rejects "Z", "-0600" and most lengths of fraction. A time without
# a zone could be a day out, and one outside this millennium is a placeholder: neither matches.
_TIME = re.compile(
    r"(?P<date>2\d{3}-\d\d-\d\d)[T ](?P<minute>\d\d:\d\d)(?P<second>:\d\d)?(?:\.(?P<fraction>\d+))?"
    r" ?(?:Z|UTC|(?P<zone_hours>[+-]\d\d):?(?P<zone_minutes>\d\d)?)"
)


@dataclass(frozen=True)
class Attempt:
    """An earlier submission that Gradescope ran without a fault of its own."""

    time: datetime
    results: dict[str, Any]  # Empty on all but the latest.
    score: float | None = None  # After any late penalty, and with the hidden tests.


@dataclass(frozen=True)
class Metadata:
    submitted: datetime | None = None
    due: datetime | None = None  # The student's own; in a group, the latest of theirs.
    earlier: tuple[Attempt, ...] = ()  # Oldest first.


def read_metadata(path: Path) -> Metadata:
    """Never raises: a policy that lacks its facts does nothing."""
    try:
        record = as_table(json.loads(path.read_bytes()))
    except (OSError, ValueError, RecursionError):
        return Metadata()
    submitted = as_time(record.get("created_at"))
    return Metadata(submitted, _due(record), _attempts_before(submitted, record))


def as_table(value: object) -> dict[str, Any]:
    """`value` if it is a JSON object, else an empty one."""
    return value if isinstance(value, dict) else {}


def as_tables(value: object) -> list[dict[str, Any]]:
    """The same for each entry of what should be a list."""
    return [as_table(entry) for entry in value] if isinstance(value, list) else []


def _due(record: dict[str, Any]) -> datetime | None:
    for_the_class = as_table(record.get("assignment")).get("due_date")
    dates = []
    for user in as_tables(record.get("users")) or [{}]:
        own = as_table(user.get("assignment")).get("due_date")
        date = as_time(for_the_class if own is None else own)
        if date is None:  # What cannot be read may be an extension.
            return None
        dates.append(date)
    return max(dates)


def _attempts_before(submitted: datetime | None, record: dict[str, Any]) -> tuple[Attempt, ...]:
    """A regrade may list this submission and later ones too, in any order."""
    attempts = []
    for entry in as_tables(record.get("previous_submissions")):
        time = as_time(entry.get("submission_time"))
        if submitted and time and time < submitted and not entry.get("autograder_error"):
            results, score = as_table(entry.get("results")), _as_score(entry.get("score"))
            attempts.append(Attempt(time, results, score))
    return tuple(sorted(attempts, key=lambda attempt: attempt.time))


def _as_score(value: object) -> float | None:
    """Gradescope gives some numbers as text."""
    try:
        score = float(str(value))
    except ValueError:
        return None
    return score if math.isfinite(score) else None


def as_time(value: object) -> datetime | None:
    found = _TIME.fullmatch(value.strip()) if isinstance(value, str) else None
    if found is None:
        return None
    microseconds = (found["fraction"] or "").ljust(6, "0")[:6]
    clock = f"{found['minute']}{found['second'] or ':00'}.{microseconds}"
    zone = f"{found['zone_hours'] or '+00'}:{found['zone_minutes'] or '00'}"
    try:
        return datetime.fromisoformat(f"{found['date']}T{clock}{zone}")
    except ValueError:
        return None
