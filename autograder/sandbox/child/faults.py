"""Describing what went wrong, in terms of the student's own lines."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from types import FrameType, TracebackType

from autograder.sandbox.child.console import KeyboardRead
from autograder.sandbox.meter import MissingName

MAX_FRAMES = 12
MAX_MESSAGE = 1000
# What Python says when it had no memory left even for the MemoryError.
_LOST_ERROR = ("without exception set", "without setting an exception")

Place = tuple[str, int, str]  # File, line and function. The grader looks up the line's text.
Description = tuple[str, str, str, list[Place]]  # Kind, name, message and places.


def describe(error: BaseException, student_files: Collection[str]) -> Description:
    places = _student_places(_unwound(error.__traceback__), student_files)
    name, message = type(error).__name__, _message_of(error)
    if isinstance(error, MemoryError) or (name == "SystemError" and message.endswith(_LOST_ERROR)):
        return "memory", "MemoryError", "", places
    if isinstance(error, MissingName):
        return "missing", message, "", places
    if isinstance(error, ModuleNotFoundError) and isinstance(error.name, str):
        if f"{error.name}.py" in student_files:
            return "missing", f"{error.name}.py", "", places
        return "import", error.name, message, places
    if isinstance(error, SyntaxError) and (file := str(error.filename)) in student_files:
        return "syntax", name, str(error.msg), [*places, (file, error.lineno or 1, "<module>")]
    if isinstance(error, KeyboardRead) or name == "BdbQuit":
        return "input", "", "", places
    return "exit" if isinstance(error, SystemExit) else "exception", name, message, places


def where(frame: FrameType | None, student_files: Collection[str]) -> list[Place]:
    """The student's lines in the calls that led to a frame that is still running."""
    stack = []
    while frame is not None:
        stack.append((frame, frame.f_lineno))
        frame = frame.f_back
    return _student_places(reversed(stack), student_files)


def _unwound(traceback: TracebackType | None) -> Iterator[tuple[FrameType, int]]:
    while traceback is not None:
        yield traceback.tb_frame, traceback.tb_lineno
        traceback = traceback.tb_next


def _student_places(
    stack: Iterable[tuple[FrameType, int]], student_files: Collection[str]
) -> list[Place]:
    """The innermost places, with those that a recursion repeats listed once."""
    places: deque[Place] = deque(maxlen=MAX_FRAMES)
    for frame, line in stack:
        if (file := frame.f_code.co_filename) in student_files:
            place = (file, line or frame.f_code.co_firstlineno, frame.f_code.co_name)
            if place in places:
                places.remove(place)
            places.append(place)
    return list(places)


def _message_of(error: BaseException) -> str:
    try:
        return str(error)[:MAX_MESSAGE]
    except BaseException:  # Its __str__ is the student's code too.
        return ""
