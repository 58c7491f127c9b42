"""Watching a search without changing it."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from types import CodeType, FunctionType, GeneratorType
from typing import Any


@contextmanager
def watching_expansions(
    state_class: type,
    on_expand: Callable[[], None],
    on_neighbors: Callable[[Any, list[Any]], None] | None = None,
    on_state: Callable[[Any], None] | None = None,
) -> Iterator[None]:
    """Call `on_expand()` before each `get_neighbors`, and `on_neighbors(state, neighbors)` after.

    `on_state(state)` comes before it too, and so sees a state that the call goes on to change.
    It watches every class of the same module, as a state's neighbours may be of another class.
    The hooks go on the classes, where a deepcopy of a state cannot clone them.
    """
    expanding = None

    def watch(original: Callable[..., Any]) -> Callable[..., Any]:
        def get_neighbors(state: Any, *args: Any, **kwargs: Any) -> Any:
            nonlocal expanding
            if state is expanding:  # One method hands the work to another, as with super().
                return original(state, *args, **kwargs)
            on_expand()
            if on_state:
                on_state(state)
            outer, expanding = expanding, state
            try:
                neighbors = original(state, *args, **kwargs)
                if type(neighbors) is not list and isinstance(neighbors, GeneratorType | map):
                    neighbors = list(neighbors)
            finally:
                expanding = outer
            if on_neighbors:
                neighbors = list(neighbors) if isinstance(neighbors, Iterator) else neighbors
                is_series = isinstance(neighbors, list | tuple | set)
                on_neighbors(state, list(neighbors) if is_series else [])
            return neighbors

        return get_neighbors

    members = getattr(sys.modules.get(state_class.__module__), "__dict__", {}).values()
    classes = {*state_class.__mro__, *(member for member in members if isinstance(member, type))}
    with ExitStack() as undo:
        functions = set()
        for owner in classes:
            if (method := vars(owner).get("get_neighbors")) is not None:
                functions.add(getattr(method, "__wrapped__", method))
                if not isinstance(method, FunctionType) and callable(method):  # A cache, say.
                    undo.callback(setattr, owner, "get_neighbors", method)
                    owner.get_neighbors = watch(method)  # type: ignore[attr-defined]
        for function in functions:
            if isinstance(function, FunctionType):
                undo.enter_context(_rerouted(function, watch))
        yield


@contextmanager
def _rerouted(function: FunctionType, wrap: Callable[[Any], Any]) -> Iterator[None]:
    """Change what the function itself does, so that an alias of it is watched too."""
    code, defaults, keywords = function.__code__, function.__defaults__, function.__kwdefaults__
    copy = FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    copy.__kwdefaults__ = keywords

    def become(new_code: CodeType, new_keywords: Any) -> None:
        with warnings.catch_warnings():  # Python 3.13 warns if only one of the two is a generator.
            warnings.simplefilter("ignore")
            function.__code__, function.__kwdefaults__ = new_code, new_keywords

    become(_forwarding_code(len(code.co_freevars)), {"_target": wrap(copy)})
    try:
        yield
    finally:
        become(code, keywords)


@cache
def _forwarding_code(free_variables: int) -> CodeType:
    """Python lets a function take only code that has as many free variables as its own."""
    names = "".join(f"free{number}, " for number in range(free_variables))
    source = f"lambda {names}: lambda *a, _target, **k: _target(*a, **k) if True else [{names}]"
    code: CodeType = eval(compile(source, __file__, "eval"))(*[None] * free_variables).__code__
    return code
