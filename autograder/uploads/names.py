"""What the names of uploaded files and folders say about them."""

import re
from collections.abc import Iterable

Location = tuple[str, ...]  # The folders and zips that lead to a file, then its name.

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # Canvas adds one to a ninth upload.

_LONGEST_SHOWN = 160
_TOOL_FOLDERS = frozenset(
    {"__macosx", "__pycache__", "site-packages", "dist-packages", "node_modules", "idlelib"}
)
_SET_ASIDE = re.compile(
    r"(?<![a-z])(old|older|backups?|bak|archived?|drafts?|prev|previous|orig|originals?|trash"
    r"|scratch|unused|starter|template|v?env)(?![a-z])"
)
# Canvas puts NAME[_LATE]_USER_FILE_ before a name, and Google Drive "Copy of".
_COPY_PREFIX = r"(?:.+_\d+_\d+_|(?:late_)?anon_\w+_\d+_)?(?:(?:copy|kopie|copie|copia) \w+ )*"
# " (1)", "-1", " 2", "[1]", " copy", " - Copy (2)", and the word for a copy in other languages.
_COPY_MARK = (
    rf"(?:-{UUID}|[ _+-]{{0,3}}(?:\(\d+\)|\[\d+\]|\d+(?!\d)|\(?(?:copy|kopie|copie|copia|副本)\)?))"
)
# A browser or Canvas makes "hw.tar (1).gz" or "hw.tar-1.gz" of a second "hw.tar.gz".
_ARCHIVE = re.compile(rf"\.(zip|tar|tgz|tar(?:[^.]{{0,12}}|-{UUID})\.gz)\Z", re.IGNORECASE)
_OTHER_ARCHIVES = (".rar", ".7z", ".gz", ".bz2", ".xz")


def is_debris(name: str) -> bool:
    """Is this file or folder the work of an editor, an installer or the operating system?"""
    return name.startswith((".", "~$")) or name.lower() in _TOOL_FOLDERS


def archive_stem(name: str) -> str | None:
    """The name without its ending, if it is that of an archive which the grader can read."""
    return name[: found.start()] if (found := _ARCHIVE.search(name)) else None


def is_archive(name: str) -> bool:
    return archive_stem(name) is not None


def is_copy_of(name: str, wanted: str) -> bool:
    """Is `name` the wanted one, or what a browser, Canvas or a file manager makes of it?"""
    stem, _, suffix = map(re.escape, wanted.lower().rpartition("."))
    pattern = rf"{_COPY_PREFIX}{stem}(?:{_COPY_MARK}|\.{suffix}){{0,4}} ?\.{suffix}"
    pattern += rf"{_COPY_MARK}?(?:\.txt)?"
    plain = name.lower().replace("%20", " ").strip()
    return len(plain) < 256 and re.fullmatch(pattern, plain) is not None


def is_set_aside(folder: str) -> bool:
    """Does this name of a folder or zip, such as `old`, say that it is not the work to grade?"""
    return _SET_ASIDE.search(folder.lower()) is not None


def near_misses(locations: Iterable[Location], wanted: str) -> list[Location]:
    """The files that the student may have meant as `wanted`, likeliest first."""
    stem = wanted.lower().rpartition(".")[0]
    alike, others = [], []
    for location in locations:
        name = location[-1].lower()
        if stem in name or sorted(name) == sorted(wanted):
            alike.append(location)
        elif name.endswith((".py", ".ipynb", *_OTHER_ARCHIVES)):
            others.append(location)
    return alike or others


def shown(location: Location) -> str:
    """A location as one short line of printable text."""
    text = "/".join(location)
    if len(text) > _LONGEST_SHOWN:
        text = f"{text[: _LONGEST_SHOWN // 2]}...{text[-_LONGEST_SHOWN // 2 :]}"
    return "".join(letter if letter.isprintable() else "?" for letter in text)
