"""main.py for a search problem of a course's own."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from autograder.errors import KitError
from autograder.part import Part
from autograder.problems import SearchProblem
from autograder.problems.search_problem import read_problems
from autograder.student import runner, searches


class Command:
    """What the module that a `Part.command` names would be."""

    def __init__(self, part: Part, rules: type[SearchProblem]) -> None:
        self._part, self._rules = part, rules
        self.PROBLEM_TYPES = (rules.__name__,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        group = parser.add_argument_group(self._part.title)
        if second := self._rules.inadmissible_h:
            group.add_argument(
                "--inadmissible", action="store_true", help=f"take h from your {second.method}"
            )
        group.add_argument(
            "--problem_file",
            type=Path,
            metavar="FILE",
            help="problems, with a blank line between two (default: those of the public tests)",
        )

    def run(self, options: Namespace) -> int:
        others = dict.fromkeys(searches.SOURCES, ())
        runner.check_flags(
            options, others | dict.fromkeys(("compare", "replay"), self.PROBLEM_TYPES)
        )
        if (file := options.problem_file) is None:
            return searches.solve_problems(options, self._public_problems(options.root))
        problems = read_problems(self._rules, file, options.workspace.provided("utils"))
        names = [f"{file}:{number}" for number in range(1, len(problems) + 1)]
        return searches.solve_problems(options, list(zip(names, problems, strict=True)))

    def _public_problems(self, root: Path) -> Sequence[tuple[str, SearchProblem]]:
        path = root / "data" / "golden" / "public" / f"{self._part.id}.json"
        try:
            cases = json.loads(path.read_bytes())["groups"]["problems"]
        except (OSError, ValueError, LookupError) as error:
            raise KitError(f"{path}: cannot be read. Staff: run `searchlab golden`.") from error
        problems = [(case["name"], self._rules(case["problem"]["text"])) for case in cases]
        for _, problem in problems:
            problem.is_known_solvable = True
        return problems
