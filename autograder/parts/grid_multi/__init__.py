from autograder.part import Part

PART = Part(
    id="grid_multi",
    numeral="VI",
    title="Mazes with many goals",
    order=6,
    files=("search.py", "state.py"),
    data=("data/mazes/grid_multi",),
    needs=("best_first_search", "manhattan"),
    probes=("autograder.probes.search", "autograder.probes.states"),
)
