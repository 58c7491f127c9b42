"""pytest's entry point. Every run of pytest beside the installed kit loads it, in any project.

So it imports nothing of the kit until it has seen a course. It is installed outside the package,
as `searchlab_pytest`, because other projects have an `autograder` of their own.
"""

from pathlib import Path

import pytest

_SIGNS_OF_A_COURSE = "assignment.toml", "template/maze.py"


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    arguments = early_config.known_args_namespace.file_or_dir
    starts = [Path(name.partition("::")[0]).resolve() for name in (".", *arguments)]
    if any(_needs_the_kit(folder) for start in starts for folder in (start, *start.parents)):
        from autograder.pytest_command import attach

        attach(early_config)


def _needs_the_kit(folder: Path) -> bool:
    """Is it a course? A clone, a handout or an archive has its own grader, maybe an older one."""
    try:
        is_course = all((folder / name).exists() for name in _SIGNS_OF_A_COURSE)
        return is_course and not (folder / "autograder").exists()
    except OSError:  # A folder that may not be read, or an argument that is no path.
        return False
