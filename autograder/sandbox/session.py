"""One submission's sandbox: it runs jobs in confined child processes."""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from autograder.sandbox.child.setup import Setup
from autograder.sandbox.clock import clock
from autograder.sandbox.importing import skipped_note
from autograder.sandbox.job import Fault, Job, Reply, SandboxError
from autograder.sandbox.launch import Child, Launcher, make_scratch, remove_scratch
from autograder.sandbox.replies import MAX_SKIPPED_IMPORTS, Transcript
from autograder.sandbox.stall_limits import StallLimits
from autograder.sandbox.supervision import Supervisor
from autograder.settings import Limits

__all__ = ["Sandbox", "SandboxError", "has_kernel_layer"]

_LAYERS = ("guard", "user", "landlock", "seccomp")  # Tests take some away, to try the rest alone.
_IMPORT = re.compile(rb"\bfrom[ \t]+([\w.]{1,80})[ \t\\]+import\b|\bimport[ \t]+([\w., \t]{1,200})")
_MOST_IMPORTS = 100
_SHARE_AFTER_A_STALL = 0.2


class Sandbox:
    """A context manager. Entering it starts the warm process, and does not wait for it."""

    def __init__(
        self,
        *,
        sources: Mapping[str, bytes],
        provided: Mapping[str, Path],
        student_files: Sequence[str],
        aliases: Mapping[str, str] | None = None,
        preload: Sequence[str],
        warm_up: Sequence[str] = (),
        extra_parts_dir: Path | None = None,
        packages: Sequence[str],
        limits: Limits,
        guarded: bool = True,
    ) -> None:
        """
        sources          the student's files by name; some of `student_files` may be absent
        provided         the files and folders to copy beside them, by their names there
        aliases          other names under which the student's modules can be imported
        preload          the probes' modules: no other module of ours can be imported in a job
        warm_up          each "module:function words" is called once, before any student code runs
        extra_parts_dir  a course's own folder of parts, added to `autograder.parts`
        packages         the distributions that the student may import
        guarded          False leaves out Python's own guard, to try what the kernel holds alone
        """
        self._sources, self._provided, self._limits = sources, provided, limits
        self._setup = Setup(
            scratch="",
            grader_path=[str(Path(folder).absolute()) for folder in sys.path],
            student_files=list(student_files),
            aliases=dict(aliases or {}),
            provided_modules=[name[:-3] for name in provided if re.fullmatch(r"\w+\.py", name)],
            preload=list(preload),
            warm_up=list(warm_up),
            extra_parts_dir=str(extra_parts_dir.absolute()) if extra_parts_dir else None,
            packages=list(packages),
            imported=_imported_names(sources.values()),
            memory_mb=limits.memory_mb,
            layers=[layer for layer in _LAYERS if guarded or layer != "guard"],
        )
        self._stall_limits = StallLimits(limits.stall_seconds)
        self._over_own_limit: set[str] = set()  # The subjects that have passed `quiet_seconds`.
        self._imports: dict[str, Reply] = {}
        self._compiled: dict[str, str] = {}
        self._skipped_imports: set[tuple[str, int, str]] = set()
        self._used_child: Child | None = None  # It did the last job, and could do another.
        self._reuses_children = True

    def __enter__(self) -> "Sandbox":
        with ExitStack() as cleanup:
            try:
                scratch = make_scratch(self._sources, self._provided)
                cleanup.callback(remove_scratch, scratch)
                self._setup["scratch"] = str(scratch)
                self._launcher = _start_launcher(self._setup)
            except OSError as error:
                raise SandboxError(f"The sandbox could not be set up: {error}") from error
            cleanup.callback(self._launcher.close)
            cleanup.callback(self.end_used_child)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._cleanup.close()

    def run(self, job: Job, deadline: float, same_test: bool = False) -> Reply:
        """Never raises for what student code does. `deadline` is on `sandbox.clock.clock()`.

        Only if the last job was of the `same_test` may its process do this one too.
        """
        if not (same_test and self._reuses_children):
            self.end_used_child()
        for module in job.modules:
            if (trial := self._try_import(module, deadline)).fault:
                return trial
        return self._run_in_child(job, deadline)

    def run_aside(self, job: Job, deadline: float) -> Reply:
        """For a job that only explains. Whatever becomes of it, later jobs run the same."""
        if clock() >= deadline:
            return Reply(fault=Fault("deadline"))
        self.end_used_child()
        supervisor = Supervisor(
            child := self._launcher.next_child(), Transcript(self._sources), None
        )
        request = {**vars(job), "compiled": self._compiled, "suspects": []}
        reply = supervisor.run(
            json.dumps(request).encode() + b"\n",
            import_seconds=self._limits.import_seconds,
            stall_seconds=job.quiet_seconds or self._limits.stall_seconds,
            deadline=deadline,
        )
        if supervisor.is_child_free:
            child.end(hung_up=False)
        return reply

    def end_used_child(self) -> None:
        """The next job then gets a fresh process."""
        child, self._used_child = self._used_child, None
        if child:
            child.end(hung_up=False)

    def notes(self) -> list[str]:
        """On the imports skipped so far. A job can forge one, so ask before any hidden test."""
        return [skipped_note(*each) for each in sorted(self._skipped_imports)[:MAX_SKIPPED_IMPORTS]]

    def not_enforced(self) -> str | None:
        """One line that says what this machine cannot prevent, if there is anything."""
        self.end_used_child()
        return self._launcher.not_enforced()

    def _try_import(self, module: str, deadline: float) -> Reply:
        """Import it once with no problem at hand, so that the outcome is safe to show anywhere."""
        if f"{module}.py" not in self._sources:
            return Reply(fault=Fault("missing", f"{module}.py"))
        if module in self._imports:
            return self._imports[module]
        self.end_used_child()
        reply = self._run_in_child(Job("", (module,), f"{module}.py"), deadline)
        self.end_used_child()
        if not reply.fault or reply.fault.kind != "deadline":
            self._imports[module] = reply
        return reply

    def _own_limit(self, job: Job) -> float | None:
        """A function keeps all of its own limit until it uses it up, whatever others have done."""
        if job.quiet_seconds and job.subject in self._over_own_limit:
            return job.quiet_seconds * _SHARE_AFTER_A_STALL
        return job.quiet_seconds

    def _run_in_child(self, job: Job, deadline: float) -> Reply:
        started = clock()
        if started >= deadline:
            return Reply(fault=Fault("deadline"))
        used, self._used_child = self._used_child, None
        child = used or self._launcher.next_child()
        transcript = Transcript(self._sources)
        if used:  # Student code has run there, so what goes wrong is no longer the grader's fault.
            transcript.phase = "importing"
        supervisor = Supervisor(child, transcript, job.stop_after)
        compiled = {} if used else self._compiled
        request = {**vars(job), "compiled": compiled, "suspects": self._stall_limits.suspects()}
        reply = supervisor.run(
            json.dumps(request).encode() + b"\n",
            import_seconds=self._limits.import_seconds,
            stall_seconds=self._own_limit(job) or self._stall_limits.seconds_for(job),
            deadline=deadline,
        )
        if supervisor.is_child_free:
            self._used_child = child
        elif used and reply.fault and _may_be_due_to_earlier_job(job, reply.fault, transcript):
            afresh = self._run_in_child(job, deadline)
            self._reuses_children = reply.fault.kind == "exception" and afresh.fault == reply.fault
            return afresh
        # Only a job without a problem may pass anything on: it could be a hidden one's copy.
        if not job.probe:
            self._compiled.update(transcript.compiled)
        # An `import *` is skipped on trust, and may prove to be the fault.
        failed = {(frame.file, frame.line) for frame in reply.fault.frames} if reply.fault else ()
        self._skipped_imports.update(
            skipped for skipped in transcript.skipped_imports if skipped[:2] not in failed
        )
        if job.quiet_seconds and reply.fault and reply.fault.kind == "stalled":
            self._over_own_limit.add(job.subject)
        if reply.fault and reply.fault.kind in ("stalled", "memory"):
            place = reply.fault.frames[-1] if reply.fault.frames else None
            self._stall_limits.lose(job, clock() - started, place)
        return reply


def _may_be_due_to_earlier_job(job: Job, fault: Fault, transcript: Transcript) -> bool:
    """A search that runs on and on is its own doing, and too slow to try twice."""
    is_expected = fault.kind == "exception" and fault.name == job.raises
    if is_expected or fault.kind in ("stopped", "deadline"):
        return False
    return fault.kind != "stalled" or transcript.phase != "probing"


def has_kernel_layer() -> bool:
    """Whether a child would be confined here by more than Python's own guard."""
    if not _can_fork():
        return False
    from autograder.sandbox.child.confinement import has_any_of

    return has_any_of(_LAYERS)


def _can_fork() -> bool:
    return sys.platform == "linux" and os.environ.get("SEARCHLAB_PORTABLE") != "1"


def _start_launcher(setup: Setup) -> Launcher:
    if _can_fork():
        from autograder.sandbox.forking import ForkLauncher

        return ForkLauncher(setup)
    from autograder.sandbox.spawning import SpawnLauncher

    return SpawnLauncher(setup)


def _imported_names(sources: Iterable[bytes]) -> list[str]:
    """A generous guess, made without parsing: a name too many costs only a little time."""
    names = []
    for source in sources:
        for package, modules in _IMPORT.findall(source):
            names += [package] if package else re.findall(rb"(?:^|,)\s*([\w.]+)", modules)
        if b"__import__" in source:
            names.append(b"importlib")
    return [name.decode() for name in dict.fromkeys(names)][:_MOST_IMPORTS]
