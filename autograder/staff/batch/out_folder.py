"""The `--out` folder: one run uses it at a time, and replaces its files when all are ready."""

import contextlib
import hashlib
import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path

import filelock

from autograder.errors import KitError
from autograder.files import DRAFT_SUFFIX, write_atomically
from autograder.staff.batch.ledger import LEDGER, Ledger, is_results_folder, write_ledger
from autograder.staff.batch.records import some_of
from autograder.staff.folders import keep_out_of_git

_SHEETS = ("grades.csv", "changes.csv", "similar.csv", "files.csv", "canvas.csv", "unmatched.csv")
PAGES = "report-pages"
OUTPUTS = (*_SHEETS, "report.html", PAGES, "feedback")
_OURS = (*OUTPUTS, LEDGER, "cache", "edited", ".lock", ".unpacked", f".*{DRAFT_SUFFIX}")


@contextlib.contextmanager
def working_in(out: Path) -> Iterator[Path]:
    """Lock `out`, and give a scratch folder in it. What a killed run leaves, the next clears."""
    scratch = out / ".unpacked"
    with contextlib.ExitStack() as cleanup:
        try:
            out.mkdir(parents=True, exist_ok=True)
            cleanup.enter_context(filelock.FileLock(out / ".lock", timeout=0))
            keep_out_of_git(out, _OURS, "searchlab batch: students' grades and code are private.")
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir(mode=0o700)
        except filelock.Timeout as error:
            raise KitError(
                f"{out}: another `searchlab batch` is using this folder. "
                "Wait until it ends, or give another --out."
            ) from error
        except OSError as error:
            raise KitError(f"{out}: cannot be written: {error.strerror}") from error
        cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        if not is_results_folder(out):
            write_ledger(out, Ledger())  # Marks the folder as ours, even if this run is cut short.
        yield scratch


class Drafts:
    """The outputs of a run, held back until all are ready. A failed run leaves the old ones."""

    def __init__(self, out: Path, folder: Path) -> None:
        self._out, self._folder = out, folder
        self.digests: dict[str, str] = {}  # By path within `out`.
        self._check_closed()

    def add(self, name: str, content: str | bytes) -> None:
        write_atomically(self._folder / name, content)
        self.digests[name] = _digest(self._folder / name)

    def publish(self, last: Ledger) -> list[str]:
        """Put them in place of the last run's. Return a warning if any edit is set aside."""
        self._check_closed()
        # A sheet, page or feedback that this run does not write would go on showing an old grade.
        old = [f"feedback/{path.name}" for path in self._out.glob("feedback/*.txt")]
        old += [f"{PAGES}/{path.name}" for path in self._out.glob(f"{PAGES}/*.html")]
        if last.written:  # Format 1 has no digests, so there any file may be ours, and edited.
            old = [name for name in old if name in last.written]
        edited = []
        for name in dict.fromkeys([*_SHEETS, *old, *self.digests]):
            path, ours = self._out / name, (last.written.get(name), self.digests.get(name))
            with _telling_what_to_close(path):
                if path.is_file() and _digest(path) not in ours:
                    self._set_aside(path)
                    edited.append(name)
                if name in self.digests:
                    path.parent.mkdir(exist_ok=True)
                    (self._folder / name).replace(path)
                else:
                    path.unlink(missing_ok=True)
        if not edited:
            return []
        verb = "were" if edited[1:] else "was"
        return [
            f"{some_of(edited)} {verb if last.written else 'may have been'} edited after the last "
            f"run. Your version is saved in {self._out / 'edited'}, and the new one has no such "
            "edits. To change a grade, use --adjust."
        ]

    def _set_aside(self, path: Path) -> None:
        copies = (
            self._out / "edited" / f"{path.stem}-{n}{path.suffix}" for n in itertools.count(1)
        )
        write_atomically(next(copy for copy in copies if not copy.exists()), path.read_bytes())

    def _check_closed(self) -> None:
        for path in (self._out / name for name in _SHEETS):
            with _telling_what_to_close(path), contextlib.suppress(FileNotFoundError):
                path.open("r+b").close()


@contextlib.contextmanager
def _telling_what_to_close(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KitError(
            f"{path}: cannot be written: {error.strerror}. If it is open in Excel or another "
            "program, close it. Then run this command again; no work has to be graded twice."
        ) from error


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
