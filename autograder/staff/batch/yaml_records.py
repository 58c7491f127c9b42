"""A large YAML mapping, read one entry at a time. Every value but null stays text.

An export holds the output of every attempt of every student, which `yaml.safe_load` would load
all at once. It would also read an unquoted id of 00123 as the octal number 83.
"""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import yaml

from autograder.errors import KitError

_NULLS = ("", "~", "null", "Null", "NULL")
_BINARY_TAGS = ("!binary", "tag:yaml.org,2002:binary")


def read_records(path: Path) -> Iterator[tuple[str, Any]]:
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
