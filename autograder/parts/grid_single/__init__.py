from autograder.part import Part

PART = Part(
    id="grid_single",
    numeral="V",
    title="Mazes with one goal",
    order=5,
    files=("search.py", "state.py"),
    data=("data/mazes/grid_single",),
    needs=("best_first_search", "manhattan"),
    probes=("autograder.probes.search", "autograder.probes.states"),
)
