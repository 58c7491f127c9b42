"""What each zip asks pip for. Neither names the kit itself, which carries the reference."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from autograder.assignment import SETTINGS_FILE
from autograder.errors import KitError
from autograder.settings import Settings, read_settings

FILES = Path(__file__).parent / "files"
_NUMPY = "numpy==2.2.6"  # The last for Python 3.10.
_WINDOW, _VERSIONS = "pygame-ce>=2.5", "vermin>=1.9.2"


def handout_requirements(settings: Settings) -> list[str]:
    """A pin that suits Gradescope's Python may not exist for a student's, so it is dropped."""
    listed = map(_name, settings.grading.packages)
    return _one_for_each_package([*listed, *_read("grading.txt"), _WINDOW, _VERSIONS])


def gradescope_requirements(settings: Settings) -> list[str]:
    listed = [_NUMPY if entry.lower() == "numpy" else entry for entry in settings.grading.packages]
    pinned = [entry for entry in listed if "==" in entry]
    return _one_for_each_package([*listed, *_read("gradescope.txt"), *pinned])


def _one_for_each_package(requirements: Iterable[str]) -> list[str]:
    """The last one wins."""
    by_name = {_name(requirement): requirement for requirement in requirements}
    if "searchlab" in by_name:
        raise KitError(f"{SETTINGS_FILE}: grading.packages: searchlab carries the reference.")
    return [by_name[name] for name in sorted(by_name)]


def _name(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[<>=;]", requirement)[0]).lower()


def _read(name: str) -> list[str]:
    return (FILES / name).read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":  # The Makefile installs the listed packages before it grades.
    try:
        for package in read_settings(Path(SETTINGS_FILE)).grading.packages:
            print(package)
    except KitError as error:
        sys.exit(f"searchlab: {error}")
