"""Short texts for a student's values, made without running any of the student's code.

`repr` would call their `__repr__`, and a loop over their container its `__iter__`. So a value is
read only through the methods of Python's own types, and through its `__dict__`.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

_DEEPEST = 3
_LONGEST_ENTRY = 6  # Items, in an entry of a frontier.
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
    deque: ("deque([", "])"),
    dict: ("{", "}"),
    type({}.keys()): ("keys([", "])"),
    type({}.values()): ("values([", "])"),
    type({}.items()): ("items([", "])"),
}
_CALLABLES = FunctionType, BuiltinFunctionType, MethodType, partial


def describe(value: Any, room: int = 70, depth: int = 0) -> str:
    """In about `room` characters. A state is shown as <B g=2 h=0>."""
    kind = type(value)
    if value is None or kind is bool or kind is range:
        return repr(value)
    if issubclass(kind, int):
        return int.__repr__(value) if int.bit_length(value) < 100 else "<a huge number>"
    if issubclass(kind, float):
        return repr(round(float.__float__(value), 9))
    if issubclass(kind, str):
        return repr(str.__getitem__(value, slice(room))) + "..." * (str.__len__(value) > room)
    for base in kind.__mro__:
        if base in _BRACKETS:
            return _container(base, value, room, depth)
    return _object(value, room, depth)


def nodes_in(value: Any) -> list[str]:
    """What a value may stand for in a search: a state's position, a node, or those in an entry.

    A name is written without quotes, so that the state at "B" and the node "B" are both B.
    """
    members = []
    if issubclass(type(value), tuple):
        members = list(islice(tuple.__iter__(value), _LONGEST_ENTRY))
    elif type(value) is list and value and type(value[0]) in (int, float):
        members = value[:_LONGEST_ENTRY]  # With no priority first, it is a frontier or a path.
    return [name for each in (value, *members) if (name := _node(each))]


def _node(value: Any) -> str:
    for _ in range(2):  # A student's own Node may hold the state, which holds the position.
        value = _attributes(value).get("state", value)
    if type(value) is str:
        return value[:70]
    return describe(value) if type(value) in (tuple, list, int) else ""


def _container(base: Any, value: Any, room: int, depth: int) -> str:
    opening, closing = _BRACKETS[base]
    size = base.__len__(value)
    if not size:
        return "set()" if base is set else opening + closing
    if depth >= _DEEPEST:
        return f"{opening}...{closing}"

    def show(item: Any, room: int) -> str:
        if base is dict:
            return ": ".join(describe(half, room // 2, depth + 1) for half in item)
        return describe(item, room, depth + 1)

    items = dict.items(value) if base is dict else base.__iter__(value)
    comma = "," if base is tuple and size == 1 else ""
    return f"{opening}{_as_many_as_fit(items, size, show, room)}{comma}{closing}"


def _as_many_as_fit(
    items: Iterable[Any], size: int, show: Callable[[Any, int], str], room: int
) -> str:
    texts = []
    for item in items:
        texts.append(show(item, max(room, 24)))
        room -= len(texts[-1]) + 2
        if room <= 0 and len(texts) < size - 1:
            return ", ".join([*texts, f"... {size - len(texts)} more"])
    return ", ".join(texts)


def _object(value: Any, room: int, depth: int) -> str:
    kind = type(value)
    if issubclass(kind, _CALLABLES):
        return "<a function>"
    if kind is GeneratorType:
        return "<a generator>"
    if kind is ModuleType or issubclass(kind, type):
        return "<a module>" if kind is ModuleType else "<a class>"
    if kind.__module__ == "numpy" and kind.__name__ != "ndarray":
        return str(value)[:room]
    held = _attributes(value)
    if "state" in held and "dist_from_start" in held:
        numbers = {"g": "dist_from_start", "h": "h"}
        shown = [
            f"{at}={describe(held[name], 12, 2)}" for at, name in numbers.items() if name in held
        ]
        position = held["state"]
        return f"<{_node(position) or describe(position, 30, 2)} {' '.join(shown)}>"
    if kind.__module__ == "queue" and "queue" in held:
        return f"{kind.__name__}({describe(held['queue'], room, depth)})"
    # The kit's own objects, such as a game, hold nothing that the student has put there.
    if not held or depth >= _DEEPEST - 1 or kind.__module__.startswith(("autograder.", "maze")):
        return f"<{kind.__name__[:40]}>"

    def show(item: Any, room: int) -> str:
        return f"{item[0]}={describe(item[1], room, depth + 1)}"

    return (
        f"{kind.__name__[:40]}({_as_many_as_fit(islice(held.items(), 20), len(held), show, room)})"
    )


def _attributes(value: Any) -> dict[str, Any]:
    if not type(value).__dictoffset__:
        return {}
    try:
        held = object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}
    return held if type(held) is dict else {}
