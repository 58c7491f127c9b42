"""Telling a student that their work is not where the grader looks for it.

Their source is only searched, with simple patterns. It is never parsed in the grader's process.
"""

import re
import sys
from collections.abc import Iterable, Mapping

from autograder.uploads.names import Location, shown

# In a notebook, each line of code stands in quotes.
_DEFINITION = re.compile(rb'(?m)^(?: {1,8}")?(?:def|class) {1,8}(\w{1,80})')
_IMPORT_LINE = re.compile(rb"(?m)^[ \t]{0,40}(?:from|import)[ \t].{1,200}")


def defines_most_of(source: bytes, template: bytes) -> bool:
    """Whether it has more than half of the template's functions and classes."""
    expected = set(_DEFINITION.findall(template))
    return 2 * len(expected.intersection(_DEFINITION.findall(source))) > len(expected)


def wrong_content(name: str, source: bytes, templates: Mapping[str, bytes]) -> str | None:
    """Why this file, although it has the right name, cannot be the one that is wanted."""
    if source.lstrip().startswith(b"{") and b'"nbformat"' in source:
        return (
            f"{name} is a Jupyter notebook that was renamed, not a Python file. Copy your code "
            f"into the {name} of the handout, or export the notebook as a Python script."
        )
    if set(_DEFINITION.findall(templates[name])).isdisjoint(_DEFINITION.findall(source)):
        for other, template in templates.items():
            if templates[name] and defines_most_of(source, template):
                return (
                    f"{name} holds the code that belongs in {other}, and none of its own. "
                    "Check that each file has its right name, and upload them again."
                )
    return None


def work_elsewhere(name: str, location: Location) -> str:
    return (
        f"Your {name} has none of your work in it, but {shown(location)} seems to. "
        f"Only {name} was graded. Put your code in {name}, and upload it again."
    )


def ignored_helpers(sources: Mapping[str, bytes], others: Iterable[Location]) -> dict[str, str]:
    """What to say of each other file of the upload that a graded file imports."""
    uploaded = {location[-1] for location in others}
    return {
        f"{module}.py": (
            f"{name} imports {module}, but your {module}.py is ignored: the grader takes only "
            f"{' and '.join(sources)} from your upload. Move the code that you need into {name}."
        )
        for name, source in sources.items()
        for module in _imported(source)
        if f"{module}.py" in uploaded
    }


def _imported(source: bytes) -> list[str]:
    modules: list[str] = []
    for line in _IMPORT_LINE.findall(source):
        words = line.partition(b"#")[0].replace(b",", b" ").split()
        names = words[1:2] if words[0] == b"from" and words[1:2] != [b"."] else words[1:]
        for name in names:
            parts = name.decode("ascii", "ignore").split(".")
            modules += parts if parts[0] not in sys.stdlib_module_names else []
    return modules
