"""Gradescope's "Export Submissions": a folder for each submission, and a file that says whose."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, TextIO

import yaml

from autograder.errors import KitError
from autograder.gradescope.metadata import as_table, as_tables, as_time
from autograder.gradescope.policy import DAYS_LATE, LATE_PERCENT, NOT_GRADED, course_zone, lateness
from autograder.results import total
from autograder.settings import LatePenalty
from autograder.staff.batch.records import (
    Classwork,
    Marks,
    StudentDetails,
    Submission,
    make_marks,
    one_line,
)
from autograder.staff.batch.spreadsheet import TableRow, as_number, read_table

_METADATA_NAMES = ("submission_metadata.yml", "submission_metadata.csv")
_LATENESS = re.compile(r"(\d{1,5}):([0-5]\d)(?::([0-5]\d))?")
LATENESS_UNKNOWN = "The export does not say if it was late, so it has no late penalty."
_ON_AN_ORDINARY_DAY = datetime(2001, 6, 1, tzinfo=timezone.utc)  # No clocks change for months.
_NULLS = ("", "~", "null", "Null", "NULL")
_BINARY_TAGS = ("!binary", "tag:yaml.org,2002:binary")


def metadata_in(folder: Path) -> Path | None:
    return next((folder / name for name in _METADATA_NAMES if (folder / name).is_file()), None)


def read_export(metadata: Path, entries: list[Path], penalty: LatePenalty) -> Classwork:
    folders = {entry.name: entry for entry in entries if entry.is_dir()}
    listed = list((_from_csv if metadata.suffix == ".csv" else _from_yaml)(metadata, penalty))
    if not any(submission.label in folders for submission in listed):
        raise KitError(
            f"{metadata}: names none of the folders beside it. "
            "Use Export Submissions on a programming assignment."
        )
    submissions = []
    for submission in listed:
        if folder := folders.pop(submission.label, None):
            submission = replace(submission, paths=(folder,))
        elif submission.label:
            submission = replace(submission, fault="Its folder is not in the export.")
        submissions.append(submission)
    for name, folder in folders.items():
        label, doubt = one_line(name), f"{metadata.name} does not say whose this is."
        submissions.append(Submission(label, (StudentDetails(label),), (folder,), doubt=doubt))
    return Classwork("a Gradescope export", submissions, set_aside={metadata: "read for the names"})


def _from_yaml(path: Path, penalty: LatePenalty) -> Iterator[Submission]:
    for key, value in _yaml_records(path):
        label, record = one_line(key), _without_colons(value)
        results = as_table(record.get("results"))
        extra_data = as_table(results.get("extra_data"))
        students = tuple(_student(person, label) for person in as_tables(record.get("submitters")))
        # Only a run of this kit that came as far as the tests has looked at the time.
        is_timed = extra_data.get("version") or LATE_PERCENT in extra_data
        percent = _late_percent_in(results)
        earlier = _marks(record.get("score") or results.get("score"), results, percent)
        submitted = _time(record.get("created_at"), penalty)
        days = _days_late(extra_data, percent, penalty) if is_timed else None
        yield Submission(
            label,
            students or (StudentDetails(label),),
            earlier=earlier,
            earlier_out_of=total(
                as_number(test.get("max_score")) or 0 for test in as_tables(results.get("tests"))
            ),
            submitted=submitted,
            days_late=days,
            late_percent=percent,
            better_attempt=_better_attempt(record, earlier, penalty) if percent or days else None,
            is_over_the_limit=NOT_GRADED in extra_data,
            doubt=LATENESS_UNKNOWN if penalty.percent_per_day and not is_timed else "",
        )


def _late_percent_in(results: dict[str, Any]) -> float:
    return min(max(as_number(as_table(results.get("extra_data")).get(LATE_PERCENT)) or 0, 0), 100)


def _days_late(extra_data: dict[str, Any], percent: float, penalty: LatePenalty) -> int | None:
    """As noted on Gradescope. Where only the penalty was noted, that tells, below its cap."""
    if (days := as_number(extra_data.get(DAYS_LATE))) is not None:
        return int(days)
    if penalty.percent_per_day and percent < penalty.max_percent:
        days = round(percent / penalty.percent_per_day, 3)
        return int(days) if days.is_integer() else None
    return None


def _time(text: object, penalty: LatePenalty) -> datetime | None:
    """On the course's clock, if the settings name one."""
    time = as_time(text)
    return time.astimezone(course_zone(penalty)) if time and penalty.timezone else time


def _better_attempt(
    record: dict[str, Any], active: Marks | None, penalty: LatePenalty
) -> tuple[float, datetime] | None:
    """The best attempt before the active one, if it scored more. A history has later ones too."""
    submitted, better = as_time(record.get("created_at")), []
    for attempt in map(_without_colons, as_tables(record.get("history"))):
        results = as_table(attempt.get("results"))
        score = as_number(attempt.get("score") or results.get("score"))
        time = _time(attempt.get("created_at"), penalty)
        if score is None or time is None or NOT_GRADED in as_table(results.get("extra_data")):
            continue
        if active and submitted and time < submitted and score > active.total:
            better.append((score, time))
    return max(better, default=None)


def _without_colons(record: object) -> dict[str, Any]:
    """The keys are Ruby's symbols, such as `:name`."""
    return {key.lstrip(":"): value for key, value in as_table(record).items()}


def _student(submitter: object, label: str) -> StudentDetails:
    fields = _without_colons(submitter)
    name, sid, email = (one_line(fields.get(key)) for key in ("name", "sid", "email"))
    return StudentDetails(name or email or label, sid, email)


def _marks(score: object, results: dict[str, Any], late_percent: float) -> Marks | None:
    if (number := as_number(score)) is None:
        return None
    scores, partial, awarded = [], [], []
    for test in as_tables(results.get("tests")):
        id = one_line(test.get("number") or test.get("name"))
        earned = as_number(test.get("score")) or 0.0
        scores.append((id, earned))
        if 0 < earned < (as_number(test.get("max_score")) or 0):
            partial.append(id)
        if as_table(test.get("extra_data")).get("outcome") == "awarded":
            awarded.append(id)
    return make_marks(
        number, scores, late_percent=late_percent, partial=tuple(partial), awarded=tuple(awarded)
    )


def _from_csv(path: Path, penalty: LatePenalty) -> Iterator[Submission]:
    lines = read_table(path, ["Submission ID"], "a Gradescope export's list of submissions")
    groups: dict[str, Submission] = {}
    for line in lines:
        number, email = line.get("Submission ID"), line.get("Email")
        name = line.get("Name") or f"{line.get('First Name')} {line.get('Last Name')}".strip()
        student = StudentDetails(name or email or number, line.get("SID", "Student ID"), email)
        if not number:
            if student.sid or student.email:  # Else it is a footer, such as a row of totals.
                yield Submission("", (student,))
            continue
        label = f"submission_{number}"
        score = line.get("Total Score")
        if score.upper() not in ("", "N/A") and as_number(score) is None:
            raise KitError(f'{line.place}: the score "{score}" is not a number. Export it again.')
        days, percent = _lateness(line, penalty) or (None, 0)
        submission = Submission(
            label,
            (student,),
            earlier=_marks(score, {}, percent),
            earlier_out_of=as_number(line.get("Max Points")),
            submitted=_time(line.get("Submission Time"), penalty),
            days_late=days,
            late_percent=percent,
            doubt=LATENESS_UNKNOWN if penalty.percent_per_day and days is None else "",
        )
        if group := groups.get(label):  # As on Gradescope, one partner's extension counts for all.
            least_late = min(group, submission, key=lambda each: each.days_late or 0)
            submission = replace(least_late, students=(*group.students, student))
        groups[label] = submission
    yield from groups.values()


def _lateness(line: TableRow, penalty: LatePenalty) -> tuple[int, float] | None:
    """The days and the percentage. None if the line does not say."""
    if not (text := line.get("Lateness (H:M:S)", "Lateness")):
        return None
    if not (found := _LATENESS.fullmatch(text)):
        if not penalty.percent_per_day:  # No grade depends on it.
            return None
        raise KitError(f'{line.place}: the lateness "{text}" is not H:M:S. Export it again.')
    hours, minutes, seconds = map(int, found.groups("0"))
    late_by = timedelta(hours=hours, minutes=minutes, seconds=seconds)
    submitted = as_time(line.get("Submission Time")) or _ON_AN_ORDINARY_DAY + late_by
    return lateness(submitted, submitted - late_by, penalty)


def _yaml_records(path: Path) -> Iterator[tuple[str, Any]]:
    """The entries of a large mapping, one at a time. Every value but null stays text.

    An export holds the output of every attempt of every student, which `yaml.safe_load` would load
    all at once. It would also read an unquoted id of 00123 as the octal number 83.
    """
    anchors: dict[str, Any] = {}
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
            events = iter(yaml.parse(_WithoutDocumentEnds(stream), loader))  # type: ignore[arg-type]
            for event in events:
                if isinstance(event, yaml.MappingStartEvent):
                    yield from _pairs(events, anchors)
    except OSError as error:
        raise KitError(f"{path}: cannot be read: {error.strerror}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        cause = " ".join(str(error).replace('in "<file>", ', "at ").split())
        raise KitError(f"{path}: is not valid YAML: {cause}. Export it again.") from error


def _pairs(events: Iterator[yaml.Event], anchors: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    values = _values(events, anchors)
    for key in values:
        yield str(key), next(values)


def _values(events: Iterator[yaml.Event], anchors: dict[str, Any]) -> Iterator[Any]:
    """The values up to the end of the mapping or list that has just begun."""
    value: Any
    for event in events:
        if isinstance(event, yaml.AliasEvent):
            yield anchors.get(event.anchor or "")
            continue
        if isinstance(event, yaml.MappingStartEvent):
            value = dict(_pairs(events, anchors))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = list(_values(events, anchors))
        elif isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
        else:
            return
        if event.anchor:
            anchors[event.anchor] = value
        yield value


def _scalar(event: yaml.ScalarEvent) -> str | None:
    if event.tag in _BINARY_TAGS:  # How Ruby writes text of unknown encoding.
        return base64.b64decode(event.value).decode("utf-8", "replace")
    return None if not event.style and event.value in _NULLS else str(event.value)


class _WithoutDocumentEnds:
    """Some exports have a stray `...` line between records, which would end the document."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def read(self, size: int) -> str:
        lines = self._stream.readlines(size)
        return "".join("\n" if line.rstrip() == "..." else line for line in lines)
