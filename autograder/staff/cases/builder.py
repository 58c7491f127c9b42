"""What a part's `public(builder)` and `hidden(builder)` are given to make its cases with."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from autograder.assignment import Assignment
from autograder.errors import KitError
from autograder.golden import listed_problems, problems_key, split_problem_entry
from autograder.judging.failure import Failure
from autograder.judging.student import Student
from autograder.part import Part
from autograder.sandbox.clock import clock

Item = TypeVar("Item")
_MOST_DRAWS = 50_000


class Builder:
    """The sources of one part's public or hidden cases: its listed files, chance, the reference."""

    def __init__(
        self, assignment: Assignment, part: Part, hidden: bool, reference: Student
    ) -> None:
        self.assignment, self.part = assignment, part
        self.hidden, self.reference = hidden, reference
        # Public cases never depend on the secret seed.
        self.random = random.Random(f"{assignment.settings.seed if hidden else 'public'} {part.id}")
        reference.begin_test(deadline=clock() + assignment.settings.limits.run_seconds)

    def listed(self, read: Callable[[Path], Sequence[Item]]) -> list[tuple[str, Item]]:
        """The problems that assignment.toml names for this part, each with a name to show."""
        setting = f"{self.assignment.settings_file}: {problems_key(self.part, self.hidden)}"
        found = []
        for entry in listed_problems(self.assignment, self.part, self.hidden):
            name, numbers = split_problem_entry(entry)
            if self.hidden and not Path(name).parts[:2] == ("data", "hidden"):
                raise KitError(f"{setting}: move {name} to data/hidden/, which no handout holds.")
            try:
                problems = read(self.assignment.root / name)
            except ValueError as error:
                raise KitError(str(error)) from error
            if numbers is not None and not 1 <= numbers.start < numbers.stop <= len(problems) + 1:
                raise KitError(f"{setting}: {entry}: the file has problems 1 to {len(problems)}.")
            for number in numbers or range(1, len(problems) + 1):
                found.append(
                    (f"{name}:{number}" if len(problems) > 1 else name, problems[number - 1])
                )
        if not found and not self.hidden:
            raise KitError(f"{setting}: name at least one problem.")
        return found

    def draw(self, make: Callable[[], Item], suits: Callable[[Item], object]) -> Item:
        """The first of a run of random candidates that suits."""
        for _ in range(_MOST_DRAWS):
            if suits(candidate := make()):
                return candidate
        raise KitError(f"{self.part.id}: no suitable problem came of this seed. Try another.")

    @contextmanager
    def checking(self, name: str) -> Iterator[None]:
        """A check that the reference fails in this block is a disagreement about that case."""
        try:
            yield
        except Failure as failure:
            raise self.disagreement(name, "\n".join([failure.reason, *failure.details])) from None

    def disagreement(self, name: str, what: str) -> KitError:
        return KitError(
            f"{self.assignment.root / 'solution'}: the reference is wrong on {self.part.id}, "
            f"{name}, so no golden file was written.\n{what}"
        )
