from autograder.api import Part

PART = Part(
    id="explore",
    numeral="VII",
    title="Exploring graphs",
    order=7,
    files=("explore.py",),
    data=("data/explore", "data/word_ladder"),
    probes=("autograder.parts.explore.probes",),
    warm_up=("utils:english_words",),
    inputs=("data/word_ladder/dictionary.txt",),
    command="autograder.parts.explore.command",
)
