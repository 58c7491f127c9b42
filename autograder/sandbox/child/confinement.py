"""The layers that a child puts itself under, on Linux. docs/containment.md says what each holds."""

import os
import resource
import signal
import sys
from contextlib import suppress

from autograder.sandbox.child import kernel, landlock, seccomp
from autograder.sandbox.child.readable import readable_paths
from autograder.sandbox.child.setup import Setup
from autograder.sandbox.child.user import Shortcuts, become, claim_user

_MOST_TASKS = 32  # Threads, and processes too where seccomp is missing.
_MOST_DESCRIPTORS = 256


class Confinement:
    """Prepared once in the warm process, so that entering it takes only a few system calls."""

    def __init__(self, setup: Setup, package_paths: list[str]) -> None:
        layers, scratch = setup["layers"], setup["scratch"]
        standard_path = [folder for folder in sys.path if folder != scratch]
        homes = [*standard_path, *map(os.path.dirname, package_paths)]
        self._user = claim_user(scratch, [*homes, *package_paths]) if "user" in layers else None
        self._abi = landlock.version() if "landlock" in layers else 0
        self._ruleset = self._filter = None
        if self._abi:
            self._ruleset = landlock.Ruleset(self._abi)
            self._ruleset.allow_reading([scratch, *package_paths, *readable_paths(standard_path)])
            for folder in standard_path:
                self._ruleset.allow_listing(folder)
        if "seccomp" in layers and seccomp.is_available():
            self._filter = seccomp.Filter(deny_writing=self._abi < landlock.TRUNCATION_VERSION)

        self._shortcuts = Shortcuts(homes if self._user else [])
        self._shortcuts.redirect_imports()
        self.package_paths = [self._shortcuts.shorten(path) for path in package_paths]

        self._limits = {
            resource.RLIMIT_AS: setup["memory_mb"] << 20,
            resource.RLIMIT_FSIZE: 0,
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_NOFILE: _MOST_DESCRIPTORS,
        }
        if self._user:  # It counts all of a user's processes, so the user must be ours alone.
            self._limits[resource.RLIMIT_NPROC] = _MOST_TASKS

    def not_enforced(self) -> str | None:
        gaps = []
        files = "files that are open to all users" if self._user else "files"
        if not self._ruleset:
            gaps.append(f"reading {files}" if self._filter else f"reading and writing {files}")
        if not self._filter:
            has_tcp_ban = self._abi >= landlock.TCP_VERSION
            gaps.append(
                "using the network other than by TCP" if has_tcp_ban else "using the network"
            )
            if not self._user and self._abi < landlock.SIGNALS_VERSION:
                gaps.append("signalling the grader")
        return f"Not enforced on this machine: the ban on {'; on '.join(gaps)}." if gaps else None

    def enter(self, keep: list[int]) -> None:
        """Confine this process for good. Of its descriptors, `keep` and the standard ones stay."""
        os.setsid()
        with suppress(OSError):  # If the machine runs out of memory, this process goes first.
            score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
            os.write(score, b"1000")
        for kind, wanted in self._limits.items():
            _, hard = resource.getrlimit(kind)
            limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(kind, (limit, limit))
        if self._user:
            become(self._user)
        kernel.drop_capabilities()
        kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)  # A change of user would clear it.
        if self._ruleset:
            self._ruleset.enter()
        _close_all_but([*keep, *self._shortcuts.descriptors.values()])
        if self._filter:
            self._filter.enter()


def _close_all_but(keep: list[int]) -> None:
    first = 3
    for descriptor in [*sorted(keep), _MOST_DESCRIPTORS]:
        os.closerange(first, descriptor)
        first = descriptor + 1
