"""The submission limit and the late penalty, as pure functions on results.json.

Both go by the submission's time, never the clock, so a regrade gives the same answer.
"""

import functools
import math
import zoneinfo
from datetime import datetime, timedelta, tzinfo
from typing import Any

from autograder.assignment import SETTINGS_FILE
from autograder.errors import KitError
from autograder.gradescope.metadata import Metadata, as_table
from autograder.settings import LatePenalty, SubmissionLimit

LATE_PERCENT = "late_penalty_percent"  # In extra_data. `searchlab batch` reads it from exports.
DAYS_LATE = "days_late"  # Likewise.
NOT_GRADED = "over_submission_limit"  # Likewise.

_REFUSAL_OPENING = "This submission was not graded"


@functools.cache
def course_zone(penalty: LatePenalty) -> tzinfo | None:
    """The course's time zone. Only a course with no late penalty may have none."""
    if not penalty.timezone and not penalty.percent_per_day:
        return None
    # A laptop also opens "europe/london" and "localtime", which Gradescope would not.
    if penalty.timezone not in zoneinfo.available_timezones() - {"localtime"}:
        fault = f'"{penalty.timezone}" is not a time zone' if penalty.timezone else "is missing"
        raise KitError(
            f"{SETTINGS_FILE}: late_penalty.timezone: {fault}. Late days are counted on your "
            "course's clock, and Gradescope does not say which that is. Under [late_penalty], "
            'give its name in the tz database, such as timezone = "America/New_York".'
        )
    return zoneinfo.ZoneInfo(penalty.timezone)


def refusal(
    metadata: Metadata, limit: SubmissionLimit, version: str, zone: tzinfo | None = None
) -> dict[str, Any] | None:
    """The results to give a submission that is over the limit, or None to grade it."""
    if not limit.count or metadata.submitted is None or not metadata.earlier:
        return None
    previous = metadata.earlier[-1].results
    reopens = _reopening(metadata, limit)
    if reopens is None or metadata.submitted >= reopens or not _can_stand(previous, version):
        return None

    # Rounded up, so that a submission at the time shown is graded.
    reopens += timedelta(seconds=60, microseconds=-1)
    shown = _on_the_clock(reopens, zone or metadata.submitted.tzinfo)
    notice = (
        f"{_REFUSAL_OPENING}: the limit is {_counted(limit.count, 'submission')} in "
        f"{_counted(limit.hours, 'hour')}. Below are the results of your last graded submission, "
        f"which still count. Submit again from {shown}."
    )
    output = previous.get("output") or ""
    if output.startswith(_REFUSAL_OPENING):
        output = output.partition("\n\n")[2]
    carried = {key: value for key, value in previous.items() if value is not None}
    return carried | {
        "output": f"{notice}\n\n{output}",
        "output_format": "text",
        "extra_data": previous["extra_data"] | {NOT_GRADED: True},
    }


def with_late_penalty(
    results: dict[str, Any], metadata: Metadata, penalty: LatePenalty
) -> dict[str, Any]:
    """`results`, less a share of the score for each day begun since the grace period ended."""
    extra_data = as_table(results.get("extra_data"))
    # Carried results keep the lateness of the submission that earned them.
    if metadata.submitted is None or metadata.due is None or NOT_GRADED in extra_data:
        return results
    days, percent = lateness(metadata.submitted, metadata.due, penalty)
    if not percent:
        return results

    # In points, the penalty would give away the score of the hidden tests.
    notice = (
        f"Late penalty: {percent:g}% of your score, for {_counted(days, 'day')} late (part of a "
        f"day counts as a day). It was due {_on_the_clock(metadata.due, course_zone(penalty))}. "
        "The scores below are before the penalty."
    )
    score = less_percent(results["score"], percent)
    if warning := _below_earlier(score, metadata, course_zone(penalty)):
        notice += f"\n\n{warning}"
    return results | {
        "score": score,
        "output": f"{notice}\n\n{results.get('output', '')}",
        "extra_data": extra_data | {LATE_PERCENT: percent},
    }


def with_days_late(
    results: dict[str, Any], metadata: Metadata, penalty: LatePenalty
) -> dict[str, Any]:
    """An export has no due dates, so the days are noted here, with a penalty or without."""
    if metadata.submitted is None or metadata.due is None:
        return results
    days, _ = lateness(metadata.submitted, metadata.due, penalty)
    return results | {"extra_data": as_table(results.get("extra_data")) | {DAYS_LATE: days}}


def lateness(submitted: datetime, due: datetime, penalty: LatePenalty) -> tuple[int, float]:
    """The days begun since the grace period ended, and the percentage that they cost."""
    # Work that is due at 23:59 is on time until the clock shows 00:00.
    overdue = submitted.replace(second=0, microsecond=0) - due
    overdue -= timedelta(minutes=penalty.grace_minutes)
    if overdue <= timedelta(0):
        return 0, 0
    if zone := course_zone(penalty):
        # The day on which the clocks go back has 25 hours. When they go forward, it still has 24.
        on_the_clock = submitted.astimezone(zone) - due.astimezone(zone)
        overdue -= max((submitted - due) - on_the_clock, timedelta(0))
    days = max(math.ceil(overdue / timedelta(days=1)), 1)
    return days, round(min(days * penalty.percent_per_day, penalty.max_percent), 6)


def less_percent(score: float, percent: float) -> float:
    return round(score * (100 - percent) / 100, 2)


def _below_earlier(score: float, metadata: Metadata, zone: tzinfo | None) -> str:
    """A warning if an earlier submission scored more. It gives no score: both hold hidden tests."""
    # Of equal scores this is the first, and so not a refusal that carried the score forward.
    best = max(metadata.earlier, key=lambda attempt: attempt.score or 0, default=None)
    if best is None or round(best.score or 0, 2) <= score:
        return ""
    return (
        "With the penalty, this submission scores less than your submission of "
        f"{_on_the_clock(best.time, zone)}. Only your active submission counts. Make that one "
        "active in Submission History, or ask the course staff to do so."
    )


def _reopening(metadata: Metadata, limit: SubmissionLimit) -> datetime | None:
    """When the limit next allows a submission.

    The history does not say which attempts were refused, so the rule is replayed over it.
    Those that it refuses are not counted: trying too soon never puts off the next chance.
    """
    period = timedelta(hours=limit.hours)
    graded: list[datetime] = []
    for attempt in metadata.earlier:
        if len(graded) < limit.count or attempt.time - graded[-limit.count] >= period:
            graded.append(attempt.time)
    return graded[-limit.count] + period if len(graded) >= limit.count else None


def _can_stand(results: dict[str, Any], version: str) -> bool:
    """Are these whole results, from this version of the assignment and a grader that worked?"""
    extra_data = as_table(results.get("extra_data"))
    score = results.get("score")
    return (
        extra_data.get("version") == version
        and not extra_data.get("grader_error")
        and isinstance(score, int | float)
        and 0 <= score < math.inf
        and isinstance(results.get("tests"), list)
        and isinstance(results.get("output") or "", str)
    )


def _on_the_clock(time: datetime, zone: tzinfo | None) -> str:
    return f"{time.astimezone(zone):%Y-%m-%d %H:%M} ({zone})"


def _counted(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"
