"""A trace holds what the student's code really did, and tracing changes nothing that it does."""

import pytest

from autograder.judging.lines.traces import TRACING, read_trace, traced
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Job, Reply
from tests.support.sandbox_support import sandbox

SOURCE = """\
import heapq
calls = []

class Loud:
    def __init__(self): self.size = 3
    def __repr__(self): calls.append("repr"); return "Loud"
    def __bool__(self): calls.append("bool"); return True
    def __eq__(self, other): calls.append("eq"); return False
    def __hash__(self): calls.append("hash"); return 1
    def __iter__(self): calls.append("iter"); return iter([])
    @property
    def costly(self): calls.append("costly"); return 5

def quiet(meter):
    loud = Loud()
    known = {loud: (None, 5)}
    if loud and known[loud][1] > loud.costly + 1:
        pass
    return calls

def search(meter):
    frontier = []
    for number in (2, 1):
        heapq.heappush(frontier, number)
        meter.step()
    return frontier

def count(n):
    if n:
        yield from count(n - 1)
    yield n

def recurse(meter):
    return [*count(1)]

def crash(meter):
    partial = ["a"]
    new = partial.append("b")
    return [len(new) for _ in partial]

def unpack(meter):
    for a, b in [(1, 2), 3]:
        total = a + b

def endless(meter):
    while True:
        try:
            meter.step()
        except:
            pass

def every_syntax(meter, *rest, flag=False, **more):
    "Its docstring."
    global calls
    total: int
    class Inner(Loud):
        def __init__(self):
            super().__init__()
            self.__size = 1
    def add(number):
        nonlocal total
        total += number
    total = 0
    first, *others = pairs = [(1, 2), (3, 4)]
    for (a, b) in pairs:
        add(a)
    else:
        add(10)
    match first:
        case (1, second) if second > 1: add(second)
    while (total := total - 1) > 14: continue
    with open(__file__) as file: assert file, "closed"
    del pairs[0:1]
    key = lambda pair: -pair[0]
    return [total, f"{total:>3}", min(pairs, key=key), {**more}, Inner().size, every_syntax.__doc__]
"""


@pytest.fixture(scope="module")
def run():
    with sandbox(SOURCE, preload=["tests.support.sandbox_probes", TRACING]) as opened:

        def run(function, stop_after=None, is_traced=True, **limits):
            arguments = {"module": "search", "function": function}
            probe = "tests.support.sandbox_probes:call"
            job = Job(probe, ("search",), function, arguments, stop_after)
            reply = opened.run(traced(job, **limits) if is_traced else job, clock() + 120)
            return read_trace(reply) if is_traced else reply.value

        yield run


def at(trace, number):
    return [line for line in trace.lines if trace.statements[line.statement].line == number]


def texts(values):
    return {value.source: value.text for value in values}


def test_it_calls_none_of_the_students_code(run):
    trace = run("quiet", steps=5)
    assert trace.value == run("quiet", is_traced=False) == ["hash", "bool", "hash", "costly"]
    (test,) = at(trace, 17)
    assert test.outcome is False
    assert texts(test.read) == {
        "loud": "Loud(size=3)",
        "known[loud][1]": "5",
        "loud.costly": "5",
        "loud.costly + 1": "6",
        "5 > 6": "False",
    }


def test_every_kind_of_statement_does_what_it_did(run):
    expected = [14, " 14", [3, 4], {}, 3, "Its docstring."]
    assert run("every_syntax").value == run("every_syntax", is_traced=False) == expected


def test_a_step_has_its_lines_and_variables(run):
    trace = run("search", steps=5)
    lines = [[trace.statements[each].line for each in step.statements] for step in trace.steps]
    assert lines == [[21, 22, 23, 24, 25], [23, 24, 25], [26]]
    frontiers = [step.scopes[0].variables["frontier"] for step in trace.steps]
    assert frontiers == ["[2]", "[1, 2]", "[1, 2]"]
    assert [texts(line.wrote) for line in at(trace, 24)] == [
        {"frontier": "[2]"},
        {"frontier": "[1, 2]"},
    ]


def test_a_window_holds_only_its_lines(run):
    trace = run("search", skip=5, most=2)
    assert [trace.statements[line.statement].line for line in trace.lines] == [23, 24]
    assert trace.lines_run == 9


def test_calls_form_a_tree(run):
    trace = run("recurse")
    callers = [call.caller and trace.lines[call.caller].call for call in trace.calls]
    assert callers == [None, 0, 1]
    assert [(line.call, line.wrote[0].text) for line in at(trace, 31)] == [(2, "0"), (1, "1")]


def test_a_crash_keeps_the_values_on_its_line(run):
    trace = run("crash")
    assert (trace.error, trace.lines[-1].raised) == ("TypeError", "TypeError")
    assert texts(trace.lines[-1].read)["new"] == "None"


def test_a_loop_that_raises_on_a_later_turn_is_the_line_that_raised(run):
    trace = run("unpack")
    assert [trace.statements[line.statement].line for line in trace.lines if line.raised] == [42]


@pytest.mark.parametrize("limit", [{"stop_after": 3}, {"stop_after_lines": 50}])
def test_an_endless_run_is_stopped_though_it_catches_everything(run, limit):
    trace = run("endless", **limit)
    assert trace.is_stopped
    assert 6 < trace.lines_run <= 50


@pytest.mark.parametrize("forged", [None, [[], [[0, 0, 0, [], [], None, ""]], [], [], 1]])
def test_a_forged_trace_is_no_trace(forged):
    assert read_trace(Reply(forged)) is None
