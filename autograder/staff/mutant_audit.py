"""The audit of a course's own state classes: does a visible sample expose each mutant?"""

from autograder.assignment import Assignment
from autograder.golden import read_golden
from autograder.grading import find_upload, open_sandbox
from autograder.judging.student import Student
from autograder.staff.cases.own_samples import try_mutants


def audit_mutants(assignment: Assignment) -> tuple[list[str], list[str]]:
    """Lines for staff to read, and the misgrades."""
    notes: list[str] = []
    misgrades: list[str] = []
    parts = [p for p in assignment.parts if p.own_problem and p.id not in assignment.brought]
    for part in parts:
        upload = find_upload(assignment, assignment.root / "solution")
        with open_sandbox(assignment, upload) as sandbox:
            reference = Student(assignment, sandbox.run, upload.problems)
            golden = read_golden(assignment, part, hidden=False)
            count, survivors = try_mutants(reference, part, golden)
        caught = count - len(survivors)
        notes += [f"{part.id}: visible samples expose {caught} of the reference's {count} mutants."]
        if alike := [mutant.description for mutant, trial in survivors if not trial]:
            notes += [
                "No state was found where these differ. If you know one, add it to `samples`:"
            ]
            notes += [f"  {description}" for description in alike]
        misgrades += [
            f"{part.id}: no visible sample exposes the mutant of {mutant.description}. It differs "
            f"at {' and '.join(repr(position) for position, _ in trial.states)} in the problem "
            f"{trial.problem.text!r}. Run `searchlab golden`, which adds that sample."
            for mutant, trial in survivors
            if trial
        ]
    return notes, misgrades
