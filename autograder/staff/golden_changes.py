"""Telling a TA what regenerating a golden file changes."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from autograder.golden import Golden, GoldenFile

_LONGEST_VALUE_SHOWN = 30


def describe_changes(path: Path, new_text: str) -> list[str]:
    """How the file on disk differs from `new_text`, case by case."""
    try:
        old = msgspec.json.decode(path.read_bytes(), type=GoldenFile)
        new = msgspec.json.decode(new_text, type=GoldenFile)
    except (OSError, msgspec.DecodeError):
        return ["made afresh"]
    changes = [
        f"{name} has changed"
        for name in sorted(old.inputs.keys() | new.inputs.keys())
        if old.inputs.get(name) != new.inputs.get(name)
    ]
    return changes + list(_case_changes(old.groups, new.groups)) or ["only its layout differs"]


def _case_changes(old: Golden, new: Golden) -> Iterator[str]:
    before, after = (
        {f"{group}, {case.name}": case for group, cases in golden.items() for case in cases}
        for golden in (old, new)
    )
    for name in {**before, **after}:
        if name not in after:
            yield f"{name}: removed"
        elif name not in before:
            yield f"{name}: added"
        elif before[name] != after[name]:
            was, now = before[name].expect, after[name].expect
            changes = ["another problem"] if before[name].problem != after[name].problem else []
            changes += [
                _change(key, was.get(key), now.get(key))
                for key in {**was, **now}
                if was.get(key) != now.get(key)
            ]
            yield f"{name}: {', '.join(changes)}"


def _change(key: str, was: object, now: object) -> str:
    shown = f"{was} -> {now}"
    return f"{key} {shown if len(shown) <= _LONGEST_VALUE_SHOWN else 'differs'}"
