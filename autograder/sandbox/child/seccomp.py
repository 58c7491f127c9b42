"""A seccomp filter: the system calls that no solution needs fail with "permission denied"."""

import errno
import os
import struct

from autograder.sandbox.child.kernel import (
    PR_SET_PDEATHSIG,
    PR_SET_SECCOMP,
    address_of,
    prctl,
)

# The kernel's name for each architecture, and its column in the tables below.
_ARCHITECTURES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}

Numbers = dict[str, tuple[int, int | None]]

# fmt: off
_DENIED: Numbers = {
    # Network
    "socket": (41, 198), "socketpair": (53, 199),
    # New processes, and power over others
    "fork": (57, None), "vfork": (58, None), "execve": (59, 221), "execveat": (322, 281),
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "tkill": (200, 130), "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
    "setpriority": (141, 140), "sched_setparam": (142, 118), "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122), "sched_setattr": (314, 274), "ioprio_set": (251, 30),
    "migrate_pages": (256, 238), "move_pages": (279, 239), "perf_event_open": (298, 241),
    # Changes to files, some of which Landlock does not see
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "truncate": (76, 45), "ftruncate": (77, 46), "fallocate": (285, 47), "creat": (85, None),
    "mkdir": (83, None), "mkdirat": (258, 34), "mknod": (133, None), "mknodat": (259, 33),
    "link": (86, None), "linkat": (265, 37), "symlink": (88, None), "symlinkat": (266, 36),
    "rename": (82, None), "renameat": (264, 38), "renameat2": (316, 276),
    "unlink": (87, None), "unlinkat": (263, 35), "rmdir": (84, None),
    # Memory that outlasts the process or escapes its limit
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195),
    "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192),
    "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "mq_open": (240, 180), "mq_unlink": (241, 181), "memfd_create": (319, 279),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    # Ways out
    "unshare": (272, 97), "setns": (308, 268), "mount": (165, 40), "bpf": (321, 280),
    "userfaultfd": (323, 282), "open_by_handle_at": (304, 265),
    "inotify_add_watch": (254, 27), "fanotify_init": (300, 262),
}
_INSPECTED: Numbers = {
    "clone": (56, 220), "kill": (62, 129), "tgkill": (234, 131), "prlimit": (302, 261),
    "prctl": (157, 167), "fcntl": (72, 25), "ioctl": (16, 29),
    "open": (2, None), "openat": (257, 56),
}
# fmt: on

# From here on are io_uring, pidfd, clone3, openat2 and whatever is added next. The C library
# falls back on the older calls when it is told that these do not exist.
_FIRST_RECENT_CALL = 424
_CLONE_THREAD = 0x10000
_SET_OWNER = (8, 15)  # F_SETOWN and F_SETOWN_EX aim SIGIO at another process.
_TERMINAL_QUERIES = (0x5401, 0x5413, 0x802C542A)  # TCGETS, TIOCGWINSZ, TCGETS2
_DESCRIPTOR_FLAGS = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX, FIOCLEX
_OPEN_TO_WRITE = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_OWN_PID = 0x7FEDCBA9  # Each child puts its pid in place of this.

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET, _ARGUMENTS_OFFSET = 0, 4, 16
_FILTER_MODE = 2


def _instruction(code: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, operand)


_ALLOW = _instruction(_RETURN, 0x7FFF0000)
_DENY = _instruction(_RETURN, 0x50000 | errno.EPERM)
_NO_SUCH_CALL = _instruction(_RETURN, 0x50000 | errno.ENOSYS)


def is_available() -> bool:
    if os.uname().machine not in _ARCHITECTURES or struct.calcsize("P") != 8:
        return False
    try:
        prctl(PR_SET_SECCOMP, _FILTER_MODE, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # It got as far as looking for the filter.
    return False


class Filter:
    """Built once by the warm process; each child then puts itself under it."""

    def __init__(self, *, deny_writing: bool) -> None:
        architecture, column = _ARCHITECTURES[os.uname().machine]
        verdicts = {name: [_DENY] for name in _DENIED} | _inspections(deny_writing)
        numbers = _DENIED | _INSPECTED
        by_number = {
            number: verdict
            for name, verdict in verdicts.items()
            if (number := numbers[name][column]) is not None
        }
        program = [
            _instruction(_LOAD, _ARCHITECTURE_OFFSET),
            _instruction(_IF_EQUAL, architecture, skip_if_true=1),
            _NO_SUCH_CALL,
            _instruction(_LOAD, _NUMBER_OFFSET),
            *_dispatch(by_number),
        ]
        self._program = b"".join(program)

    def enter(self) -> None:
        program = self._program.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
        header = struct.pack("HP", len(program) // len(_ALLOW), address_of(program))
        prctl(PR_SET_SECCOMP, _FILTER_MODE, header)


def _inspections(deny_writing: bool) -> dict[str, list[bytes]]:
    """The calls whose verdict depends on an argument."""
    verdicts = {
        "clone": _if_argument(0, _IF_ANY_BIT, [_CLONE_THREAD], _ALLOW, _DENY),
        "kill": _if_argument(0, _IF_EQUAL, [_OWN_PID], _ALLOW, _DENY),
        "tgkill": _if_argument(0, _IF_EQUAL, [_OWN_PID], _ALLOW, _DENY),
        "prlimit": _if_argument(0, _IF_EQUAL, [0], _ALLOW, _DENY),
        "prctl": _if_argument(0, _IF_EQUAL, [PR_SET_PDEATHSIG], _DENY, _ALLOW),
        "fcntl": _if_argument(1, _IF_EQUAL, [*_SET_OWNER], _DENY, _ALLOW),
        "ioctl": _if_argument(
            1, _IF_EQUAL, [*_TERMINAL_QUERIES, *_DESCRIPTOR_FLAGS], _ALLOW, _DENY
        ),
    }
    if deny_writing:
        verdicts["open"] = _if_argument(1, _IF_ANY_BIT, [_OPEN_TO_WRITE], _DENY, _ALLOW)
        verdicts["openat"] = _if_argument(2, _IF_ANY_BIT, [_OPEN_TO_WRITE], _DENY, _ALLOW)
    return verdicts


def _if_argument(
    position: int, test: int, values: list[int], then: bytes, otherwise: bytes
) -> list[bytes]:
    tests = [_instruction(test, value, len(values) - index) for index, value in enumerate(values)]
    return [_instruction(_LOAD, _ARGUMENTS_OFFSET + 8 * position), *tests, otherwise, then]


def _dispatch(by_number: dict[int, list[bytes]]) -> list[bytes]:
    """A binary search over runs of calls that share a verdict.

    On loading a filter the kernel tries it on every call, which makes a plain list slow to load.
    """
    verdicts = [by_number.get(number, [_ALLOW]) for number in range(_FIRST_RECENT_CALL)]
    verdicts.append([_NO_SUCH_CALL])
    starts = [0, *(at for at in range(1, len(verdicts)) if verdicts[at] != verdicts[at - 1])]

    def choose(runs: list[int]) -> list[bytes]:
        if len(runs) == 1:
            return verdicts[runs[0]]
        middle = len(runs) // 2
        lower, upper = choose(runs[:middle]), choose(runs[middle:])
        return [_instruction(_IF_AT_LEAST, runs[middle], len(lower)), *lower, *upper]

    return choose(starts)
