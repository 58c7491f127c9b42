"""The rows that look inside a grading of the reference: counting, and the provided helpers."""

import cProfile
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

from autograder.assignment import load_assignment
from autograder.grading import find_upload, grade
from autograder.sandbox.in_process import run_in_process
from autograder.sandbox.job import Job, Reply
from autograder.sandbox.session import Sandbox
from benchmarks import bare
from benchmarks.measuring import ROOT, Figure, medians, run

_HELPERS = ("levenshteinDistance", "compute_mst_cost", "neighbors", "english_words")


def graded_jobs() -> list[tuple[Job, Reply]]:
    """Grade the reference, and return every job that this took."""
    jobs = []
    original = Sandbox.run

    def recorded(sandbox: Sandbox, job: Job, deadline: float, same_test: bool) -> Reply:
        jobs.append((job, original(sandbox, job, deadline, same_test)))
        return jobs[-1][1]

    assignment = load_assignment(ROOT)
    with patch.object(Sandbox, "run", recorded):
        report = grade(assignment, find_upload(assignment, ROOT / "solution"))
    if any(result.status != "passed" for result in report.results):
        sys.exit("The reference does not pass its tests.")
    return jobs


def is_search(job: Job) -> bool:
    return job.probe.endswith(":run_search")


def counting(options: Namespace) -> Iterator[Figure]:
    searches = [job.arguments for job, _ in graded_jobs() if is_search(job)]
    totals = []

    def in_child() -> float:
        jobs = graded_jobs()
        totals.append(sum(reply.seconds for _, reply in jobs))
        return sum(reply.seconds for job, reply in jobs if is_search(job))

    def without_grader() -> float:
        return float(run(sys.executable, "-m", bare.__name__, stdin=json.dumps(searches)))

    seconds = medians({"child": in_child, "bare": without_grader}, options.rounds)
    detail = (
        f"{seconds['child']:.3f} s over {seconds['bare']:.3f} s for {len(searches)} searches; "
        f"with the questions to states, the reference takes {median(totals):.3f} s in the child"
    )
    measure = "Searches in the child, over the same run bare"
    yield Figure(measure, seconds["child"] / seconds["bare"], None, detail)


def helpers(_options: Namespace) -> Iterator[Figure]:
    """A profile of every job. Helpers are charged with all that they call; the reference is not."""
    jobs, utils = graded_jobs(), bare.load("utils")
    profile = cProfile.Profile()  # Started anew for each job, as a probe may switch it off.
    for _process in "the judge", "the warm process":
        utils.english_words.cache_clear()
        profile.runcall(utils.english_words)
    for job, _ in jobs:
        utils.levenshteinDistance.cache_clear()
        profile.runcall(run_in_process, job, bare.CODE_FOLDERS)
    costs, own = dict.fromkeys(_HELPERS, 0.0), 0.0
    for entry in profile.getstats():
        if not isinstance(entry.code, str):  # A string stands for a function written in C.
            folder = Path(entry.code.co_filename).parent.name
            if folder == "solution":
                own += entry.inlinetime
            elif folder == "template" and entry.code.co_name in costs:
                costs[entry.code.co_name] += entry.totaltime
    detail = ", ".join(f"{name} {seconds:.3f} s" for name, seconds in costs.items())
    measure = "The costliest helper, over the reference's own lines"
    yield Figure(measure, max(costs.values()) / own, 1, f"{detail}; over {own:.3f} s, profiled")
