"""Turning what student code returns into plain data, which cannot claim to equal anything."""

import ast
import math
from collections import deque
from collections.abc import Sequence
from typing import Any

from autograder.problems import Problem
from autograder.sandbox.meter import Meter, load_student_object

LONGEST_PATH = 20_000
LONGEST_POSITION = 200
_LONGEST_TEXT = 60


def kind_of(value: Any) -> str:
    """How a message names a value of the wrong type."""
    return "None" if value is None else f"a value of type {type(value).__name__[:_LONGEST_TEXT]}"


def read_position(problem: Problem, value: Any) -> str:
    """The position, or "<type>" for a value that stands for none."""
    try:
        return problem.position(value)[:LONGEST_POSITION]
    except (TypeError, ValueError, OverflowError, LookupError, AttributeError):
        return f"<{type(value).__name__[:_LONGEST_TEXT]}>"


def read_number(value: Any) -> float | str:
    """A finite number, else words for what it is instead."""
    if isinstance(value, str | bytes):
        return kind_of(value)
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return kind_of(value)
    return number if math.isfinite(number) else str(number)


def read_path(problem: Problem, answer: Any, longest: int = LONGEST_PATH) -> dict[str, Any]:
    """{"path": positions} for a list of states, else {"instead": what it is}."""
    if not isinstance(answer, list | tuple | deque):
        return {"instead": kind_of(answer)}
    if len(answer) > longest:
        return {"instead": f"a list of more than {longest:,} items"}
    items: Sequence[Any] = list(answer)
    strangers = [item for item in items if not hasattr(item, "state")]
    if not strangers:
        return {"path": [read_position(problem, item.state) for item in items]}
    return {
        "instead": f"a list that holds {kind_of(strangers[0])} where a state belongs",
        "bare": read_position(problem, strangers[0])[:1] != "<",
        "none_first": items[0] is None and len(strangers) == 1,
    }


def call(_meter: Meter, module: str, function: str, arguments: str) -> Any:
    """The arguments come as Python text, which keeps tuples apart from lists."""
    return load_student_object(module, function)(*ast.literal_eval(arguments))
