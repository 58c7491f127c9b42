from autograder.part import Part

PART = Part(
    id="grid_single",
    numeral="V",
    title="Mazes with one goal",
    order=5,
    files=("search.py", "state.py"),
    data=("data/mazes/grid_single",),
    probes=("autograder.probes.search", "autograder.probes.states"),
)
