"""Where the assignment's listed packages, and those that they need, are installed."""

import re
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

_NAME = re.compile(r"[\w.-]+")


def installed_paths(packages: Sequence[str]) -> list[Path]:
    """The files and folders that they have put at the top of site-packages."""
    paths: set[Path] = set()
    waiting, seen = list(packages), set()
    while waiting:
        name = _NAME.findall(waiting.pop())[0].lower()
        if name in seen:
            continue
        seen.add(name)
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue  # Needed only on another platform, or else reported when it is imported.
        waiting += [need for need in distribution.requires or () if "extra" not in _marker(need)]
        paths.update(Path(str(distribution.locate_file(top))) for top in _tops(distribution, name))
    return sorted(path for path in paths if path.exists())


def _marker(requirement: str) -> str:
    return requirement.partition(";")[2]


def _tops(distribution: metadata.Distribution, name: str) -> set[str]:
    if record := distribution.read_text("RECORD"):
        tops = {re.split("[/,]", line, maxsplit=1)[0] for line in record.splitlines()}
    else:  # Debian's packages have no RECORD.
        modules = (distribution.read_text("top_level.txt") or name).split()
        tops = {module + suffix for module in modules for suffix in ("", ".py")}
    return tops - {"", ".", "..", "__pycache__", "autograder"}
