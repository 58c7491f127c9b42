"""The one way in which a test fails."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from autograder.mistake import Mistake as Mistake
from autograder.sandbox.job import Fault

if TYPE_CHECKING:
    from autograder.judging.lines.choosing import Focus

_LONGEST_PATH_SHOWN = 12


class Failure(Exception):
    """Why a test failed. Its text is for people; code decides by its other fields."""

    def __init__(
        self,
        reason: str,
        *details: str,
        mistake: Mistake | None = None,
        signature: str | None = None,
        stands_alone: bool = False,
        kind: str = "",
        fault: Fault | None = None,
    ) -> None:
        """`reason` is one line, and `details` the evidence; empty ones are left out.

        Failures with one `signature` are told once. By default that is the mistake, within a
        part. One that `stands_alone` is never put down to a different failure.

        `kind` is the rule that was broken, in one word, such as "illegal" or "effort". If the job
        gave no answer, `fault` is the sandbox's record of why, and `kind` is by default its kind.
        """
        super().__init__(reason)
        self.reason, self.details = reason, [detail for detail in details if detail]
        self.mistake, self.signature, self.stands_alone = mistake, signature, stands_alone
        self.kind, self.fault = kind or (fault.kind if fault else ""), fault
        self.also: list[Failure] = []  # Other things that the same test found wrong.
        # Says where to look for the student's own lines. It is called only if they are wanted.
        self.focus: Callable[[], Focus] | None = None
        self.lines_text = ""  # Those lines with their values, once they have been found.
        self.lines: tuple[str, ...] = ()  # Their places, such as "search.py:44".


def show_number(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.10g}"


def show_list(items: Sequence[object]) -> str:
    """The items in a line, with the middle of a long list left out."""
    texts = [str(item) for item in items]
    # A space alone would not show where an item such as "3,1 2,2" ends. Brackets do show it.
    is_unclear = any(" " in text and text[-1] not in ")]}" for text in texts)
    if len(texts) > _LONGEST_PATH_SHOWN:
        texts[6:-4] = [f"... {len(texts) - 10} more ..."]
    return (" | " if is_unclear else " ").join(texts) or "(none)"
