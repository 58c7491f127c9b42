"""One plain sentence for each of the usual traps of Python.

Each is said only of a line on which the trace shows it happening, and says what Python did there.
"""

import re
import sys
from collections.abc import Callable

from autograder.judging.lines.execution import Execution
from autograder.probes.tracing import Line, Value

_CHANGE_IN_PLACE = {"append", "appendleft", "extend", "extendleft", "insert", "remove", "reverse"}
_CHANGE_IN_PLACE |= {"sort", "add", "discard", "update", "clear", "shuffle", "heappush", "heapify"}
_NUMBERS = "int", "float"


def trap_on(run: Execution, at: int) -> str:
    return next(filter(None, (trap(run, at) for trap in _TRAPS)), "")


def _used_calls(run: Execution, at: int) -> list[Value]:
    """The calls on a line whose answer it does something with."""
    line = run.lines[at]
    is_discarded = run.statement(at).kind == "do" and not line.raised
    return [value for value in line.read[: -1 if is_discarded else None] if value.role == "call"]


def _none_from_a_method(run: Execution, at: int) -> str:
    for call in _used_calls(run, at):
        if (
            call.text == "None"
            and call.callee in _CHANGE_IN_PLACE
            and not run.calls_of(call.callee)
        ):
            return f"{call.callee} changes its object in place, and returns None."
    return ""


def _none_from_no_return(run: Execution, at: int) -> str:
    """Some functions mean None for "not found", so only a None that is passed on or raises."""
    if not (run.trace.error or run.statement(at).kind == "return"):
        return ""
    gave_none = {call.callee for call in _used_calls(run, at) if call.text == "None"}
    for made in run.calls_made(at):
        call = run.trace.calls[made]
        name = call.function.rpartition(".")[2]
        if name in gave_none and call.has_ended and run.answer(made) is None:
            return f"{name} ended without a `return`, so it gave None."
    return ""


def _generator_not_run(run: Execution, at: int) -> str:
    line, kind = run.lines[at], run.statement(at).kind
    if line.raised or not line.read or (last := line.read[-1]).type != "generator":
        return ""
    if kind == "do" and last.role == "call":
        return (
            f"{last.callee} has a `yield`, so calling it runs none of its lines. "
            "`yield from` runs it, and passes on what it yields."
        )
    if kind == "yield" and [value.type for value in line.wrote] == ["generator"]:
        return "`yield` gives the generator itself. `yield from` gives each thing that it yields."
    function = run.statement(at).function
    kinds = {each.kind for each in run.trace.statements if each.function == function}
    if kind == "return" and kinds & {"yield", "yield from"}:
        return "in a function that has a `yield`, `return` passes nothing on. `yield from` does."
    return ""


def _xor_for_a_power(run: Execution, at: int) -> str:
    if "__hash__" in run.statement(at).function:
        return ""
    for value in run.lines[at].read:
        if value.role == "xor" and re.search(r"\^ ?\(?2\)?$", value.source):
            return "`^` is not a power in Python. A power is written `**`."
    return ""


def _function_not_called(run: Execution, at: int) -> str:
    line = run.lines[at]
    tested = line.read[-1:] if run.statement(at).kind in ("if", "while") and not line.raised else []
    for value in tested:
        if value.text == "<a function>" and value.role == "read":
            return f"{value.source} is not called, as it has no (). A function counts as true."
    return ""


def _missing_attribute(run: Execution, at: int) -> str:
    wrong = re.search(r"has no attribute '(g|f|cost|dist|distance)'", _error(run, at))
    states = [value for value in run.lines[at].read if re.fullmatch("<.* g=.*>", value.text)]
    if not (wrong and states):
        return ""
    if wrong[1] == "f":
        return "a state has no attribute f. Its f is dist_from_start + h."
    return f"a state has no attribute {wrong[1]}. The cost so far is its dist_from_start."


def _missing_import(run: Execution, at: int) -> str:
    name = re.match(r"NameError: name '(\w+)' is not defined", _error(run, at))
    if name and name[1] in sys.stdlib_module_names and name[1] in run.statement(at).reads:
        return f"{name[1]} is not defined here. If you mean the module, add `import {name[1]}`."
    return ""


def _pair_for_a_number(run: Execution, at: int) -> str:
    error, line = _error(run, at), run.lines[at]
    if re.match("TypeError: cannot unpack non-iterable (int|float)", error):
        return "the left side takes a pair apart, but it was given a number alone."
    mixes = re.match("TypeError: .*(not supported between|unsupported|bad operand|concat)", error)
    if mixes and "tuple" in error and re.search("int|float|unary", error):
        pairs = [value.source for value in line.read if _is_whole_tuple(value)]
        what = pairs[0] if len(set(pairs)) == 1 else "one of the values"
        return f"{what} is a tuple, and it is used as a number."
    return ""


def _state_for_a_series(run: Execution, at: int) -> str:
    error = _error(run, at)
    if re.match(r"TypeError: cannot unpack non-iterable \w+State object", error):
        return "the left side takes a tuple apart, but it was given a state alone."
    if re.match(r"TypeError: '\w+State' object is not iterable", error):
        return "a state is used where a list belongs. A list of one state is written `[state]`."
    return ""


def _pair_for_a_key(run: Execution, at: int) -> str:
    if not _error(run, at).startswith("KeyError"):
        return ""
    for key in [value for value in run.lines[at].read if value.role != "part"][-1:]:
        if re.fullmatch(r"\((<.* g=.*>|None), [\d.]+\)", key.text):
            return f"{key.source} is a pair, and the whole pair is used as a key."
    return ""


def _number_called(run: Execution, at: int) -> str:
    if re.match("TypeError: '(int|float)' object is not callable", _error(run, at)):
        return "a number is followed by (), as if it were a function."
    return ""


def _set_with_a_list(run: Execution, at: int) -> str:
    pattern = r"TypeError: unsupported .* for ([-|&])=?: ('set' and 'list'|'list' and 'set')"
    if sign := re.match(pattern, _error(run, at)):
        return f"`{sign[1]}` needs a set on both sides. set(...) makes one from a list."
    return ""


def _is_whole_tuple(value: Value) -> bool:
    """Not the `a` of `a[0]`, which is a tuple by right."""
    return value.type == "tuple" and value.role != "part"


def _float_for_an_index(run: Execution, at: int) -> str:
    pattern = "TypeError: .*(indices must be integers|cannot be interpreted as an integer)"
    error = _error(run, at)
    if re.match(pattern, error) and ("float" in error or _reads(run.lines[at], "float")):
        return "a float cannot be an index or a count. `/` and sqrt give a float; `//` does not."
    return ""


def _unhashable(run: Execution, at: int) -> str:
    if kind := re.match("TypeError: .*unhashable type: '(list|set)'", _error(run, at)):
        frozen = "tuple" if kind[1] == "list" else "frozenset"
        return f"a {kind[1]} cannot be hashed, be a key or be in a set. A {frozen} can."
    return ""


def _error(run: Execution, at: int) -> str:
    """Python's own words, on the line that raised. It has no finer types for these errors."""
    return f"{run.trace.error}: {run.trace.message}" if at == run.crash else ""


def _reads(line: Line, kind: str) -> bool:
    return any(value.type == kind for value in line.read)


_TRAPS: list[Callable[[Execution, int], str]] = [
    _none_from_a_method,
    _none_from_no_return,
    _generator_not_run,
    _xor_for_a_power,
    _function_not_called,
    _missing_attribute,
    _missing_import,
    _pair_for_a_number,
    _state_for_a_series,
    _pair_for_a_key,
    _number_called,
    _set_with_a_list,
    _float_for_an_index,
    _unhashable,
]
