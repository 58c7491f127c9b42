"""Which lines to show for an h that breaks a rule: its calls on the states that are drawn."""

from autograder.judging.lines.choosing import Chooser, Passage, whole_calls
from autograder.judging.lines.execution import Execution


def calls_of_h(count: int) -> Chooser:
    def choose(run: Execution) -> list[Passage]:
        # The probe calls make_heuristic, and then h on each state, forwards and backwards.
        asked = [number for number, call in enumerate(run.trace.calls) if call.caller is None]
        return whole_calls(run, asked[1:][-2 * count :][:count])

    return choose
