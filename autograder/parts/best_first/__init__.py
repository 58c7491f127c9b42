from autograder.api import Part

PART = Part(
    id="best_first",
    numeral="III",
    title="Best-first search (A*)",
    order=3,
    files=("search.py", "state.py"),
    data=("data/word_ladder",),
    offers=("best_first_search",),
    warm_up=("utils:english_words",),
    inputs=("data/word_ladder/dictionary.txt",),
)
