"""Recording the student's own lines as they run, with the values that they read and wrote.

In the sandbox, `judging.lines.traces.traced(job, ...)` wraps any job in `trace_probe`, and
`read_trace(reply)` gives its `Trace`. The job's notes and steps arrive as usual, and its value is
`Trace.value`. With no sandbox, and with the standard library alone:

    tracer = Tracer(steps=500)
    with tracer.importing():  # The student's modules are imported afresh inside this block.
        ...                   # Run their code, and call tracer.step() at each expansion.
    trace = tracer.trace()

A trace has two views of the run.

- `lines` and `calls` have every value, for a window of the run: `most` lines after the first
  `skip`. A call's first line is its `def`, which wrote the arguments. `Line.step` says how many
  steps had been counted, and `Call.caller` gives the tree of a recursion.
- `steps` has an entry for each `meter.step()`, which in a search is the moment at which
  get_neighbors is called, and one for the end of the run. The first `steps` of them have the
  statements that ran since the step before, and the variables of the calls that were under way.

Nothing here evaluates an expression or calls the student's code: see `instrumenting`.
"""

import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FrameType, ModuleType, TracebackType
from typing import Any, NamedTuple

from autograder.probes.describing import describe, nodes_in
from autograder.probes.instrumenting import CALL, TRACER, Instrumenter, Spot
from autograder.sandbox.importing import StudentImporter, compile_source
from autograder.sandbox.meter import Meter, load_function

MOST_LINES = 1500
_MOST_CHARACTERS = 600_000  # For all values together, so that a trace fits in one message.
_MOST_STEPS = 20_000
_MOST_STATEMENTS_A_STEP = 200
_MOST_CALLS_A_STEP = 4
_VARIABLE_ROOM = 300
_LINES_BETWEEN_PULSES = 2048


class Statement(NamedTuple):
    """A statement of the student's, or the head of one that has a block."""

    file: str  # Such as "search.py".
    function: str  # Such as "backtrack" or "GridState.is_goal".
    kind: str  # def, if, while, for, assign, do, return, yield, yield from, or other.
    line: int
    last_line: int
    block_end: int  # The last line of its block.
    reads: list[str]  # The names of the variables in it.


class Value(NamedTuple):
    source: str  # The expression as it is written. For a comparison, with its values: "5 > 6".
    text: str
    type: str
    role: str  # A `Role`; or "bound" for a variable, "stored" for `a[b]`, "changed" or "given".
    nodes: list[str]  # For a variable that was bound: see `nodes_in`.
    callee: str = ""  # For a call: the name of the function or method.


class Line(NamedTuple):
    """One execution of a statement. Each turn of a loop is one."""

    statement: int  # Its place in `Trace.statements`.
    call: int  # Its place in `Trace.calls`.
    step: int
    read: list[Value]  # In the order of evaluation.
    wrote: list[Value]  # A `return` or `yield` wrote one value, whose role is "given".
    outcome: bool | None  # Of the test of `if` or `while`. For `for`: was there an item?
    raised: str  # The type of the exception that left the call from here.


class Call(NamedTuple):
    function: str
    caller: int | None  # The line that made the call, as its place in `Trace.lines`.
    has_ended: bool  # By returning, or by coming to the end of the function.


class Scope(NamedTuple):
    """A call that is under way."""

    statement: int  # Where it is.
    variables: dict[str, str]


class Step(NamedTuple):
    lines_run: int  # So far, which is the `skip` of a window that begins here.
    statements: list[int]  # Those run since the step before, in order.
    scopes: list[Scope]  # Outermost first. Of a deep recursion, the first and the last few.


class Trace(NamedTuple):
    statements: list[Statement]
    lines: list[Line]
    calls: list[Call]
    steps: list[Step]
    lines_run: int  # In all, inside the window or not.
    error: str = ""  # The type of the exception that ended the run.
    message: str = ""  # Its words, if it was made with any.
    is_stopped: bool = False  # Was the run ended at one of the tracer's limits?
    value: Any = None  # What the probe returned.


class Stop(BaseException):
    """Ends a traced run. Not an Exception, so that `except Exception` lets it through."""


def trace_probe(
    meter: Meter, probe: str, arguments: dict[str, Any], modules: list[str], **limits: Any
) -> Trace:
    """Call the probe under a `Tracer` with these `limits`. However that ends, there is a trace."""
    tracer = Tracer(meter, **limits)
    with tracer.importing():
        try:
            for module in modules:
                import_module(module)
            value = load_function(probe)(tracer, **arguments)
        except BaseException as error:
            words = [each[:200] for each in error.args[:1] if type(each) is str]
            return tracer.trace()._replace(error=type(error).__name__, message="".join(words))
        return tracer.trace()._replace(value=value)


class Tracer:
    """Keeps the record of one run. It is also the `Meter` of the probe that it runs around."""

    def __init__(
        self,
        meter: Meter | None = None,
        *,
        files: Collection[str] | None = None,  # Those to trace, if not all of the student's.
        skip: int = 0,
        keep_first: int = 0,  # Lines to record although they are skipped.
        most: int = MOST_LINES,
        steps: int = 0,
        stop_after_steps: int | None = None,
        stop_after_lines: int | None = None,
    ) -> None:
        self._meter, self._files, self._detailed_steps = meter, files, steps
        self._window, self._keep_first = range(skip, skip + most), keep_first
        self._stop_after_steps, self._stop_after_lines = stop_after_steps, stop_after_lines
        self.code = Instrumenter()
        self.under_way: dict[FrameType, RunningCall] = {}
        self._lines: list[LineInProgress] = []
        self._steps: list[Step] = []
        self._since_step: list[int] = []
        self._last_scopes: list[Scope] = []  # Of the call that raised, or else ended last.
        self._lines_run = self._steps_run = self._characters = 0
        self._is_stopped = False

    @contextmanager
    def importing(self) -> Iterator[None]:
        """Inside this block, the student's modules are imported afresh, with hooks in them."""
        with ExitStack() as undo:
            for usual in [each for each in sys.meta_path if isinstance(each, StudentImporter)][
                ::-1
            ]:
                importer = _TracingImporter(usual, self, self._files)
                importer.forget(*importer.paths)
                importer.install()
                undo.callback(sys.meta_path.remove, importer)
                undo.callback(importer.forget, *importer.paths)
            yield

    def step(self) -> None:
        if self._steps_run < _MOST_STEPS:
            self._add_step(self.scopes() if self.is_detailed else [])
        self._steps_run += 1
        if self._stop_after_steps is not None and self._steps_run > self._stop_after_steps:
            self._stop()
        if self._meter:
            self._meter.step()

    def pulse(self) -> None:
        if self._meter:
            self._meter.pulse()

    def note(self, event: Any) -> None:
        if self._meter:
            self._meter.note(event)

    def trace(self) -> Trace:
        """Call this once, when the run is over."""
        self._add_step(self._last_scopes)
        statements = [
            Statement(*(getattr(site, name) for name in Statement._fields))
            for site in self.code.sites
        ]
        calls = {call: at for at, call in enumerate(dict.fromkeys(ln.call for ln in self._lines))}
        places: dict[LineInProgress | None, int] = {line: at for at, line in enumerate(self._lines)}
        return Trace(
            statements,
            [line.as_data(calls[line.call]) for line in self._lines],
            [Call(c.function, places.get(c.caller), c.has_ended) for c in calls],
            self._steps,
            self._lines_run,
            is_stopped=self._is_stopped,
        )

    @property
    def is_detailed(self) -> bool:
        return self._steps_run < self._detailed_steps and self._characters < _MOST_CHARACTERS

    def begin_line(self, call: "RunningCall", site: int) -> "LineInProgress | None":
        """Count a line. Returns its record if it is inside the window."""
        if self._is_stopped or self._lines_run == self._stop_after_lines:
            self._stop()
        self._lines_run += 1
        if not self._lines_run % _LINES_BETWEEN_PULSES:
            self.pulse()
        if self._detailed_steps and len(self._since_step) < _MOST_STATEMENTS_A_STEP:
            self._since_step.append(site)
        is_wanted = self._lines_run - 1 in self._window or self._lines_run <= self._keep_first
        if not is_wanted or self._characters >= _MOST_CHARACTERS:
            return None
        self._lines.append(LineInProgress(self, call, site, self._steps_run))
        return self._lines[-1]

    def enter(self, site: int, *arguments: Any) -> Any:
        """The hooks for a call that begins."""
        return RunningCall(self, site, arguments)

    def gives(self, call: "RunningCall", value: Any) -> None:
        """Hears of each `return` and `yield`, inside the window or not. The replay uses it."""

    def value(self, source: str, value: Any, role: str) -> Value:
        text = describe(value)
        self._characters += len(text) + len(source) + 30
        nodes = nodes_in(value) if role == "bound" else []
        return Value(source, text, type(value).__name__[:40], role, nodes)

    def scopes(self) -> list[Scope]:
        calls = list(self.calls_on_stack(sys._getframe()))[::-1]
        calls[1 : 1 - _MOST_CALLS_A_STEP] = []
        scopes = [call.scope() for call in calls]
        self._characters += sum(len(text) + 20 for s in scopes for text in s.variables.values())
        return scopes

    def keep_last_scopes(self) -> None:
        self._last_scopes = self.scopes()

    def calls_on_stack(self, frame: FrameType | None) -> Iterator["RunningCall"]:
        """Innermost first. A generator that waits is under way, but not on the stack."""
        while frame is not None:
            if call := self.under_way.get(frame):
                yield call
            frame = frame.f_back

    def _add_step(self, scopes: list[Scope]) -> None:
        statements = self._since_step if self.is_detailed else []
        self._characters += 4 * len(statements)
        self._steps.append(Step(self._lines_run, statements, scopes))
        self._since_step = []

    def _stop(self) -> None:
        if not self._is_stopped and self.is_detailed:
            self.keep_last_scopes()
        self._is_stopped = True
        raise Stop


class _TracingImporter(StudentImporter):
    def __init__(self, usual: StudentImporter, tracer: Tracer, files: Collection[str] | None):
        super().__init__(usual.paths, usual.aliases, lambda *_: None)
        self._usual, self._tracer, self._files = usual, tracer, files

    def run(self, module: ModuleType) -> None:
        setattr(module, TRACER, self._tracer.enter)
        super().run(module)

    def code_of(self, path: Path) -> CodeType:
        usual = self._usual.code_of(path)
        if self._files is not None and path.name not in self._files:
            return usual
        source = path.read_bytes()
        return compile_source(
            source,
            usual.co_filename,
            lambda tree: self._tracer.code.rewrite(tree, path.name, decode_source(source)),
        )


class RunningCall:
    """One call of a student's function. Its methods are the hooks in the rewritten code."""

    def __init__(self, tracer: Tracer, site: int, arguments: tuple[Any, ...]) -> None:
        self._tracer, self._site, self._arguments = tracer, site, arguments
        self._line: LineInProgress | None = None
        self.function = tracer.code.sites[site].function
        self.caller: LineInProgress | None = None
        self.has_ended = False
        self._error_seen: BaseException | None = None  # It came up from a call that this one made.

    @property
    def frame(self) -> FrameType:
        return self._frame

    @property
    def site(self) -> int:
        """The statement that it is at."""
        return self._site

    def __enter__(self) -> "RunningCall":
        self._frame = sys._getframe(1)
        self._outer = next(self._tracer.calls_on_stack(self._frame), None)
        self.caller = self._outer._line if self._outer else None
        self.line(self._site)
        self.done(*self._arguments)
        self._arguments = ()
        self._tracer.under_way[self._frame] = self
        return self

    def __exit__(self, _: object, error: BaseException | None, at: TracebackType | None) -> None:
        tracer, is_crash = self._tracer, isinstance(error, Exception)
        self.has_ended = error is None
        if is_crash and at:
            self._move_to(at.tb_lineno)
            if self._line:
                self._line.crash(type(error).__name__)
            if self._outer:
                self._outer._error_seen = error
        is_last = error is not self._error_seen if is_crash else not (error or self._outer)
        if is_last and tracer.is_detailed:
            tracer.keep_last_scopes()
        del tracer.under_way[self._frame], self._frame

    def line(self, site: int) -> None:
        self._site, self._line = site, self._tracer.begin_line(self, site)
        if self._line and self._tracer.code.sites[site].kind == "for":
            self._line.outcome = False  # Until its first turn.

    def turn(self, site: int, *bound: Any) -> None:
        if self._site != site:  # The first turn shares the line that made the series.
            self.line(site)
        if self._line:
            self._line.outcome = True
            self._line.bind(bound)

    def test(self, _line: None, value: Any) -> bool:
        outcome = bool(value)  # In place of the one that `if` would make.
        if self._line:
            self._line.outcome = outcome
        return outcome

    def saw(self, spot: int, value: Any) -> Any:
        if self._line:
            self._line.see(spot, value)
        return value

    def gives(self, value: Any) -> Any:
        self._tracer.gives(self, value)
        if self._line:
            self._line.wrote.append(self._tracer.value("", value, "given"))
        return value

    def assigns(self, value: Any) -> Any:
        if self._line:
            self._line.assigned = value
        return value

    def done(self, *bound: Any) -> None:
        if self._line:
            self._line.bind(bound)
            self._line.finish()

    def scope(self) -> Scope:
        held = self._frame.f_locals.items()
        variables = {name: describe(value, _VARIABLE_ROOM) for name, value in held if name != CALL}
        return Scope(self._site, variables)

    def _move_to(self, line: int) -> None:
        """A `for` can raise as it takes its next item, when no hook has said that it is back."""
        sites = self._tracer.code.sites
        here = sites[self._site]
        for site in reversed(range(self._site)):
            loop = sites[site]
            is_there = loop.file == here.file and loop.line <= line <= loop.last_line < here.line
            if is_there and loop.kind == "for":
                self.line(site)
                return


class LineInProgress:
    """The record of one execution of a statement, while it is being made."""

    def __init__(self, tracer: Tracer, call: RunningCall, site: int, step: int) -> None:
        self._tracer, self.call, self._site, self._step = tracer, call, site, step
        self._seen: dict[int, Value] = {}  # By spot.
        self._objects: dict[int, Any] = {}  # The same, before they were described.
        self.wrote: list[Value] = []
        self.outcome: bool | None = None
        self.assigned: Any = None
        self._raised = ""

    def see(self, number: int, value: Any) -> None:
        spot = self._tracer.code.spots[number]
        if spot.site == self._site:  # A lambda may be called long after its own line.
            self._objects[number] = value
            if spot.role != "part":
                self._seen[number] = self._tracer.value(self._source(spot), value, spot.role)

    def bind(self, values: tuple[Any, ...]) -> None:
        names = self._tracer.code.sites[self._site].binds
        for name, value in zip(names, values, strict=True):
            self.wrote.append(self._tracer.value(name, value, "bound"))

    def finish(self) -> None:
        """Note what the statement stored, and what it changed in place, as `append` does."""
        tracer, site = self._tracer, self._tracer.code.sites[self._site]
        for target in site.stores:
            source = tracer.code.source_of(target, site.file)
            self.wrote.append(tracer.value(source, self.assigned, "stored"))
        if any(seen.role == "call" for seen in self._seen.values()):
            for number, seen in self._seen.items():
                is_same_object = seen.role == "read" and seen.source not in site.binds
                if is_same_object and describe(self._objects[number]) != seen.text:
                    self.wrote.append(tracer.value(seen.source, self._objects[number], "changed"))
        self._objects, self.assigned = {}, None

    def crash(self, error: str) -> None:
        self._raised, self.outcome = error, None
        for number, value in self._objects.items():
            if number not in self._seen:
                source = self._source(self._tracer.code.spots[number])
                self._seen[number] = self._tracer.value(source, value, "part")

    def as_data(self, call: int) -> Line:
        read = [self._completed(number, value) for number, value in self._seen.items()]
        return Line(self._site, call, self._step, read, self.wrote, self.outcome, self._raised)

    def _completed(self, number: int, value: Value) -> Value:
        spot = self._tracer.code.spots[number]
        if spot.role == "call":
            return value._replace(callee=spot.callee)
        if spot.role != "compare":
            return value
        words = []
        for sign, operand in zip(["", *spot.signs], spot.operands, strict=True):
            if not isinstance(operand, int):
                words += [sign, self._tracer.code.source_of(operand, self._file)]
            elif operand in self._seen:  # In `a < b < c`, c may never be reached.
                words += [sign, self._seen[operand].text]
        return value._replace(source=" ".join(words).strip())

    def _source(self, spot: Spot) -> str:
        return self._tracer.code.source_of(spot.node, self._file)

    @property
    def _file(self) -> str:
        return self._tracer.code.sites[self._site].file
