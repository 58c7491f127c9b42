"""The `searchlab` command. Each command imports what it needs, so that `grade` starts quickly."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from autograder import __version__
from autograder.assignment import (
    KIT,
    Assignment,
    course_around,
    load_assignment,
    packaged_root,
    settings_path,
)
from autograder.errors import KitError
from autograder.part import discover_parts
from autograder.sandbox.job import SandboxError
from autograder.staff.folders import roll_back
from autograder.staff.old_names import refuse_old_names
from autograder.terminal import accept_any_text, ignoring_closed_pipes

Command = Callable[[Assignment, argparse.Namespace], int]

_STAFF_LIBRARIES = (
    "bs4",
    "copydetect",
    "filelock",
    "jinja2",
    "markdown_it",
    "merge3",
    "networkx",
    "rich",
    "tomlkit",
    "yaml",
)  # `make grade` installs none.


def main(arguments: Sequence[str] | None = None) -> int:
    accept_any_text()
    with ignoring_closed_pipes():
        return _run(_parser().parse_args(arguments))


def _run(options: argparse.Namespace) -> int:
    try:
        status: int = options.run(options)
    except KitError as error:
        print(f"searchlab: {error}", file=sys.stderr)
        return 2
    except SandboxError as error:
        print(f"searchlab: the grader itself failed. {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        if error.name not in _STAFF_LIBRARIES:
            raise
        print(f"searchlab: this command needs {error.name}. Run `make install`.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("searchlab: interrupted.", file=sys.stderr)
        return 130
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="searchlab",
        description="Uses the course in or above the working directory, else the kit's own.",
    )
    parser.add_argument("--version", action="version", version=f"searchlab {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add_for_course(name: str, purpose: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("--course", type=Path, metavar="DIR", help="use this course")
        return command

    def add(name: str, run: Command, purpose: str) -> argparse.ArgumentParser:
        command = add_for_course(name, purpose)
        command.set_defaults(run=lambda options: run(_assignment(name, options), options))
        command.add_argument("--parts", metavar="ID,...|all", help="use these parts")
        return command

    command = add("grade", _grade, "grade one submission")
    command.add_argument("path", type=Path, metavar="PATH", help="a folder or a zip")
    command.add_argument(
        "--json", type=Path, metavar="FILE", help="write Gradescope's results.json"
    )
    command.add_argument(
        "--replay", type=Path, metavar="FILE.html", help="write a page that steps through a test"
    )
    command.add_argument("--test", metavar="ID", help="that test (default: the first to fix)")
    batch = add("batch", _batch, "grade a class")
    _add_batch_flags(batch)
    for runs_uploads in command, batch:
        runs_uploads.add_argument(
            "--trust", action="store_true", help="run the code even where no kernel contains it"
        )

    upgrade = add_for_course("upgrade", "bring a course made by an earlier release up to date")
    upgrade.set_defaults(run=_upgrade)
    for command in (
        add("golden", _golden, "regenerate the golden files"),
        add("template", _template, "regenerate the template from the solution"),
        upgrade,
    ):
        command.add_argument("--check", action="store_true", help="write nothing; exit 1 if stale")

    command = add("audit", _audit, "grade known right and wrong submissions; exit 1 on a misgrade")
    command.add_argument(
        "--only", default="", metavar="TEXT", help="entries with this in their part or name"
    )
    command.add_argument(
        "--pairs",
        type=int,
        default=20,
        metavar="N",
        help="how many with two mistakes (default: 20)",
    )
    command.add_argument("--reports", action="store_true", help="print each entry's failures too")

    handout = add("handout", _handout, "build the zip that students download, or its web page")
    gradescope = add("gradescope", _gradescope, "build Gradescope's zip, and three trial uploads")
    reveal = add("reveal", _reveal, "build an update of the handout that holds the hidden tests")
    reveal.add_argument(
        "--grades-are-published", action="store_true", help="say that nobody can still submit"
    )
    reveal.allow_abbrev = False
    handout.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a zip, or FILE.html for the page"
    )
    for command in gradescope, reveal:
        command.add_argument("--out", type=Path, required=True, metavar="ZIP", help="where it goes")
    handout.add_argument("--update", action="store_true", help="leave out what students edit")

    command = add(
        "quiz", _quiz, "write a quiz on paper, with other graphs in each copy, and its key"
    )
    command.add_argument("--copies", type=_count, required=True, metavar="N", help="how many")
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="where it goes")

    command = add("section", _section, "copy a part's section of the handout, to edit it")
    command.add_argument("part", metavar="ID", help="such as bfs")

    purpose = "make a course's own copy of the assignment, with a secret seed"
    command = commands.add_parser("init", help=purpose, description=purpose)
    command.add_argument("folder", type=Path, metavar="DIR", help="where it goes")
    command.set_defaults(run=_init)

    command = add("new-term", _new_term, "archive this term; draw and audit new hidden problems")
    command.add_argument("--seed", metavar="TEXT", help="draw from this (default: a random one)")
    return parser


def _add_batch_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "path",
        type=Path,
        metavar="PATH",
        help="a folder of submissions, a Gradescope export or a site's download, zipped or not",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="where results go; reruns reuse it")
    add("--against", type=Path, metavar="DIR", help="compare with the --out of an earlier run")
    add("--keep-higher", action="store_true", help="lower nobody's earlier grade")
    add("--gradebook", type=Path, metavar="CSV", help="Canvas's export; writes a file to import")
    add("--column", metavar="TITLE", help="the assignment's title in Canvas (default: its own)")
    add(
        "--scale",
        action=argparse.BooleanOptionalAction,
        help="if Canvas's total is another: scale the file to import to it, or do not",
    )
    add("--adjust", type=Path, metavar="CSV", help="student, points, late_percent, reason")
    add(
        "--earlier-term",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="also look for copies of these submissions; may be given several times",
    )
    add("--show-hidden", action="store_true", help="put the hidden tests in the feedback files")
    add("--jobs", type=_count, metavar="N", help="how many to grade at once (default: one a core)")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _named_course(options: argparse.Namespace) -> Path | None:
    """The one that --course names, or else the one that the command is run in."""
    start: Path = (options.course or Path.cwd()).resolve()
    # Settings in this very folder are meant, even if the rest of their course is missing.
    if options.course or settings_path(start).exists():
        return start
    return course_around(start)


def _open_course(options: argparse.Namespace) -> Path:
    """Find the course, say which it is, and undo what a killed command left half done."""
    if root := _named_course(options):
        # An upload can hold settings and parts of its own, and a course's parts run unconfined.
        if "path" in options and not options.course and root.is_relative_to(options.path.resolve()):
            raise KitError(
                f"{root}: holds an assignment.toml, but is part of what is to be graded. "
                "Run this from your course's folder, or name that folder with --course."
            )
        _tell(f"using the course in {root}")
    else:
        root = packaged_root()
        _tell(f"using the kit's own assignment, since no course is in or above {Path.cwd()}")
    if (root / "term.json").is_file() and KIT.parent != root:
        raise KitError(
            f"{root}: is an archived term, which keeps its own grader. "
            "In that folder, run `python -m autograder.staff` in place of `searchlab`."
        )
    for sentence in roll_back(root):
        _tell(sentence)
    return root


def _assignment(command: str, options: argparse.Namespace) -> Assignment:
    root = _open_course(options)
    refuse_old_names(root)
    builds = command in ("handout", "reveal", "gradescope", "template", "golden", "new-term")
    assignment = load_assignment(root, options.parts, whole=builds and command != "golden")
    if assignment.is_handout:
        raise KitError(f"{assignment.root}: is a handout. Run searchlab in your course's folder.")
    if builds and not getattr(options, "check", False) and not assignment.is_packed:
        from autograder.staff.course import add_missing_units

        for sentence in add_missing_units(assignment):
            _tell(sentence)
    if command in ("grade", "batch"):
        _require_packages(assignment)
    for sentence in (
        assignment.moved_points if builds and (command != "golden" or not options.parts) else ()
    ):
        print(sentence)
    for part in discover_parts(assignment.root).values() if builds else ():
        if part.id not in assignment.settings.parts and not part.is_built_in:
            _tell(f"parts/{part.id} is left out, since assignment.toml has no [parts.{part.id}].")
    return assignment


def _require_packages(assignment: Assignment) -> None:
    """Without one, a student who imports it would lose points that Gradescope gives."""
    from importlib import metadata

    from autograder.student.installing import install_advice

    for package in assignment.settings.grading.packages:
        try:
            metadata.distribution(package.partition("==")[0])
        except metadata.PackageNotFoundError:
            raise KitError(
                f"{assignment.settings_file}: grading.packages: students may import {package}, "
                f"but it is not installed here. {install_advice(package)}"
            ) from None


def _tell(sentence: str) -> None:
    print(f"searchlab: {sentence}", file=sys.stderr)


def _grade(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.files import write_atomically
    from autograder.grading import find_upload, grade, is_courses_own, require_containment
    from autograder.report.gradescope import dump, results_json
    from autograder.report.text import render

    if options.replay or options.test:
        from autograder.staff import replay

        replay.check_flags(assignment, options)
    upload = find_upload(assignment, options.path)
    require_containment(assignment, options.path, options.trust)
    if is_courses_own(assignment, options.path):  # Its Python is checked when a zip is built.
        report = grade(assignment, upload)
    else:
        from autograder.staff.python_version import grade_and_compare

        report = grade_and_compare(assignment, upload)
    print(render(report, show_hidden=True), end="")
    if options.json:
        write_atomically(options.json, dump(results_json(report, assignment.settings)))
    if options.replay:
        replay.write(assignment, options, upload, report)
    return 1 if any(result.status == "grader_error" for result in report.results) else 0


def _batch(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.grading import require_containment
    from autograder.staff.batch.workflow import grade_class

    require_containment(assignment, options.path, options.trust)
    return grade_class(assignment, options)


def _golden(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.staff.folders import refresh
    from autograder.staff.golden import describe_changes, golden_files, hint_files

    _refuse_to_edit_the_kit(options)
    files = golden_files(assignment)
    if options.parts in (None, "all"):
        files |= hint_files(assignment)
    return refresh(files, assignment.root, "golden", options.check, describe_changes)


def _upgrade(options: argparse.Namespace) -> int:
    from autograder.staff.upgrade import upgrade

    return upgrade(_open_course(options), options.check)


def _template(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.staff.folders import refresh
    from autograder.staff.template import template_files

    _refuse_to_edit_the_kit(options)
    folder = assignment.provided_folder
    files = {folder / name: text for name, text in template_files(assignment).items()}
    return refresh(files, assignment.root, "template", options.check, keep_old=True)


def _audit(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.report.text import result_block
    from autograder.staff import audit
    from autograder.staff.mutant_audit import audit_mutants

    notes, missed = audit_mutants(assignment) if options.only in ("", "mutants") else ([], [])
    misgrades = [f"MISGRADE: {misgrade}" for misgrade in missed]
    if options.only and notes:
        print(*notes, *misgrades, sep="\n")
        return 1 if misgrades else 0
    verdicts = audit.audit(assignment, options.only, max(options.pairs, 0))
    for verdict in verdicts if options.reports else []:
        print(f"== {verdict.entry.name}", *map(result_block, verdict.failed), "", sep="\n")
    misgrades += [f"MISGRADE: {misgrade}" for misgrade in audit.misgrades(verdicts)]
    tally = audit.tally(verdicts, len(missed))
    print(audit.matrix(verdicts), "", *notes, *misgrades, tally, sep="\n")
    return 1 if misgrades else 0


def _handout(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.staff.packaging.handout import build_handout, build_page

    if options.out.suffix.lower() not in (".html", ".htm"):
        build_handout(assignment, options.out, update=options.update)
    elif options.update:
        raise KitError(f"--update builds a zip, but --out {options.out} names a web page.")
    else:
        build_page(assignment, options.out)
    return 0


def _reveal(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.staff.packaging.handout import build_reveal

    if not options.grades_are_published:
        raise KitError(
            "This zip would give students every hidden test, so it was not written. If grades are "
            "published, and nobody can still submit, even with an extension, add "
            "--grades-are-published. For an ordinary update, run `searchlab handout --update`."
        )
    build_reveal(assignment, options.out)
    return 0


def _gradescope(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.staff.packaging.gradescope import build_gradescope

    build_gradescope(assignment, options.out)
    return 0


def _quiz(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.staff.quiz.writing import write_quiz

    write_quiz(assignment, options.copies, options.out)
    return 0


def _section(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.staff.handout_text import copy_section

    _refuse_to_edit_the_kit(options)
    print(f"Wrote {copy_section(assignment, options.part)}. The handout now uses it.")
    return 0


def _init(options: argparse.Namespace) -> int:
    from autograder.staff.course import init

    init(options.folder)
    return 0


def _new_term(assignment: Assignment, options: argparse.Namespace) -> int:
    from autograder.staff.course import new_term

    _refuse_to_edit_the_kit(options)
    return new_term(assignment, options.seed)


def _refuse_to_edit_the_kit(options: argparse.Namespace) -> None:
    if not _named_course(options) and not getattr(options, "check", False):
        raise KitError(
            f"{Path.cwd()}: is in no course. Go to your course's folder, "
            "or make one with `searchlab init DIR`."
        )
