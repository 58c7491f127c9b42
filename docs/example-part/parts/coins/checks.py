"""Runs in the grader: asks the probe, and judges its plain answer."""

from autograder.api import Case, Failure, Job, Mistake, Student, show_number

GREEDY = Mistake("largest_coin_first", "the largest coin that fits is always taken.")


def expect_fewest_coins(student: Student, case: Case) -> None:
    drawn = f"Case: pay {case.problem['amount']} with coins of {case.problem['coins']}"
    job = Job("autograder.parts.coins.probes:make_change", ("coins",), "fewest_coins", case.problem)
    yours, right = student.answer(job, float | str | None, drawn), case.expect["fewest"]
    if yours != right:
        shown = None if yours is None else show_number(yours)
        raise Failure(
            f"fewest_coins returned {shown}, but the answer is {right}.",
            drawn,
            mistake=GREEDY if yours is not None and yours == case.expect["greedy"] else None,
        )
