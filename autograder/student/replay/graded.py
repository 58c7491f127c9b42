"""Replaying the case of a graded test, for `--check --replay` and for `searchlab grade --replay`.

The case runs again in the sandbox, under the grader's limits, since a wrong search may never end.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.grading import Grading
from autograder.judging.search.tie_order import OutOfOrder
from autograder.judging.student import Student
from autograder.judging.verdicts import explain
from autograder.part import Part
from autograder.problems import problem_from_json
from autograder.rubric import RubricItem
from autograder.sandbox.clock import clock
from autograder.sandbox.job import Job, Reply
from autograder.student.replay.code import code_of
from autograder.student.replay.expansions import picture_of_search
from autograder.student.replay.page import Blame, Ending, Notes, Picture, Replay, write_page
from autograder.student.runner import count_of

RECORDER = "autograder.probes.recorder"
_SEARCH = "autograder.probes.search:run_search"
_SECONDS = 60  # Of a run. What has been recorded by then is shown.
_STEPS_BEFORE = 30  # How far before a late wrong step the record of the lines begins.


def write_replay(grading: Grading, test: RubricItem, file: Path) -> None:
    """The page for the case that failed, or else for the test's last one."""
    outcome = grading.outcomes[test.id]
    if (job := outcome.job) is None:
        raise KitError(f"--replay: {test.id} ran none of the code, so {file} was not written.")
    if "calls" in job.arguments and "probe" in job.arguments and not outcome.failure:
        job = replace(job, probe=job.arguments["probe"], arguments=job.arguments["calls"][-1])
    failure, utils = outcome.failure, grading.assignment.provided("utils")
    if (replay := replay_of(job, test.part, utils)) is None:
        # A job may hold many calls of a method, and a failure may know which one it is about.
        job = failure.focus().job if failure and failure.focus else job
        arguments = {"probe": job.probe, "arguments": job.arguments}
        replay = Replay(f"{RECORDER}:record_calls", arguments, _calls)
    known = Blame(*failure.wrong_step) if isinstance(failure, OutOfOrder) else None
    with grading.open(RECORDER, replay.probe.partition(":")[0]) as student:
        picture, reply = record(student, job, replay, known)

    notes, status, message = reply.events, "solved", ""
    if failure:
        status, message = "crashed" if failure.fault else "wrong", failure.reason
        for frame in failure.fault.frames[-1:] if failure.fault else ():
            message += f"\n{frame.file}, line {frame.line}, in {frame.function}: {frame.text}"
    if reply.fault and reply.fault.kind in ("stalled", "memory") and status != "crashed":
        notes = (*notes, ["cut"])  # Being recorded was too much for it.
    title = f"{test.id}: the {'failing' if failure else 'last'} case"
    report, lines = (explain(test, outcome), failure.lines) if failure else ("", ())
    ending = Ending(title, f"{job.subject}: {picture.effort}", status, message, report, lines)
    sources = grading.upload.sources
    shown = {name: sources[name] for name in sources if name.removesuffix(".py") in job.modules}
    write_page(file, picture, ending, notes, shown)


def replay_of(job: Job, part: Part, utils: Any) -> Replay | None:
    """None for a job that runs no search."""
    if job.probe == _SEARCH:
        return replay_of_search(job.arguments)
    module: Any = part.module("replay") if (part.folder / "replay.py").is_file() else None
    own: Replay | None = module.replay_of(job, utils) if hasattr(module, "replay_of") else None
    return own


def replay_of_search(arguments: dict[str, Any]) -> Replay:
    """For BFS and A*. The arguments are those of `run_search`."""
    return Replay(_SEARCH, arguments | {"traced": True}, partial(_search, arguments))


def record(
    student: Student, job: Job, replay: Replay, known: Blame | None = None, first_step: int = 0
) -> tuple[Picture, Reply]:
    """`known` is a wrong step that the test found, by a rule that a picture does not judge.

    There is room for the lines of some hundreds of steps from `first_step` on, so a wrong step
    beyond those needs a second run.
    """

    def run(first_step: int) -> tuple[Picture, Reply]:
        arguments: dict[str, Any] = {"probe": replay.probe, "arguments": replay.arguments}
        arguments |= {"modules": job.modules, "first_step": first_step}
        student.begin_test(clock() + _SECONDS)
        reply = student.ask(replace(job, probe=f"{RECORDER}:record", arguments=arguments))
        if reply.fault and reply.fault.kind == "deadline":
            reply = replace(reply, events=(*reply.events, ["cut"]), fault=None)
        picture = replay.picture(reply.events, reply.value)
        if known and not (picture.wrong and picture.wrong.number <= known.number):
            picture.wrong = known
        return picture, reply

    picture, reply = run(first_step)
    code = code_of(reply.events, {})
    crash = max(code["steps"], default=0) if code["raised"] else 0
    step = picture.wrong.number if picture.wrong else crash
    if step > _STEPS_BEFORE and not {step - 1, step} <= code["steps"].keys():
        return run(step - _STEPS_BEFORE)
    return picture, reply


def _search(arguments: dict[str, Any], notes: Notes, answer: Any) -> Picture:
    problem = problem_from_json(arguments["problem"])
    path = answer.get("path") if isinstance(answer, dict) else None
    if not (isinstance(path, list) and all(isinstance(position, str) for position in path)):
        path = None
    is_bfs = arguments["function"] == "breadth_first_search"
    return picture_of_search(notes, problem, is_bfs, arguments["use_heuristic"], path)


def _calls(notes: Notes, _answer: Any) -> Picture:
    calls = [note[1:] for note in notes if isinstance(note, list) and note[:1] == ["begin"]]
    return Picture({"view": "calls", "steps": calls}, count_of(len(calls), "call"))
