"""Writing a zip whose bytes depend on nothing but its files' names and contents."""

import io
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path

from autograder.errors import KitError
from autograder.files import write_atomically

_EARLIEST_TIME = (1980, 1, 1, 0, 0, 0)
_UNIX = 3
_SCRIPTS = ("setup.sh", "run_autograder")


def check_destination(path: Path) -> None:
    """A slip such as `--out assignment.toml` must not cost anyone a file."""
    if path.is_dir():
        raise KitError(f"--out {path}: is a folder. Name the zip to write.")
    if path.is_file() and path.stat().st_size and not zipfile.is_zipfile(path):
        raise KitError(f"--out {path}: exists and is not a zip, so it was left alone.")


def write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, _EARLIEST_TIME)
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    write_atomically(path, packed.getvalue())
