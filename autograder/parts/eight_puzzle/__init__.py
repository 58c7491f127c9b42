from autograder.part import Part

PART = Part(
    id="eight_puzzle",
    numeral="IV",
    title="The 8-puzzle",
    order=4,
    files=("search.py", "state.py"),
    data=("data/eight_puzzle",),
    probes=("autograder.probes.search", "autograder.probes.states"),
)
