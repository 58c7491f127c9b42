"""Recording a run for the replay page. It is the same in the sandbox and in `main.py`.

A record is a series of notes, which arrive even if the run never ends. Each is a list that begins
with its kind:

    ["begin", ...]                     opens the next step of the page; step 0 is before the first
    ["code", step, lines, scopes]      the student's lines in that step, and their variables
    ["raised", file, line, error]      where an exception ended the run
    ["cut"]                            the run went on, but only its end is recorded

Any other kind is between a probe and the picture that reads it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from traceback import walk_tb
from types import FrameType, SimpleNamespace
from typing import Any

from autograder.probes.describing import describe
from autograder.probes.instrumenting import CALL, TRACER, Site
from autograder.probes.tracing import Line, LineInProgress, RunningCall, Tracer, Value
from autograder.sandbox.meter import Meter, load_function

MOST_STEPS = 100_000
# Together, these stay below the point at which the sandbox drops notes without a word.
_BYTES_OF_STEPS, _BYTES_OF_CODE, _BYTES_TO_SPARE = 2_000_000, 800_000, 100_000
_TURNS_SHOWN = 4  # Of one line in one step, with their values.
_ENDLESS = 10_000  # A line that runs this often in one step may never let the step end.
_CALLS_SHOWN = 3
_WRITTEN = "bound", "stored", "given"
_UNSAID = "..."


class Recorder(Tracer):
    """The meter of a run that is to be replayed. It sorts the student's lines into steps."""

    def __init__(self, meter: Meter, *, first_step: int = 0, is_sandboxed: bool = False) -> None:
        """Lines are recorded from `first_step` on for as long as there is room, and at the end."""
        super().__init__(meter)
        self._send, self._count, self._first_step = meter.note, meter.step, first_step
        self._is_sandboxed = is_sandboxed
        self._room = _BYTES_OF_STEPS if is_sandboxed else float("inf")
        self._room_for_code = _BYTES_OF_CODE * (1 if is_sandboxed else 2)
        self.is_full = False
        self._begun = self._step = 0  # The steps so far, and the one that lines now belong to.
        self._times: Counter[int] = Counter()  # How often each statement has run in this step.
        self._turns: dict[int, list[LineInProgress]] = defaultdict(list)
        self._last_variables: list[Any] = []
        self._ends_at: Callable[[Site], bool] | None = _is_main_loop
        # For a probe that follows a recursion.
        self.on_line: Callable[[FrameType, Site], None] | None = None
        self.on_return: Callable[[FrameType, Any], None] | None = None

    @contextmanager
    def recording_lines(self) -> Iterator[None]:
        """Inside this block, the student's modules are imported afresh, and their lines noted."""
        with self.importing():
            try:
                yield
            except Exception as error:
                self._note_raised(error)
                raise
            finally:
                self._send(self._code())

    def forget_lines(self) -> None:
        """They were those of an earlier call, which is not the one that is replayed."""
        self._step, self._ends_at = 0, _is_main_loop
        self._times.clear()
        self._turns.clear()

    def begin(self, *what: Any) -> None:
        """Open a step. It takes the lines that have run since the last one ended."""
        if self._step == self._begun:
            self._end_step()
        if self._begun == MOST_STEPS:
            self._cut()
        self._begun += 1
        self.note(["begin", *what])

    def end_step_at(self, is_next: Callable[[Site], bool]) -> None:
        """End this step before the first statement that passes this test."""
        self._ends_at = is_next

    def begin_expansion(self, *what: Any) -> None:
        """Open a step that ends when the student's loop comes round to take another state."""
        self.begin(*what)
        if self.under_way:
            asking = self.code.sites[next(reversed(self.under_way.values())).site]
            self.end_step_at(lambda s: s.function == asking.function and s.line < asking.line)

    def step(self) -> None:
        self._count()

    def note(self, event: Any) -> None:
        if self._is_sandboxed:
            self._room -= _size(event)
        if self._room < 0:
            self._cut()
        if self.is_full:
            self.pulse()
        else:
            self._send(event)

    def enter(self, site: int, *arguments: Any) -> Any:
        """Most of a long run is spent in the methods of its states, so those go unwatched."""
        if not self._is_in_window and self.under_way:
            sites, outermost = self.code.sites, next(iter(self.under_way.values()))
            if sites[site].file != sites[outermost.site].file:
                return _UNWATCHED
        return super().enter(site, *arguments)

    def begin_line(self, call: RunningCall, site: int) -> LineInProgress | None:
        if self.on_line and not self.is_full:
            self.on_line(call.frame, self.code.sites[site])
        if self._ends_at and self._ends_at(self.code.sites[site]):
            self._end_step()
        self._last_variables = []
        times = self._times[site] = self._times[site] + 1
        if times == _ENDLESS and self._room_for_code > -_BYTES_TO_SPARE:
            self._send_code()
        if times > _TURNS_SHOWN or not self._is_in_window:
            return None
        self._turns[site].append(LineInProgress(self, call, site, self._step))
        return self._turns[site][-1]

    def value(self, source: str, value: Any, role: str) -> Value:
        """The page shows what a line wrote and the numbers that it compared. The rest is costly."""
        if role in _WRITTEN or type(value) in (int, float, bool, str):
            return Value(source, describe(value), "", role, [])
        return Value(source, _UNSAID, "", "part", [])

    def gives(self, call: RunningCall, value: Any) -> None:
        if self.on_return and not self.is_full:
            self.on_return(call.frame, value)
            if self._is_in_window:  # The step may end only after the call has gone.
                self.keep_last_scopes()

    @property
    def is_detailed(self) -> bool:
        return True

    def keep_last_scopes(self) -> None:
        self._last_variables = self._variables()

    @property
    def _is_in_window(self) -> bool:
        return self._step >= self._first_step and self._room_for_code > 0 and not self.is_full

    def _end_step(self) -> None:
        if self._is_in_window and self._times:
            self._send_code()
        self._step, self._ends_at, self._last_variables = self._begun + 1, None, []
        self._times.clear()
        self._turns.clear()

    def _send_code(self) -> None:
        code = self._code()
        self._room_for_code -= _size(code)
        self._send(code)

    def _code(self) -> list[Any]:
        lines = []
        for number, times in self._times.items():
            site = self.code.sites[number]
            turns = [_in_words(line.as_data(0), site) for line in self._turns.get(number, [])]
            place = site.file, site.function, site.line, site.last_line
            lines.append([*place, times, [*filter(None, turns)]])
        return ["code", self._step, lines, self._last_variables or self._variables()]

    def _variables(self) -> list[Any]:
        """Of the outermost call that is under way, and of the innermost few."""
        calls = list(self.under_way.values())
        calls[1 : 1 - _CALLS_SHOWN] = []
        scopes = []
        for call in calls:
            held = (item for item in call.frame.f_locals.items() if item[0] != CALL)
            variables = [[name, describe(value, _room_for(value))] for name, value in held]
            scopes.append([call.function, variables])
        return scopes

    def _note_raised(self, error: Exception) -> None:
        own = [at for at in walk_tb(error.__traceback__) if TRACER in at[0].f_globals]
        for frame, line in own[-1:]:
            file = Path(frame.f_code.co_filename).name
            self._send(["raised", file, line, type(error).__name__])

    def _cut(self) -> None:
        if not self.is_full:
            self.is_full = True
            self._send(["cut"])


class _Unwatched:
    """The hooks of a `RunningCall`, doing as little as they can."""

    def __enter__(self) -> "_Unwatched":
        return self

    def _ignore(self, *_: Any) -> None:
        pass

    def _give_first(self, value: Any) -> Any:
        return value

    def _give_second(self, _: Any, value: Any) -> Any:
        return value

    __exit__ = line = turn = done = _ignore
    gives = assigns = _give_first
    saw = test = _give_second


_UNWATCHED = _Unwatched()


def record(
    meter: Meter, probe: str, arguments: dict[str, Any], modules: list[str], first_step: int
) -> Any:
    """In the sandbox: call the probe with a `Recorder` for its meter."""
    recorder = Recorder(meter, first_step=first_step, is_sandboxed=True)
    with recorder.recording_lines():
        for module in modules:
            import_module(module)
        return load_function(probe)(recorder, **arguments)


def record_calls(recorder: Recorder, probe: str, arguments: dict[str, Any]) -> None:
    """For a probe that knows nothing of replays: each of its calls of the student's is a step."""

    def on_line(frame: FrameType, site: Site) -> None:
        if site.kind == "def" and not recorder.under_way:
            given = (describe(frame.f_locals.get(name)) for name in site.binds if name != "self")
            recorder.begin(site.function, ", ".join(given))

    recorder.on_line = on_line
    unheard = SimpleNamespace(step=recorder.step, pulse=recorder.pulse, note=lambda _: None)
    load_function(probe)(unheard, **arguments)


def _is_main_loop(site: Site) -> bool:
    """What comes before the first `while` outside a class is a search's setting up: step 0."""
    return site.kind == "while" and "." not in site.function


def _in_words(line: Line, site: Site) -> str:
    """What one turn of a line came to, such as "5 > 6 is False" or "cost = 3"."""
    if line.raised or site.kind == "def":
        return ""
    if site.kind in ("if", "while") and line.outcome is not None:
        match [each for each in line.read if each.role == "compare"]:
            case [only] if only.text == str(line.outcome) and _UNSAID not in only.source:
                return f"{only.source} is {line.outcome}"
        return str(line.outcome)
    return ", ".join(
        f"gives {each.text}" if each.role == "given" else f"{each.source} = {each.text}"
        for each in line.wrote
        if each.role in _WRITTEN
    )


def _room_for(value: Any) -> int:
    """In characters. A frontier deserves more than the table of all that has been visited."""
    return 250 if type(value) in (dict, set) else 600


def _size(note: Any) -> int:
    return len(json.dumps(note, separators=(",", ":"))) + 20
