from autograder.api import Part

PART = Part(
    id="coins",
    numeral="X",
    title="Making change",
    order=10,
    files=("coins.py",),
    data=("data/coins",),
    probes=("autograder.parts.coins.probes",),
)
