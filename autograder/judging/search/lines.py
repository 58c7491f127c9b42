"""Which lines of BFS or A* to show: those that handled the states of the first wrong step."""

from functools import partial

from autograder.judging.lines import choosing
from autograder.judging.lines.choosing import Focus, Passage
from autograder.judging.lines.execution import Execution
from autograder.judging.paths import PathChecker
from autograder.judging.search.trace import Step, TraceJudge, WrongStep
from autograder.problems import Problem
from autograder.sandbox.job import Job, Reply

_FAULTS_OF_STATES = "move", "cost", "h"


def focus_of(
    sent: Job, reply: Reply, steps: list[Step], problem: Problem, paths: PathChecker, by_steps: bool
) -> Focus:
    """`steps` are the expansions of the run that gave this reply, as far as they are known."""
    value = reply.value
    # What the code really gave. With a stand-in for the path, `run.answer` is not that.
    path = value.get("path") if isinstance(value, dict) else None
    is_usable = path is not None and not (path and problem.path_fault(path))
    returned = path if is_usable and len(steps) == reply.steps else None
    wrong = TraceJudge(problem, by_steps).judge(steps, returned)
    if wrong is None and reply.fault:
        return Focus(sent, choosing.last_lines)
    if wrong is None and is_usable and path and not paths.fault(path):
        # Its answer and its order were right, so the fault is in a tie or in the count.
        return Focus(sent, choosing.nth_call(sent.subject, deep=False), step=3)
    # A path that is no path at all is the failure that is told, whatever came before it.
    if wrong is None or wrong.rule == "parents" or not (is_usable or reply.fault):
        return Focus(sent, partial(_path_built, problem, steps, wrong), answer=value)
    step = wrong.number + (wrong.rule in _FAULTS_OF_STATES)
    return Focus(sent, partial(_wrong_step, problem, steps, wrong), step=step, answer=value)


def _wrong_step(
    problem: Problem, steps: list[Step], wrong: WrongStep, run: Execution
) -> list[Passage]:
    if wrong.rule in _FAULTS_OF_STATES:
        return choosing.during_step(run, wrong.number) + choosing.leading_to_step(run, wrong.number)
    names = [name for name in dict.fromkeys([wrong.passed_over, wrong.state]) if name]
    nodes = [problem.position_of(name) for name in names]
    passages = choosing.wrong_step(run, wrong.number, nodes)
    # The rest of the step that generated it: the loop may have ended before it came to that state.
    offers = _offers(steps[: wrong.number - 1], names[0]) if names else []
    return passages + choosing.during_step(run, max(offers, default=0))


def _path_built(
    problem: Problem, steps: list[Step], wrong: WrongStep | None, run: Execution
) -> list[Passage]:
    built = choosing.answer_built(run)
    if wrong is None:
        return built
    if wrong.rule != "parents":
        return built + _wrong_step(problem, steps, wrong, run)
    # A parent can only be the wrong one where there were two to choose from.
    offered = [near[0] for _, neighbors in reversed(steps) for near in neighbors]
    twice = [name for name in offered if offered.count(name) > 1]
    met = [choosing.about(run, problem.position_of(name), wrong.number) for name in twice[:1]]
    offers = [one for each in met for one in each if choosing.is_turn_of_a_loop(run, one)]
    return [*offers[:1], *built[:1], *offers[1:], *built[1:]]


def _offers(steps: list[Step], name: str) -> list[int]:
    """The numbers of the steps that generated this state."""
    numbered = enumerate(steps, 1)
    return [number for number, (_, nears) in numbered if any(near[0] == name for near in nears)]
