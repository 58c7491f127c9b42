"""Which lines of a state class to show: those of the call on the last sample."""

from autograder.judging.lines.choosing import Chooser, Passage, nth_call, the_rest, whole_calls
from autograder.judging.lines.execution import Execution


def last_call(method: str) -> Chooser:
    def choose(run: Execution) -> list[Passage]:
        calls = run.calls_of(method)
        if method == "compute_heuristic":
            # The h that counts is the constructor's. A later call may only read it from a cache.
            calls = [call for call in calls if run.trace.calls[call].caller is not None] or calls
            return whole_calls(run, calls[-1:])
        return nth_call(method)(run)

    return choose


def making_neighbor(position: str, turn: int, count: int) -> Chooser:
    """The lines of get_neighbors that made one of its `count` neighbours, and then the others."""

    def choose(run: Execution) -> list[Passage]:
        (whole,) = nth_call("get_neighbors")(run)
        inside = set(whole.lines)
        constructors = run.calls_of("__init__")
        made = [
            call
            for call in constructors
            if (at := run.trace.calls[call].caller) in inside
            and run.lines[at].call not in constructors
        ]
        if len(made) != count:  # Then no constructor is known to be this neighbour's.
            return [whole]
        ends = [max(run.with_calls(run.own_lines(call))) for call in made]
        own = [at for at in whole.lines if [-1, *ends][turn] < at <= ends[turn]]
        # Of a chain of helpers, the lines of get_neighbors itself come first.
        own.sort(key=lambda at: len(list(run.callers(run.lines[at].call))))
        return [
            Passage(own, f"For the neighbour {position}:"),
            the_rest(whole.lines),
        ]

    return choose
