"""Runs beside the student's code. It is given problems, never answers."""

from autograder.api import Meter, load_student_object, read_number


def make_change(meter: Meter, amount: int, coins: list[int]) -> float | str | None:
    answer = load_student_object("coins", "fewest_coins")(amount, coins)
    return None if answer is None else read_number(answer)
