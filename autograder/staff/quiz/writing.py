"""Writing the quiz and its keys into the `--out` folder."""

import csv
import io
from itertools import count
from pathlib import Path

import jinja2

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.files import write_atomically
from autograder.staff.course import PUBLIC_SEED
from autograder.staff.folders import keep_out_of_git, read_file
from autograder.staff.quiz.copies import Copy, draw_copy

_EARLIER = "earlier-quizzes"


def write_quiz(assignment: Assignment, copy_count: int, out: Path) -> None:
    _require_secret_seed(assignment)
    if out.exists() and not out.is_dir():
        raise KitError(f"--out {out}: is a file. Name a folder.")
    sheets = "1 copy" if copy_count == 1 else f"{copy_count} copies"
    print(f"Drawing {sheets}...", flush=True)
    copies = [draw_copy(assignment, number) for number in range(1, copy_count + 1)]
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # The spreadsheet comes first. If Excel has it open, nothing else has been replaced yet.
    files = {"key.csv": _spreadsheet(copies)}
    for name in "key.html", "quiz.html":
        template = pages.get_template(f"{name}.j2")
        files[name] = template.render(title=assignment.settings.title, copies=copies)

    keep_out_of_git(out, [*files, _EARLIER], "searchlab quiz: the questions and keys are secret.")
    _keep_earlier_quiz(out, files)
    for name, text in files.items():
        write_atomically(out / name, text)
    print(f"Wrote {out / 'quiz.html'}. Print it from a browser, on one side of the paper.")
    print(f"The answers are in {out / 'key.html'} and {out / 'key.csv'}.")


def _require_secret_seed(assignment: Assignment) -> None:
    seed = (assignment.settings.seed or "").strip()
    if seed in ("", PUBLIC_SEED):
        problem = "is the one that is published with searchlab" if seed else "is missing"
        raise KitError(
            f"{assignment.settings_file}: seed: {problem}, so anyone could make the same quiz "
            "and its key. No quiz was written. Make a course with a secret seed: "
            "`searchlab init DIR`, or `make quiz COPIES=N` in a clone. If this is already your own "
            "course, run `searchlab new-term`."
        )


def _spreadsheet(copies: list[Copy]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["copy", "question", "answer"])
    for copy in copies:
        writer.writerows([copy.number, label, it.right] for label, it in copy.answers.items())
    return text.getvalue()


def _keep_earlier_quiz(out: Path, files: dict[str, str]) -> None:
    """Its sheets may have been handed out, and its key may have been edited."""
    old = {name: read_file(out / name) for name in files if (out / name).is_file()}
    if all(content == files[name].encode() for name, content in old.items()):
        return
    folders = (out / _EARLIER / str(number) for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    for name, content in old.items():
        write_atomically(folder / name, content)
    print(f"The files in {out} differ from the new ones, so they are kept in {folder}.")
