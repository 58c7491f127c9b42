"""Right and wrong ways to write Part VI."""

from functools import partial

from autograder.api import Edit, append, body, define, right, swap, wrong

CLASS = "state.py GridState"
in_neighbors = partial(swap, f"{CLASS}.get_neighbors")
in_heuristic = partial(swap, f"{CLASS}.compute_heuristic")
goal_test, hashed = partial(body, f"{CLASS}.is_goal"), partial(body, f"{CLASS}.__hash__")
in_equality = partial(swap, f"{CLASS}.__eq__")
GOALS_LEFT = "tuple(goal for goal in self.goal if goal != cell)"
RESULT = "return nearest + self.mst_cache[self.goal]"
ANY_AMOUNT = (1, 20)


def cache_key(key: str) -> list[Edit]:
    return [
        in_heuristic("[self.goal]", f"[{key}]"),
        in_heuristic("self.goal not in", f"({key}) not in"),
    ]


ENTRIES = [
    right(
        "goals in a list",
        in_neighbors(GOALS_LEFT, f"list({GOALS_LEFT})"),
        *cache_key("tuple(self.goal)"),
        hashed("return hash((self.state, *self.goal))"),
    ),
    right("goals in a frozenset", in_neighbors(GOALS_LEFT, "frozenset(self.goal) - {cell}")),
    right("a hash of the cell alone", hashed("return hash(self.state)")),
    right("the cache keyed by text", *cache_key("str(sorted(self.goal))")),
    right(
        "lru_cache instead of mst_cache",
        append("state.py", "mst = __import__('functools').cache(compute_mst_cost)"),
        in_heuristic("self.goal not in self.mst_cache", "False"),
        in_heuristic("+ self.mst_cache[self.goal]", "+ mst(self.goal, manhattan)"),
    ),
    wrong(
        "is_goal asks if h is 0",
        "goal_test_too_loose",
        (1, 1),
        "VI.3",
        goal_test("return self.h == 0"),
    ),
    wrong(
        "a goal removed on leaving its cell",
        "goal_not_removed",
        (2, 2),
        "VI.2",
        in_neighbors("goal != cell", "goal != self.state"),
        goal_test("return self.goal == (self.state,)"),
        in_heuristic("if not self.goal:", "if False:"),
    ),
    wrong(
        "is_goal strikes off the goal",
        "goal_not_removed",
        (2, 2),
        "VI.2",
        in_neighbors(GOALS_LEFT, "self.goal"),
        goal_test(
            "self.goal = tuple(goal for goal in self.goal if goal != self.state)\n"
            "return not self.goal"
        ),
        swap(
            f"{CLASS}.__init__",
            "self.maze_neighbors =",
            "self.key = state, goal\n        self.maze_neighbors =",
        ),
        hashed("return hash(self.key)"),
        body(f"{CLASS}.__eq__", "return self.key == other.key"),
    ),
    wrong(
        "compute_heuristic strikes off the goal",
        "goal_not_removed",
        (2, 2),
        "VI.2",
        in_neighbors(GOALS_LEFT, "self.goal"),
        in_heuristic(
            "if not self.goal:",
            "self.goal = tuple(goal for goal in self.goal if goal != self.state)\n"
            "        if not self.goal:",
        ),
    ),
    wrong(
        "h before the goal is removed",
        "h_before_goal_removed",
        (3, 3),
        "VI.5",
        in_neighbors("cell, goals,", "cell, self.goal,"),
        in_neighbors(
            "\n        return neighbors",
            "\n            neighbors[-1].goal = goals\n        return neighbors",
        ),
    ),
    wrong(
        "h of -1 with no goals left",
        "h_at_goal",
        (3, 3),
        "VI.5",
        in_heuristic("return 0", "return -1"),
    ),
    wrong(
        "the cache is never read",
        "mst_not_cached",
        (2, 2),
        "VI.6",
        in_heuristic("self.goal not in self.mst_cache", "True"),
    ),
    wrong(
        "the cache is not passed on",
        "mst_not_cached",
        (2, 2),
        "VI.6",
        in_neighbors("self.mst_cache", "{}"),
    ),
    wrong(
        "the cell is in the cache's key",
        "mst_not_cached",
        (2, 2),
        "VI.6",
        *cache_key("self.state, self.goal"),
    ),
    wrong(
        "__eq__ ignores goals; the hash hides it",
        "eq_ignores_goals",
        (2, 2),
        "VI.4",
        in_equality("other.goal", "self.goal"),
    ),
    wrong(
        "the cache's key is the count of goals",
        "cache_key",
        ANY_AMOUNT,
        "VI",
        *cache_key("len(self.goal)"),
    ),
    wrong(
        "the cache's key is the cell",
        "cache_key mst_not_cached",
        ANY_AMOUNT,
        "VI",
        *cache_key("self.state"),
    ),
    wrong(
        "the whole h is cached",
        "cache_key",
        ANY_AMOUNT,
        "VI",
        in_heuristic(
            RESULT,
            "return self.mst_cache.setdefault((self.goal,), nearest + self.mst_cache[self.goal])",
        ),
    ),
    wrong("no MST term", "h_without_mst", ANY_AMOUNT, "VI", in_heuristic(RESULT, "return nearest")),
    wrong("only the MST", "h_without_nearest", ANY_AMOUNT, "VI", in_heuristic("nearest + ", "")),
    wrong("the farthest goal", "h_farthest_goal", ANY_AMOUNT, "VI", in_heuristic("min(", "max(")),
    wrong("the sum over all goals", "h_sums_goals", ANY_AMOUNT, "VI", in_heuristic("min(", "sum(")),
    wrong("the first goal", "h_first_goal", ANY_AMOUNT, "VI", in_heuristic("min(", "next(")),
    wrong(
        "the cell is part of the MST",
        "h_mst_includes_cell mst_not_cached",
        ANY_AMOUNT,
        "VI",
        in_heuristic(RESULT, "return compute_mst_cost([self.state, *self.goal], manhattan)"),
    ),
    wrong(
        "h fails with no goals left",
        "h_at_goal",
        ANY_AMOUNT,
        "VI",
        in_heuristic("if not self.goal:", "if False:"),
    ),
    wrong(
        "goals are never removed",
        "goal_not_removed",
        ANY_AMOUNT,
        "VI",
        in_neighbors(GOALS_LEFT, "self.goal"),
    ),
    wrong(
        "a goal is removed for later siblings",
        "goal_removed_for_siblings",
        ANY_AMOUNT,
        "VI",
        in_neighbors("neighbors = []", "neighbors, goals = [], self.goal"),
        in_neighbors("in self.goal if", "in goals if"),
    ),
    wrong(
        "the parent's goals are edited",
        "changes_its_own_state",
        ANY_AMOUNT,
        "VI",
        in_neighbors("goals = tuple", "goals = self.goal = tuple"),
    ),
    wrong(
        "solved with one goal left",
        "goal_test_too_loose",
        ANY_AMOUNT,
        "VI",
        goal_test("return len(self.goal) <= 1"),
    ),
    wrong(
        "__eq__ and __hash__ ignore goals",
        "eq_ignores_goals",
        ANY_AMOUNT,
        "VI",
        in_equality("other.goal", "self.goal"),
        hashed("return hash(self.state)"),
    ),
    wrong(
        "__eq__ compares the cost",
        "eq_too_strict",
        ANY_AMOUNT,
        "VI",
        in_equality("return (", "return self.dist_from_start == other.dist_from_start and ("),
    ),
    wrong(
        "__hash__ includes the cost",
        "hash_differs_for_equal_states",
        ANY_AMOUNT,
        "VI",
        hashed("return hash((self.state, self.goal, self.dist_from_start))"),
    ),
    wrong("no __hash__", "unhashable", ANY_AMOUNT, "VI", define(f"{CLASS}.__hash__", "")),
    wrong(
        "__lt__ leaves out h",
        "lt_ignores_h",
        ANY_AMOUNT,
        "VI",
        body(f"{CLASS}.__lt__", "return self.dist_from_start < other.dist_from_start"),
    ),
    wrong(
        "neighbours of the class before",
        "neighbors_of_another_class",
        ANY_AMOUNT,
        "VI",
        in_neighbors(" GridState(", " SingleGoalGridState("),
        in_neighbors(", self.mst_cache", ""),
    ),
    wrong(
        "is_goal of the class before",
        "goal_not_recognised",
        ANY_AMOUNT,
        "VI",
        goal_test("return self.state in self.goal"),
    ),
    wrong(
        "only the goal reached is kept",
        "wrong_goal_removed",
        ANY_AMOUNT,
        "VI",
        in_neighbors("goal != cell", "goal == cell"),
    ),
    wrong(
        "goals in a list, which is hashed",
        "unhashable",
        ANY_AMOUNT,
        "VI",
        in_neighbors(GOALS_LEFT, f"list({GOALS_LEFT})"),
        *cache_key("tuple(self.goal)"),
    ),
    wrong(
        "the MST is added only when it is new",
        "h_without_mst",
        ANY_AMOUNT,
        "VI",
        in_heuristic(
            "        if self.goal not in",
            "        is_new = self.goal not in self.mst_cache\n        if self.goal not in",
        ),
        in_heuristic("nearest + ", "nearest + is_new * "),
    ),
    wrong(
        "a cached 0 is computed again",
        "mst_not_cached",
        ANY_AMOUNT,
        "VI.6",
        in_heuristic("self.goal not in self.mst_cache", "not self.mst_cache.get(self.goal)"),
    ),
    wrong(
        "__eq__ compares goals one way",
        "eq_goals_one_way",
        ANY_AMOUNT,
        "VI",
        body(
            f"{CLASS}.__eq__", "return self.state == other.state and {*self.goal} <= {*other.goal}"
        ),
    ),
    wrong(
        "__eq__ counts the goals",
        "eq_counts_goals",
        ANY_AMOUNT,
        "VI",
        in_equality("self.goal)", "len(self.goal))"),
        in_equality("other.goal)", "len(other.goal))"),
    ),
]
