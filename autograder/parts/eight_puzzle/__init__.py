from autograder.part import Part

PART = Part(
    id="eight_puzzle",
    numeral="IV",
    title="The 8-puzzle",
    order=4,
    files=("search.py", "state.py"),
    data=("data/eight_puzzle",),
    needs=("best_first_search",),
    offers=("manhattan",),
    probes=("autograder.probes.search", "autograder.probes.states"),
)
