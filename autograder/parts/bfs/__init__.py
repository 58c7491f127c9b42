from autograder.api import Ladder, Part

PART = Part(
    id="bfs",
    numeral="II",
    title="Breadth-first search",
    order=2,
    files=("search.py", "state.py"),
    data=("data/word_ladder",),
    warm_up=("utils:english_words",),
    inputs=("data/word_ladder/dictionary.txt",),
    problem=Ladder,
    points_go_to="best_first",
)
