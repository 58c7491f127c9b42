"""How to install a package into the Python that is running. That depends on what made it."""

import importlib.util
import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path


def install_advice(what: str) -> str:
    """A sentence that ends in the command. `what` is what follows `pip install`."""
    python = _this_python()
    if "IPython" in sys.modules and _has_pip():
        return f"Run: %pip install {what}"
    if _is_closed_to_packages():
        return (
            "This Python takes no packages, so first make a virtual environment, as Part I of the "
            f"handout shows. Then run: {'uv' if _is_from_uv() else 'python -m'} pip install {what}"
        )
    if _has_pip():
        return f"Run: {python} -m pip install {what}"
    if _is_from_uv():
        # Without --python, uv would look for an environment that is active or in this folder.
        return f"Run: uv pip install --python {_quoted(sys.executable)} {what}"
    return f"Run `{python} -m ensurepip`, and then: {python} -m pip install {what}"


def as_argument(file: Path) -> str:
    """The file, as a command in the working directory names it."""
    return _quoted(file.name if file.parent == Path.cwd().resolve() else str(file))


def _has_pip() -> bool:
    return importlib.util.find_spec("pip") is not None


def _is_from_uv() -> bool:
    """uv signs the environments that it makes, and `uv run` sets UV."""
    settings = Path(sys.prefix, "pyvenv.cfg")
    is_signed = settings.is_file() and re.search(rb"(?m)^uv *=", settings.read_bytes())
    return bool(is_signed or os.environ.get("UV"))


def _is_closed_to_packages() -> bool:
    """Debian, Homebrew and uv mark their own Python so, and pip then refuses to install."""
    marker = Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
    return sys.prefix == sys.base_prefix and marker.is_file()


def _this_python() -> str:
    """Its short name, unless that would start another Python."""
    name = Path(sys.executable).name
    found = shutil.which(name)
    if found and Path(found) == Path(sys.executable):
        return name.removesuffix(".exe")
    return _quoted(sys.executable)


def _quoted(word: str) -> str:
    """Double quotes work in every usual shell."""
    return word if re.fullmatch(r"[\w./\\:+-]+", word) else f'"{word}"'
