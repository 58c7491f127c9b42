"""The reader of a child's messages stays bounded and calm, whatever it is fed."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.sandbox.child.channel import MAX_MESSAGE_BYTES, MAX_NOTE_BYTES
from autograder.sandbox.job import Job
from autograder.sandbox.replies import MAX_DEPTH, MAX_INTEGER, Printed, Transcript
from autograder.sandbox.stall_limits import StallLimits

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def nested(leaves):
    return st.recursive(
        leaves, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=6
    )


plain = nested(
    st.none()
    | st.booleans()
    | st.integers(-(2**64), 2**64)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
)
wild = nested(st.floats() | st.integers(-(10**40), 10**40) | st.sampled_from(["\ud800", "\0"]))
count = st.integers(-1, 9)
places = st.lists(st.tuples(st.sampled_from(["search.py", "../other"]), count, st.text()))
messages = st.one_of(
    st.tuples(st.sampled_from(["ready", "started", "beat", "other"]), count | wild),
    st.tuples(st.sampled_from(["note", "importing"]), count, wild),
    st.tuples(st.just("answer"), count, wild, st.floats()),
    st.tuples(st.just("fault"), count, st.just("exception") | wild, st.text(), st.text(), places),
)
lines = messages.map(lambda message: json.dumps(message).encode()) | st.binary(max_size=20)


def read(data, chunk_size=1 << 16):
    transcript = Transcript({"search.py": b"one\ntwo\n"})
    for start in range(0, len(data), chunk_size):
        transcript.feed(data[start : start + chunk_size])
    return transcript


def assert_modest(value, depth=0):
    assert depth <= MAX_DEPTH
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            assert_modest(item, depth + 1)
    elif isinstance(value, int):
        assert abs(value) < MAX_INTEGER
    else:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()


@seeded
@given(st.lists(lines, max_size=5), st.integers(1, 50))
def test_any_bytes_give_modest_data_however_they_are_split(sent, chunk_size):
    data = b"\n".join(sent) + b"\n"
    transcript, whole = read(data, chunk_size), read(data)
    assert vars(transcript) | {"_unread": b""} == vars(whole) | {"_unread": b""}
    assert_modest([transcript.value, transcript.seconds, *transcript.events])
    assert transcript.steps >= 0
    if fault := transcript.fault:
        assert not {"\0", "\x1b"} & set(fault.name + fault.message)
        assert {frame.file for frame in fault.frames} <= {"search.py"}


@seeded
@given(plain)
def test_plain_data_arrives_unchanged(value):
    transcript = read(json.dumps(["answer", 0, value, 0.5]).encode() + b"\n")
    assert (transcript.fault, transcript.value) == (None, value)


@pytest.mark.parametrize(
    "value",
    [
        b"NaN",
        b"1e999",
        b"9" * 31,
        b"9" * 100_000,
        b'"\xff"',
        b'"\\ud800"',
        b"[" * 60 + b"]" * 60,
        b"[" * 500_000 + b"]" * 500_000,
        b'"' + b"x" * MAX_MESSAGE_BYTES + b'"',
    ],
    ids=lambda value: f"{value[:8]}x{len(value)}",
)
def test_immodest_answers_are_malformed(value):
    assert read(b'["answer",0,' + value + b",0]\n").fault.kind == "malformed"


def test_the_count_never_goes_down():
    assert read(b'["beat",900]\n["answer",3,null,0]\n').steps == 900


def test_notes_past_the_cap_are_dropped():
    note = b'["note",0,"' + b"x" * 988 + b'"]\n'
    transcript = read(note * 5000)
    assert (transcript.fault, len(transcript.events)) == (None, MAX_NOTE_BYTES // (len(note) - 1))


@seeded
@given(st.lists(st.tuples(st.binary(max_size=9), st.integers(1, 9000)), max_size=4))
def test_printed_text_is_short_and_safe(chunks):
    printed = Printed()
    for chunk, repeats in chunks:
        printed.add(chunk * repeats)
    assert len(printed.text()) < 2100
    assert not {"\0", "\x1b", "\r"} & set(printed.text())


@pytest.mark.parametrize(("subjects", "slowdown"), [(1, 1), (2, 2), (6, 1), (6, 2)])
def test_code_that_hangs_gets_the_full_limit_once_and_little_after(subjects, slowdown):
    limits, waits = StallLimits(stall_seconds=5), []
    for number in range(100 // slowdown):
        job = Job("probe", (), str(number % subjects))
        waits.append(limits.seconds_for(job) * slowdown)
        limits.lose(job, waits[-1])
    assert waits[:subjects] == [5 * slowdown] * subjects
    assert sum(waits[subjects:]) < 25
