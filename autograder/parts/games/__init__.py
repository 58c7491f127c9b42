from autograder.part import Part

PART = Part(
    id="games",
    numeral="IX",
    title="Games",
    order=9,
    files=("games.py",),
    data=("data/games",),
    probes=("autograder.parts.games.probes", "autograder.probes.series"),
    command="autograder.parts.games.command",
)
