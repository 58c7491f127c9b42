from autograder.api import Part

PART = Part(
    id="backtracking",
    numeral="VIII",
    title="Backtracking",
    order=8,
    files=("backtracking.py",),
    data=("data/backtracking",),
    probes=("autograder.parts.backtracking.probes",),
    command="autograder.parts.backtracking.command",
)
