"""The Linux calls that Python has no function for."""

import ctypes
import os

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

_CAPABILITY_HEADER = (ctypes.c_uint32 * 2)(0x20080522, 0)  # Version 3, for this process.

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl, _capset = _libc.syscall, _libc.prctl, _libc.capset


def syscall(number: int, *arguments: int | bytes) -> int:
    return _checked(_syscall(*_words(number, *arguments)))


def prctl(option: int, first: int, second: int | bytes = 0) -> None:
    _checked(_prctl(*_words(option, first, second, 0, 0)))


def drop_capabilities() -> None:
    _checked(_capset(_CAPABILITY_HEADER, bytes(24)))


def address_of(data: bytes) -> int:
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0


def _words(*arguments: int | bytes) -> list[ctypes.c_long | bytes]:
    return [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
