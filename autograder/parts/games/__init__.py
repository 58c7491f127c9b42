from autograder.api import Part

PART = Part(
    id="games",
    numeral="IX",
    title="Games",
    order=9,
    files=("games.py",),
    data=("data/games",),
    probes=("autograder.parts.games.probes",),
    command="autograder.parts.games.command",
)
