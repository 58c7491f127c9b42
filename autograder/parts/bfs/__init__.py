from autograder.api import Part

PART = Part(
    id="bfs",
    numeral="II",
    title="Breadth-first search",
    order=2,
    files=("search.py", "state.py"),
    data=("data/word_ladder",),
    warm_up=("utils:english_words",),
    inputs=("data/word_ladder/dictionary.txt",),
    points_go_to="best_first",
)
