"""Which files of an upload are the student's work."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gradescope_utils.autograder_utils.files import check_submitted_files

from autograder.errors import KitError
from autograder.settings import Limits
from autograder.uploads import misplaced
from autograder.uploads.names import Location, is_copy_of, is_set_aside, near_misses, shown
from autograder.uploads.survey import Survey
from autograder.uploads.text import clean_source, fingerprint

_MOST_NAMED = 5


@dataclass(frozen=True)
class Upload:
    """A submission's files, by canonical name. Each has a source or a problem, never both."""

    sources: dict[str, bytes]  # UTF-8 with LF line ends, and the line numbers of the original.
    origins: dict[str, str]  # Where each source was found, as printable text.
    # In words for the student: why a file has no source, or why another file was not graded.
    problems: dict[str, str]
    aliases: dict[str, str] = field(default_factory=dict)  # Such as "state" for State.py's "State".


@dataclass(frozen=True)
class _Copy:
    location: Location
    saved: bytes
    fingerprint: str
    edited: bool


def find_files(
    path: Path,
    wanted: Mapping[str, bytes],
    limits: Limits,
    *,
    provided: Collection[str] = (),
    top_level_only: bool = False,
) -> Upload:
    """Find the wanted files in a folder, an archive or a single file.

    `wanted` maps each canonical name to its template. The grader has its own `provided` files.
    `top_level_only` is for a folder that someone works in: its subfolders and archives are left
    alone, and of two edited copies the one that Python would import is meant.
    """
    if not path.exists():
        raise KitError(f"{path}: there is no such file or folder.")

    def survey_of(is_wanted: Callable[[str], bool]) -> Survey:
        survey = Survey(is_wanted, limits)
        survey.visit(path, top_level_only=top_level_only)
        _drop_the_kits_own_files(survey)
        return survey

    survey = survey_of(lambda found: any(is_copy_of(found, name) for name in wanted))
    copies = {name: _copies_of(name, template, survey) for name, template in wanted.items()}
    any_edited = any(copy.edited for found in copies.values() for copy in found)
    not_importable = check_submitted_files(list(wanted), base=path) if top_level_only else wanted

    others = [location for location in survey.others if location[-1] not in provided]

    upload = Upload({}, {}, {})
    spellings = {}
    for name, found in copies.items():
        # With nothing edited in sight, the work is likely in what could not be read.
        unread = [entry for entry in survey.unreadable if is_copy_of(entry[0][-1], name)]
        if unread and not any(copy.edited for copy in found):
            location, reason = unread[0]
            upload.problems[name] = f"{shown(location)} {reason}, so it was not graded."
            continue
        if not found or (survey.refusals and not any_edited):
            upload.problems[name] = _why_missing(name, survey, others, wanted)
            continue
        meant = _clearly_meant(name, copies)
        if name not in not_importable:
            meant = [copy for copy in meant if copy.location == (name,)] or meant
        if len(meant) > 1:
            upload.problems[name] = (
                f"There are {len(meant)} edited copies of {name} that differ, and it is not clear "
                f"which one to grade: {_listed(copy.location for copy in meant)}. "
                f"Upload only the one that you mean, named {name}."
            )
            continue
        source = clean_source(meant[0].saved)
        if problem := misplaced.wrong_content(name, source, wanted):
            upload.problems[name] = problem
            continue
        upload.sources[name], upload.origins[name] = source, shown(meant[0].location)
        spellings[meant[0].location[-1].partition(".")[0]] = name.removesuffix(".py")

    # Only a spelling that the code mentions, so that equal work stays equal under another name.
    words = set(re.findall(r"\w+", b"\n".join(upload.sources.values()).decode()))
    upload.aliases.update(
        {old: new for old, new in spellings.items() if old != new and old in words}
    )

    upload.problems.update(misplaced.ignored_helpers(upload.sources, others))
    untouched = [name for name in upload.sources if not any(copy.edited for copy in copies[name])]
    if untouched and any(_may_hold_code(location[-1]) for location in others):
        contents = survey_of(_may_hold_code).contents
        for name in untouched:
            if place := _edited_elsewhere(wanted[name], contents):
                upload.problems[shown(place)] = misplaced.work_elsewhere(name, place)
    return upload


def _may_hold_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb", ".txt"))


def _edited_elsewhere(template: bytes, contents: list[tuple[Location, bytes]]) -> Location | None:
    for location, saved in contents:
        is_alike = misplaced.defines_most_of(clean_source(saved), template)
        if is_alike and fingerprint(saved) != fingerprint(template):
            return location
    return None


def _drop_the_kits_own_files(survey: Survey) -> None:
    """A student may hand in the whole handout, whose grader and data are never their work."""
    kit_folders = {
        (*location[:-2], folder)
        for location in survey.others
        if location[-2:] == ("autograder", "__init__.py")
        for folder in ("autograder", "data")
    }
    depths = {len(folder) for folder in kit_folders}

    def is_theirs(location: Location) -> bool:
        return not any(location[:depth] in kit_folders for depth in depths)

    survey.contents = [entry for entry in survey.contents if is_theirs(entry[0])]
    survey.others = list(filter(is_theirs, survey.others))


def _copies_of(name: str, template: bytes, survey: Survey) -> list[_Copy]:
    """The copies of one file, with the best placed and best named first."""
    untouched = {fingerprint(template), fingerprint(b"")}
    copies = []
    for location, saved in survey.contents:
        if is_copy_of(location[-1], name):
            digest = fingerprint(saved)
            copies.append(_Copy(location, saved, digest, edited=digest not in untouched))
    return sorted(
        copies, key=lambda copy: (len(copy.location), copy.location[-1] != name, copy.location)
    )


def _clearly_meant(name: str, copies: Mapping[str, list[_Copy]]) -> list[_Copy]:
    """The one copy to grade, or else one copy of each text that is still in the running."""
    rivals = [copy for copy in copies[name] if copy.edited]
    if not rivals:
        return [max(copies[name], key=lambda copy: bool(copy.saved.strip()))]

    # Counted, since the folder that holds everything may itself be called "template".
    asides = [sum(map(is_set_aside, copy.location[:-1])) for copy in rivals]
    fewest = min(asides)
    rivals = [copy for copy, count in zip(rivals, asides, strict=True) if count == fewest]

    # A full set of files, rightly named, outranks what lies in the folders below it.
    folder, best_name = rivals[0].location[:-1], rivals[0].location[-1]
    is_full_set = all(
        any(copy.location[:-1] == folder for copy in found) for found in copies.values() if found
    )
    if is_full_set and best_name.lower() == name.lower():
        rivals = [copy for copy in rivals if not _lies_below(copy.location[:-1], folder)]

    distinct: dict[str, _Copy] = {}
    for copy in rivals:
        distinct.setdefault(copy.fingerprint, copy)
    return list(distinct.values())


def _lies_below(folder: Location, outer: Location) -> bool:
    return len(folder) > len(outer) and folder[: len(outer)] == outer


def _why_missing(name: str, survey: Survey, others: list[Location], wanted: Collection[str]) -> str:
    if survey.refusals:
        return f"{survey.refusals[0]} Upload just {' and '.join(wanted)}."
    return not_found(name, near_misses(others, name))


def not_found(name: str, misses: Collection[Location] = ()) -> str:
    message = f"{name} was not found in the upload."
    if misses:
        message += f" It does hold {_listed(misses)}."
    return f"{message} Upload your code as a file named {name}, by itself or in a zip."


def _listed(locations: Iterable[Location]) -> str:
    every = list(locations)
    names = [shown(location) for location in every[:_MOST_NAMED]]
    if len(every) > _MOST_NAMED:
        names.append(f"{len(every) - _MOST_NAMED} more")
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
