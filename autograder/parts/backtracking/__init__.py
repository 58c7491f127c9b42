from autograder.part import Part

PART = Part(
    id="backtracking",
    numeral="VIII",
    title="Backtracking",
    order=8,
    files=("backtracking.py",),
    data=("data/backtracking",),
    probes=("autograder.parts.backtracking.probes", "autograder.probes.series"),
    command="autograder.parts.backtracking.command",
)
