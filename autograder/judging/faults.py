"""Words for the ways in which a job can end without an answer."""

import platform
import re
from collections.abc import Mapping, Sequence

from autograder.judging.failure import Failure, Mistake
from autograder.sandbox.job import Fault, Job
from autograder.settings import Settings

TODO = Mistake("todo_not_done", "a TODO is still to be done.")
MISSING_FILE = Mistake("missing_file", "a file is missing, or is not the one that is needed.")
MISSING_NAME = Mistake("missing_name", "a name was changed or deleted; keep the template's names.")
SYNTAX = Mistake(
    "syntax_error", "a typing mistake on or before that line, or syntax of a newer Python."
)
IMPORT = Mistake("unavailable_import", "the code uses a module that the grader does not have.")
RELATIVE_IMPORT = Mistake(
    "relative_import", "a dot in an import. Write `from state import ...`, not `from .state`."
)
HELPER_FILE = Mistake("helper_file", "code that was moved to a file of its own.")
NOT_PROVIDED = Mistake(
    "not_provided",
    "a name that is spelled wrongly, or code that was added to a file which you must not change.",
)
INPUT = Mistake(
    "reads_input",
    "an input() or a debugger call that is still in your code. Nobody can type during a test.",
)
EXIT = Mistake("exits", "an exit() or a quit() that is still in your code. Use `return` instead.")
NOT_ALLOWED = Mistake(
    "not_allowed",
    "code that this assignment does not need. While it is graded, your code may read only its own "
    "files and the provided ones. It may not change files, start processes or use the network.",
)
RECURSION = Mistake("runaway_recursion", "a function calls itself too deeply, or without end.")
STUCK = Mistake("stuck", "a loop whose condition never changes, or a wait that never ends.")
MEMORY = Mistake("out_of_memory", "a loop that keeps adding to a list or dictionary.")
RUNS_AT_IMPORT = Mistake(
    "runs_at_import",
    'code outside any function. Put your own test calls under `if __name__ == "__main__":`.',
)

_CAUSES = {"RecursionError": RECURSION, "NotAllowed": NOT_ALLOWED}  # By type of exception.

# The provided module and the name that it lacks, from an ImportError or an AttributeError.
_LACKING = re.compile(
    r"(?=.*(?:from|module) '(utils|maze)')(?:cannot import name|module .* no attribute) '(\w+)'"
)


def failure_for(
    job: Job,
    fault: Fault,
    context: Sequence[str],
    settings: Settings,
    upload_problems: Mapping[str, str],
) -> Failure:
    if settled := _before_running(fault, settings, upload_problems):
        reason, mistake = settled
        where = _todo_place(fault) if mistake is TODO else _frames(fault)
        return Failure(
            reason, where, mistake=mistake, signature=reason, stands_alone=True, fault=fault
        )

    did, likely = _while_running(job, fault, settings)
    if fault.kind == "stalled" and job.quiet_seconds and not fault.importing:
        did, likely = f"gave no answer in {job.quiet_seconds:g} seconds, and was stopped.", None
        if fault.message != f"{job.quiet_seconds:g} s":
            did = "was stopped early, because it runs code that was stuck in an earlier test."
    if fault.importing:
        reason = f"While it was being imported, {fault.importing} {did}"
        likely = RUNS_AT_IMPORT if fault.kind == "stalled" else likely
        return Failure(
            reason, _frames(fault), mistake=likely, signature=reason, stands_alone=True, fault=fault
        )
    subject = _blamed(job, fault)
    place = (fault.frames[-1].file, fault.frames[-1].line) if fault.frames else subject
    return Failure(
        f"{subject} {did}",
        *context,
        _frames(fault),
        mistake=likely,
        signature=f"{fault.kind} {fault.name} {place}",
        fault=fault,
    )


def _blamed(job: Job, fault: Fault) -> str:
    """The grader constructs the start state before it calls a search, and that can fail too."""
    if not job.constructs:
        return job.subject
    if fault.frames:
        return job.constructs if fault.frames[0].function == "__init__" else job.subject
    # With none of the student's lines in it, the error is about the arguments of a call.
    is_constructor = fault.name == "TypeError" and "__init__()" in fault.message
    return f"The constructor of {job.constructs}" if is_constructor else job.subject


def is_type_error(failure: Failure, *phrases: str) -> bool:
    """Did Python raise a TypeError with one of these phrases? It has no finer types for them."""
    fault = failure.fault
    if fault is None or fault.name != "TypeError":
        return False
    return any(phrase in fault.message for phrase in phrases)


def is_todo_of(failure: Failure, function: str) -> bool:
    """Did the code reach the `raise` that the template has in this function or method?"""
    if failure.mistake is not TODO or failure.fault is None:
        return False
    return failure.fault.message.endswith(f": {function}")


def _before_running(
    fault: Fault, settings: Settings, upload_problems: Mapping[str, str]
) -> tuple[str, Mistake] | None:
    """Faults that have nothing to do with the problem that was asked."""
    if fault.kind == "missing" and fault.name.endswith(".py"):
        return upload_problems.get(fault.name, f"{fault.name} was not found."), MISSING_FILE
    if fault.kind == "missing":
        return f"Your code does not define {fault.name}.", MISSING_NAME
    if fault.kind == "syntax":
        place = "".join(f"{frame.file}, line {frame.line}" for frame in fault.frames[-1:])
        python = f"Python {'.'.join(platform.python_version_tuple()[:2])}"
        return f"{place or fault.importing} is not valid {python}: {fault.message}", SYNTAX
    if fault.name == "ImportError" and "relative import" in fault.message:
        return (
            "Your code has a relative import, but your files are not in a package.",
            RELATIVE_IMPORT,
        )
    if lacking := _LACKING.match(fault.message):
        module, name = lacking.groups()
        return (
            f"The grader uses its own {module}.py, which has no {name}. "
            "If you wrote it, move it into a file that you submit.",
            NOT_PROVIDED,
        )
    if fault.kind == "import" and f"{fault.name}.py" in upload_problems:
        return upload_problems[f"{fault.name}.py"], HELPER_FILE
    if fault.kind == "import":
        offered = ", ".join(["the standard library", *settings.grading.packages, "utils and maze"])
        return f"Your code imports {fault.name}, but the grader has only {offered}.", IMPORT
    if fault.name == "NotImplementedError" and fault.message.startswith("TODO("):
        return f"{fault.message} is not written yet.", TODO
    return None


def _while_running(job: Job, fault: Fault, settings: Settings) -> tuple[str, Mistake | None]:
    if fault.kind == "exception":
        error = f"{fault.name}: {fault.message}" if fault.message else fault.name
        return f"raised {error}", _CAUSES.get(fault.name)
    if fault.kind == "deadline" and fault.message:
        return f"was still running after this test's limit of {fault.message}.", None
    signal = f" ({fault.name})" if fault.name else ""
    words: dict[str, tuple[str, Mistake | None]] = {
        "input": ("waited for keyboard input.", INPUT),
        "exit": (
            "ended the program, or closed its connection to the grader, before it answered.",
            EXIT,
        ),
        "crash": (f"crashed the Python interpreter{signal}.", None),
        "memory": (
            f"used more than the limit of {settings.limits.memory_mb} MB of memory.",
            MEMORY,
        ),
        "stalled": ("made no progress for too long, and was stopped.", STUCK),
        "stopped": (
            f"was stopped after {job.stop_after or 0:,} steps, far more than its limit.",
            None,
        ),
        "deadline": ("was still running when the time for grading ended.", None),
        "malformed": ("gave an answer that is too large, or that the grader cannot read.", None),
    }
    return words[fault.kind]


def _todo_place(fault: Fault) -> str:
    return "".join(f"It is in {frame.file}, at line {frame.line}." for frame in fault.frames[-1:])


def _frames(fault: Fault) -> str:
    return "\n".join(
        f"  {frame.file}, line {frame.line}"
        + (f", in {frame.function}" if frame.function else "")
        + (f"\n    {frame.text}" if frame.text else "")
        for frame in fault.frames
    )
