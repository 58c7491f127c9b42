"""Runs beside the student's code. It is given problems, never answers."""

from autograder.probes.plain import read_number
from autograder.sandbox.meter import Meter, student_name


def make_change(meter: Meter, amount: int, coins: list[int]) -> float | str | None:
    answer = student_name("coins", "fewest_coins")(amount, coins)
    return None if answer is None else read_number(answer)
