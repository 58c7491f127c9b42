"""Questions about a trace: which lines make up a call, held a state, or made a value."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from autograder.probes.tracing import Statement, Trace, Value

Lines = list[int]  # Places in `Trace.lines`, which is in order of time.

_TESTS = "if", "while", "for"
_DEEPEST_ORIGIN = 6


class Execution:
    """One traced run of the student's code. A line or a call is its place in the trace."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.lines = trace, trace.lines
        self._own: dict[int, Lines] = defaultdict(list)  # By call.
        self._made: dict[int, list[int]] = defaultdict(list)  # The calls that each line made.
        for at, line in enumerate(trace.lines):
            self._own[line.call].append(at)
        for number, call in enumerate(trace.calls):
            if call.caller is not None:
                self._made[call.caller].append(number)

    def statement(self, at: int) -> Statement:
        return self.trace.statements[self.lines[at].statement]

    def own_lines(self, call: int) -> Lines:
        return self._own[call]

    def calls_made(self, at: int) -> list[int]:
        return self._made[at]

    def calls_of(self, name: str) -> list[int]:
        """Of a function or method, under whichever class it was written."""
        wanted = name.rpartition(".")[2]
        calls = enumerate(self.trace.calls)
        return [number for number, call in calls if call.function.rpartition(".")[2] == wanted]

    def callers(self, call: int) -> Iterator[int]:
        """The lines that were waiting for this call, innermost first."""
        while (at := self.trace.calls[call].caller) is not None:
            yield at
            call = self.lines[at].call

    def with_calls(self, lines: Iterable[int]) -> Lines:
        """These lines, then those of the calls that they made, and so on down."""
        found = list(lines)
        for at in found:
            found += [inner for call in self._made[at] for inner in self._own[call]]
        return found

    def arguments(self, call: int) -> list[Value]:
        first = self._own[call][0]
        return self.lines[first].wrote if self.statement(first).kind == "def" else []

    def answer(self, call: int) -> Value | None:
        """What a `return` gave."""
        last = self._own[call][-1]
        given = self.lines[last].wrote if self.statement(last).kind == "return" else []
        return given[0] if given else None

    def leading_to(self, at: int) -> Lines:
        """This line and those before it in its call, latest first, back to the top of a loop."""
        found = [at]
        for earlier in reversed([each for each in self._own[self.lines[at].call] if each < at]):
            if self.statement(earlier).line >= self.statement(found[-1]).line:
                break
            found.append(earlier)
        return found

    def handling(self, node: str, before_step: int) -> list[Lines]:
        """Each stretch of lines that ran while a variable held this node, in order of time.

        A stretch ends with the turn of the loop that bound the variable, or else when the
        variable gets another value or the next state is expanded.
        """
        stretches: list[Lines] = []
        covered: set[int] = set()
        for at, line in enumerate(self.lines):
            names = {value.source for value in line.wrote if node in value.nodes}
            if names and at not in covered and line.step < before_step:
                stretches.append(self._stretch(at, names))
                covered.update(stretches[-1])
        return stretches

    def _stretch(self, start: int, names: set[str]) -> Lines:
        first, head = self.lines[start], self.statement(start)
        later = [at for at in self._own[first.call] if at > start]

        def goes_on(at: int) -> bool:
            line = self.lines[at]
            if head.kind == "for":
                return head.last_line < self.statement(at).line <= head.block_end
            is_rebound = any(
                value.source in names and value.role == "bound" and value.nodes[:1] != held[:1]
                for value in line.wrote
            )
            is_below = self.statement(at).line > head.line  # Or a loop has gone round.
            return line.step == first.step and is_below and not is_rebound

        held = next(value.nodes for value in first.wrote if value.source in names)
        own = [start, *takewhile(goes_on, later)]
        # What the line that expands a state calls is about its neighbours, or a later state.
        step = self.lines[own[-1]].step
        calling = [at for at in own[1:] if self.statement(at).kind != "return"]
        inner = self.with_calls(calling)[len(calling) :]
        return own + [at for at in inner if self.lines[at].step == step]

    def origins(self, lines: Iterable[int]) -> Lines:
        """These lines, then those that made the values which they read, nearest first."""
        depths = dict.fromkeys(lines, 0)
        waiting = deque(depths)
        while waiting:
            at = waiting.popleft()
            for origin in self._direct_origins(at) if depths[at] < _DEEPEST_ORIGIN else ():
                if origin not in depths:
                    depths[origin] = depths[at] + 1
                    waiting.append(origin)
        return list(depths)

    def _direct_origins(self, at: int) -> Iterator[int]:
        line, statement = self.lines[at], self.statement(at)
        if statement.kind == "def":
            yield from list(self.callers(line.call))[:1]
            return
        called = {value.callee for value in line.read}
        for call in self._made[at][-2:]:
            if self.trace.calls[call].function.rpartition(".")[2] in called:
                yield self._own[call][-1]
        for name in dict.fromkeys(statement.reads):
            yield from self._writers(name, at)
        for value in line.read:
            yield from self._stores_of(value, at)
        yield from self.guard(at)

    def _writers(self, name: str, at: int) -> Lines:
        """The line that bound a variable, and the last run of each that has changed it since."""
        changes: dict[int, int] = {}  # By statement.
        function = self.statement(at).function
        calls = [self.lines[each].call for each in (at, *self.callers(self.lines[at].call))]
        # A nested function reads the variables of the one around it.
        outer = [call for call in calls[1:] if self.trace.calls[call].function != function]
        for call in [calls[0], *outer]:
            for earlier in reversed([each for each in self._own[call] if each < at]):
                for value in self.lines[earlier].wrote:
                    if value.role == "bound" and value.source == name:
                        return [earlier, *changes.values()]
                    if re.split(r"\W", value.source)[0] == name:
                        changes.setdefault(self.lines[earlier].statement, earlier)
        return list(changes.values())

    def _stores_of(self, value: Value, at: int) -> Lines:
        """For `a.b`: the last line that gave this very value to an attribute of that name."""
        _, dot, attribute = value.source.rpartition(".")
        if not dot or not attribute.isidentifier():
            return []
        for earlier in reversed(range(at)):
            for stored in self.lines[earlier].wrote:
                if stored.text == value.text and stored.source.endswith(dot + attribute):
                    return [earlier]
        return []

    def guard(self, at: int) -> Lines:
        """The test that let this line run."""
        number = self.statement(at).line
        for earlier in reversed([each for each in self._own[self.lines[at].call] if each < at]):
            test = self.statement(earlier)
            if test.kind in _TESTS and test.line < number <= test.block_end:
                return [earlier]
        return []

    @cached_property
    def crash(self) -> int | None:
        """The innermost line from which the exception came that ended the run."""
        # Each caller raises it too, but on a line that began earlier.
        raised = [at for at, line in enumerate(self.lines) if line.raised == self.trace.error]
        return raised[-1] if raised and self.trace.error else None
