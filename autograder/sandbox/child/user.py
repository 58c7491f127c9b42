"""When the grader is root: a user of its own for each submission, who owns nothing."""

import os
import random
import stat
import sys
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.child.setup import others_can_reach


def claim_user(scratch: str, libraries: list[str]) -> int | None:
    """Choose the id, and let it alone into `scratch`. None if no other user could do the work."""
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


def become(user: int) -> None:
    with suppress(PermissionError):  # Some containers fix the groups.
        os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


class Shortcuts:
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
