"""The layers that a child puts itself under, on Linux. docs/containment.md says what each holds."""

import os
import random
import resource
import signal
import stat
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.child import kernel, landlock, seccomp
from autograder.sandbox.child.setup import Setup, others_can_reach

_MOST_TASKS = 32  # Threads, and processes too where seccomp is missing.
_MOST_DESCRIPTORS = 256


class Confinement:
    """Prepared once in the warm process, so that entering it takes only a few system calls."""

    def __init__(self, setup: Setup, package_paths: list[str]) -> None:
        layers, scratch = setup["layers"], setup["scratch"]
        standard_path = [folder for folder in sys.path if folder != scratch]
        homes = [*standard_path, *map(os.path.dirname, package_paths)]
        self._user = _claim_user(scratch, [*homes, *package_paths]) if "user" in layers else None
        self._abi = landlock.version() if "landlock" in layers else 0
        self._ruleset = self._filter = None
        if self._abi:
            self._ruleset = landlock.Ruleset(self._abi)
            self._ruleset.allow_reading(
                [scratch, *package_paths, *landlock.readable_paths(standard_path)]
            )
            for folder in standard_path:
                self._ruleset.allow_listing(folder)
        if "seccomp" in layers and seccomp.is_available():
            self._filter = seccomp.Filter(deny_writing=self._abi < landlock.TRUNCATION_VERSION)

        self._shortcuts = _Shortcuts(homes if self._user else [])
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
        if not gaps:
            return None
        return f"On this machine only Python's own guard keeps code from {'; from '.join(gaps)}."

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
            _become(self._user)
        kernel.drop_capabilities()
        kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)  # A change of user would clear it.
        if self._ruleset:
            self._ruleset.enter()
        _close_all_but([*keep, *self._shortcuts.descriptors.values()])
        if self._filter:
            self._filter.enter()


def has_any_of(layers: Collection[str]) -> bool:
    """For the grader, which has to know before it starts a sandbox."""
    if "landlock" in layers and landlock.version():
        return True
    if "seccomp" in layers and seccomp.is_available():
        return True
    import tempfile  # The warm process has no use for it, and each fork would copy it.

    with tempfile.TemporaryDirectory() as folder:
        return "user" in layers and _claim_user(folder, sys.path) is not None


def _close_all_but(keep: list[int]) -> None:
    first = 3
    for descriptor in [*sorted(keep), _MOST_DESCRIPTORS]:
        os.closerange(first, descriptor)
        first = descriptor + 1


def _claim_user(scratch: str, libraries: list[str]) -> int | None:
    """When the grader is root: a new user, who owns nothing and alone may enter `scratch`.

    None if no other user could do the work.
    """
    if os.geteuid() != 0 or not all(map(_is_public, libraries)):
        return None
    # Ids that no distribution hands out. The first is random, since containers on one host have
    # the same pids yet share each user's limits. The second is for one with only 65,536 ids.
    for user in (2_100_000_000 + random.randrange(2**25), 60_600 + os.getpid() % 500):
        with suppress(OSError):
            os.chown(scratch, user, user)  # This fails for an id that the container lacks.
            os.chown(scratch, 0, user)
            Path(scratch).chmod(0o750)
            return user
    return None


def _is_public(library: str) -> bool:
    path = Path(library)
    return not path.exists() or bool(path.stat().st_mode & stat.S_IROTH)


def _become(user: int) -> None:
    with suppress(PermissionError):  # Some containers fix the groups.
        os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


class _Shortcuts:
    """Keeps imports working when Python lies behind a folder, like /root, that others cannot enter.

    Each such folder is opened beforehand, and is then known as /proc/self/fd/N.
    """

    def __init__(self, folders: list[str]) -> None:
        self.descriptors = {
            folder: os.open(folder, os.O_PATH)
            for folder in dict.fromkeys(folders)
            if Path(folder).is_dir() and not others_can_reach(folder)
        }

    def shorten(self, path: str) -> str:
        for folder in sorted(self.descriptors, key=len, reverse=True):
            if f"{path}/".startswith(f"{folder}/"):
                return f"/proc/self/fd/{self.descriptors[folder]}{path[len(folder) :]}"
        return path

    def redirect_imports(self) -> None:
        sys.path[:] = map(self.shorten, sys.path)
        for module in list(sys.modules.values()):
            if isinstance(folders := getattr(module, "__dict__", {}).get("__path__"), list):
                folders[:] = map(self.shorten, folders)
