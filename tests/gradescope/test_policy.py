"""The late penalty and the submission limit, from metadata files in Gradescope's shape."""

import json
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import KitError
from autograder.gradescope.metadata import Metadata, read_metadata
from autograder.gradescope.policy import course_zone, refusal, with_days_late, with_late_penalty
from autograder.settings import LatePenalty, SubmissionLimit

DUE = datetime.fromisoformat("2030-03-04T09:00:00-08:00")
PACIFIC = "America/Los_Angeles"
PENALTY = LatePenalty(percent_per_day=10, grace_minutes=15, max_percent=50, timezone=PACIFIC)
LIMIT = SubmissionLimit(count=2, hours=24)
RESULTS = {
    "score": 83.0,
    "output": "Visible tests: 60 / 75",
    "output_format": "text",
    "tests": [{"score": 60.0}, {"score": 23.0, "visibility": "after_published"}],
    "extra_data": {"format": 1, "version": "1-abc", "grader_error": False},
}


def at(hours):
    return (DUE + timedelta(hours=hours)).isoformat()


def read(record):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "submission_metadata.json")
        path.write_text(json.dumps(record))
        return read_metadata(path)


def submitted(hours, **fields):
    return read({"created_at": at(hours), "assignment": {"due_date": at(0)}} | fields)


def history(*hours, results=RESULTS):
    entries = [{"submission_time": at(hour), "score": "83.0"} for hour in hours]
    return [*entries[:-1], entries[-1] | {"results": results}]


def late_score(metadata):
    return with_late_penalty(RESULTS, metadata, PENALTY)["score"]


def warning(hours, *scores):
    """What is said below the penalty, after submissions an hour apart with these scores."""
    earlier = [{"submission_time": at(n - 9), "score": score} for n, score in enumerate(scores)]
    output = with_late_penalty(RESULTS, submitted(hours, previous_submissions=earlier), PENALTY)
    return "".join(output["output"].split("\n\n")[1:-1])


def test_a_late_submission_below_an_earlier_one_names_the_best_and_gives_no_score():
    said = warning(1, 75, "80.5", 80.5, 12)
    assert f"scores less than your submission of 2030-03-04 01:00 ({PACIFIC})." in said
    assert not any(score in said for score in ("80.5", "74.7", "83"))


@pytest.mark.parametrize("score", [74.7, "74.70000001", 0, None, "", "nan", "inf", [99], True])
def test_no_warning_unless_an_earlier_score_is_known_to_be_higher(score):
    assert warning(1, score) == ""


def test_no_warning_without_a_penalty_or_an_earlier_submission():
    assert warning(-1, 100) == warning(1) == ""


def test_both_policies_are_off_by_default():
    metadata = submitted(100, previous_submissions=history(97, 98, 99))
    assert with_late_penalty(RESULTS, metadata, LatePenalty()) == RESULTS
    assert refusal(metadata, SubmissionLimit(), "1-abc") is None


@pytest.mark.parametrize(
    ("hours", "score"),
    [(-50, 83), (0, 83), (0.25, 83), (0.27, 74.7), (24.25, 74.7), (24.27, 66.4), (999, 41.5)],
)
def test_each_day_begun_after_the_grace_period_costs_its_share(hours, score):
    assert late_score(submitted(hours)) == score


@pytest.mark.parametrize(
    ("due", "handed_in", "percent"),
    [
        ("2030-03-04T23:59:00-08:00", "2030-03-04T23:59:59.999-08:00", 0),
        ("2030-03-04T23:59:00-08:00", "2030-03-05T00:00:00-08:00", 10),
        ("2030-03-04T23:59:00-08:00", "2030-03-05T23:59:30-08:00", 10),
        ("2030-03-04T23:59:59-08:00", "2030-03-05T00:00:00-08:00", 10),
        # The clocks go back, and then forward.
        ("2025-11-01T20:00:00-07:00", "2025-11-02T19:30:00-08:00", 10),
        ("2025-11-01T20:00:00-07:00", "2025-11-02T20:01:00-08:00", 20),
        ("2025-11-02T01:30:00-07:00", "2025-11-02T01:15:00-08:00", 10),
        ("2025-03-08T20:00:00-08:00", "2025-03-09T20:30:00-07:00", 10),
        # Two time zones.
        ("2030-03-04T17:00:00Z", "2030-03-05T09:30:00-08:00", 20),
    ],
)
def test_lateness_goes_by_the_minute_and_by_the_courses_clock(due, handed_in, percent):
    metadata = read({"created_at": handed_in, "assignment": {"due_date": due}})
    results = with_late_penalty(RESULTS, metadata, LatePenalty(10, timezone=PACIFIC))
    assert results["extra_data"].get("late_penalty_percent", 0) == percent


@pytest.mark.parametrize(
    ("due", "handed_in", "percent", "shown"),
    [
        # London's clocks go back, and a week later those that Gradescope's times are on.
        ("2026-10-24T12:00:00-07:00", "2026-10-25T12:30:00-07:00", 10, "2026-10-24 20:00"),
        ("2026-10-24T12:00:00-07:00", "2026-10-25T13:01:00-07:00", 20, "2026-10-24 20:00"),
        ("2026-10-31T13:00:00-07:00", "2026-11-01T12:30:00-08:00", 20, "2026-10-31 20:00"),
    ],
)
def test_days_are_counted_and_told_in_the_courses_time_zone(due, handed_in, percent, shown):
    metadata = read({"created_at": handed_in, "assignment": {"due_date": due}})
    results = with_late_penalty(RESULTS, metadata, LatePenalty(10, timezone="Europe/London"))
    assert results["extra_data"]["late_penalty_percent"] == percent
    assert f"It was due {shown} (Europe/London)." in results["output"]


@pytest.mark.parametrize(("hours", "days"), [(-1, 0), (1, 1), (49, 3)])
def test_days_late_are_noted_in_a_course_with_no_penalty(hours, days):
    metadata = Metadata(DUE + timedelta(hours=hours), DUE)
    noted = with_days_late(RESULTS, metadata, LatePenalty())
    assert noted == RESULTS | {"extra_data": RESULTS["extra_data"] | {"days_late": days}}
    assert with_late_penalty(noted, metadata, LatePenalty()) == noted


@pytest.mark.parametrize("name", ["", "London", "europe/london", "localtime", "../etc"])
def test_a_penalty_needs_a_real_time_zone(name):
    with pytest.raises(KitError, match=r"assignment\.toml: late_penalty\.timezone: "):
        course_zone(LatePenalty(10, timezone=name))


def test_the_next_chance_is_told_in_the_courses_time_zone():
    zone = course_zone(LatePenalty(timezone="Asia/Kolkata"))
    carried = refusal(submitted(3, previous_submissions=history(1, 2)), LIMIT, "1-abc", zone)
    assert "Submit again from 2030-03-05 23:30 (Asia/Kolkata)." in carried["output"]


def test_the_penalty_gives_away_nothing_of_the_hidden_score():
    outputs = {
        with_late_penalty(RESULTS | {"score": score}, submitted(30), PENALTY)["output"]
        for score in (60.0, 83.0)
    }
    assert len(outputs) == 1
    assert outputs.pop().startswith("Late penalty: 20% of your score, for 2 days late")


@pytest.mark.parametrize(
    ("own_dates", "score"),
    [([at(48)], 83), ([at(24)], 74.7), ([None], 66.4), ([None, at(48)], 83), (["Friday"], 83)],
)
def test_a_students_own_due_date_is_honoured(own_dates, score):
    users = [{"assignment": {"due_date": date}} for date in own_dates]
    assert late_score(submitted(30, users=users)) == score


@pytest.mark.parametrize(
    "text",
    [
        "2030-03-04T09:00:00.000000-08:00",
        "2030-03-04T17:00:00Z",
        "2030-03-04 17:00:00.000000000 Z",
        "2030-03-04 11:00:00 -0600",
        "2030-03-04T22:30+05:30",
    ],
)
def test_reads_each_spelling_of_a_time(text):
    assert read({"created_at": text}).submitted == DUE


@pytest.mark.parametrize(
    "odd", [None, 5, "", "2030-03-04T09:00:00", "2030-13-04T09:00:00Z", "1970-01-01T00:00:00Z"]
)
def test_an_odd_time_costs_nothing(odd):
    assert late_score(submitted(30, assignment={"due_date": odd})) == 83
    assert late_score(submitted(30, created_at=odd)) == 83


@pytest.mark.parametrize("content", [None, b"", b"[]", b"{", b"\xff\xfe\x00", b"[" * 100_000])
def test_an_unreadable_file_says_nothing(tmp_path, content):
    if content is not None:
        (tmp_path / "metadata.json").write_bytes(content)
    assert read_metadata(tmp_path / "metadata.json") == Metadata()


def test_over_the_limit_the_previous_results_stand():
    carried = refusal(submitted(3, previous_submissions=history(1, 2)[::-1]), LIMIT, "1-abc")
    assert (carried["score"], carried["tests"]) == (83, RESULTS["tests"])
    assert carried["output"].endswith("from 2030-03-05 10:00 (UTC-08:00).\n\n" + RESULTS["output"])
    assert with_late_penalty(carried, submitted(3), PENALTY) == carried


def test_refusals_neither_stack_nor_put_off_the_next_chance():
    hours, results, graded = [], RESULTS, []
    for hour in (0, 1, 2, 22, 23, 24, 24.5, 25, 26):
        metadata = submitted(hour, previous_submissions=hours and history(*hours, results=results))
        carried = refusal(metadata, LIMIT, "1-abc")
        hours.append(hour)
        results = carried or RESULTS
        if carried is None:
            graded.append(hour)
        assert results["output"].count("was not graded") == (carried is not None)
    assert graded == [0, 1, 24, 25]


@pytest.mark.parametrize(
    "previous",
    [
        history(2),
        history(-22, 2),
        history(2, 3, 4),  # A regrade, which lists itself and a later submission.
        [{"submission_time": at(1), "autograder_error": True}, *history(2)],
        history(1, 2, results=None),
        history(1, 2, results=RESULTS | {"score": float("nan")}),
        history(1, 2, results=RESULTS | {"extra_data": {"version": "0-old"}}),
        history(1, 2, results=RESULTS | {"extra_data": {"version": "1-abc", "grader_error": True}}),
    ],
)
def test_grades_when_under_the_limit_or_nothing_can_be_carried(previous):
    assert refusal(submitted(3, previous_submissions=previous), LIMIT, "1-abc") is None


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.data())
@pytest.mark.slow
def test_junk_anywhere_in_the_metadata_never_raises_or_penalises(data):
    record = {
        "created_at": at(-1),
        "assignment": {"due_date": at(0)},
        "users": [{"assignment": {"due_date": at(0)}}],
        "previous_submissions": history(-3, -2, results=json.loads(json.dumps(RESULTS))),
    }
    latest = record["previous_submissions"][-1]
    tables = [record, record["assignment"], record["users"][0], latest, latest["results"]]
    table = data.draw(st.sampled_from(tables))
    table[data.draw(st.sampled_from(sorted(table)))] = data.draw(ANY_JSON)
    metadata = read(record)
    assert late_score(metadata) == 83
    carried = refusal(metadata, LIMIT, "1-abc")
    assert carried is None or carried["score"] == latest["results"]["score"]
