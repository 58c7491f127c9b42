"""What lets a person run `pytest` in a clone, a course or a handout.

A clone and a handout name this plugin in their settings for pytest. In a course, which has no
such settings, `staff/pytest_entry.py` attaches it.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import pytest

from autograder import plugin
from autograder.assignment import Assignment, course_around, load_assignment
from autograder.errors import KitError
from autograder.grading import Grading, can_run, find_upload, require_containment
from autograder.part import BUILT_IN_PARTS, discover_parts, offer_own_parts
from autograder.plugin import Grader, RubricFile
from autograder.report import text
from autograder.rubric import RubricItem, read_rubric
from autograder.todos import names_tested

_NAME = "searchlab-command-line"


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    attach(early_config)


def attach(config: pytest.Config) -> None:
    """Use the course around the working directory, or else the one around an argument."""
    # pytest does not know --submission yet. It takes the next word for a folder of tests, and would
    # run the conftest.py of that upload, outside the sandbox.
    words = pairwise(config.invocation_params.args)
    uploads = {word for flag, word in words if flag == "--submission"}
    arguments = [word for word in config.known_args_namespace.file_or_dir if word not in uploads]
    starts = [Path.cwd(), *(Path(argument.partition("::")[0]) for argument in arguments)]
    root = next(filter(None, map(course_around, starts)), None)
    if root and not config.pluginmanager.has_plugin(_NAME):
        config.known_args_namespace.file_or_dir = arguments
        if not config.pluginmanager.is_registered(plugin):
            config.pluginmanager.register(plugin)
        config.pluginmanager.register(CommandLine(root), _NAME)


def _keywords(assignment: Assignment, tests: Sequence[RubricItem]) -> dict[str, list[str]]:
    """By test id, the student's functions and classes for which `pytest -k` selects the test."""
    keywords = {}
    for part in assignment.parts:
        own = [test for test in tests if test.part.id == part.id]
        covered = [[piece.name for piece in test.covers] for test in own]
        texts = [" ".join([test.title, *names]) for test, names in zip(own, covered, strict=True)]
        todos = [todo.name for todo in assignment.todos if todo.numeral == part.numeral]
        for test, names, more in zip(own, names_tested(todos, texts), covered, strict=True):
            keywords[test.id] = names + more
    return keywords


class CommandLine:
    """For a person who runs pytest. It does nothing unless the tests of a part are collected."""

    def __init__(self, root: Path) -> None:
        self._root = root
        # A course's folder does not hold the kit's parts, so there they are known as parts/<id>.
        self._is_course = not BUILT_IN_PARTS.is_relative_to(root)
        self._named: list[Path] = []
        self._grading: Grading | None = None
        offer_own_parts(root)

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        parser.getgroup("searchlab").addoption(
            "--submission",
            type=Path,
            metavar="PATH",
            help="the folder or archive to test (default: the reference; in a handout, your files)",
        )
        parser.getgroup("searchlab").addoption(
            "--trust", action="store_true", help="run --submission even where no kernel contains it"
        )

    def pytest_configure(self, config: pytest.Config) -> None:
        own = self._root / "parts"
        if self._is_course and config.args_source != pytest.Config.ArgsSource.ARGS:
            config.args = [str(own)] if Path.cwd().resolve() == self._root else config.args
        arguments = []
        for argument in config.args:
            name, *inside = argument.partition("::")
            paths = [Path(name).resolve()]
            if self._is_course and paths[0].is_relative_to(own):
                both = BUILT_IN_PARTS / paths[0].relative_to(own), paths[0]
                paths = [path for path in both if path.exists()] or paths
                config.option.importmode = "importlib"  # Two parts may use one name for a file.
                arguments += [f"{path}{''.join(inside)}" for path in paths]
            else:
                arguments.append(argument)
            self._named += paths
        config.args = arguments

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> RubricFile | None:
        if file_path.suffix != ".py" or not self._part_of(file_path):
            return None
        nodeid = "/".join(file_path.parts[-3:]) if self._is_course else None
        return RubricFile.from_parent(parent, path=file_path, nodeid=nodeid)

    def pytest_pycollect_makemodule(
        self, module_path: Path, parent: pytest.Collector
    ) -> pytest.Module | None:
        if not (self._is_course and self._part_of(module_path)):
            return None
        nodeid = "/".join(module_path.parts[-3:])
        return pytest.Module.from_parent(parent, path=module_path, nodeid=nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        if not any(self._part_of(item.path) for item in items):
            return
        try:
            assignment = self._assignment()
            default = assignment.root if assignment.is_packed else assignment.root / "solution"
            upload = find_upload(assignment, config.option.submission or default)
            if config.option.submission:
                require_containment(assignment, config.option.submission, config.option.trust)
            tests = [test for test in read_rubric(assignment) if can_run(assignment, test)]
            self._grading = Grading(assignment, upload, tests)
            sandbox = ExitStack()
            config.add_cleanup(sandbox.close)
            grader = Grader(self._grading, sandbox.enter_context(self._grading.open()))
        except KitError as error:
            raise pytest.UsageError(str(error)) from None
        config.pluginmanager.register(grader)
        others = [item for item in items if not self._part_of(item.path)]
        kept = grader.arrange(items) + others
        keywords = _keywords(assignment, tests)
        for item in kept:
            if test := plugin.rubric_item(item):
                item.extra_keyword_matches.update(keywords[test.id])
        config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = kept

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if (grading := self._grading) and grading.outcomes:
            grading.tests = [test for test in grading.tests if test.id in grading.outcomes]
            terminalreporter.section("searchlab")
            terminalreporter.line(text.printable(f"The assignment in {self._root}"))
            terminalreporter.line(text.printable(text.summary(grading.report(), show_hidden=True)))

    def _assignment(self) -> Assignment:
        """A part that is switched off is tested only if the command names its folder."""
        usual = load_assignment(self._root)
        named = {self._part_of(path) or self._part_of(path / "test") for path in self._named}
        is_on = usual.points.keys() - usual.brought
        chosen = [id for id in discover_parts(self._root) if id in named or id in is_on]
        return load_assignment(self._root, ",".join(chosen), whole=True)

    def _part_of(self, file: Path) -> str | None:
        folder = file.resolve().parent
        return folder.name if folder.parent in (BUILT_IN_PARTS, self._root / "parts") else None
