"""`python main.py --graph`."""

import pytest

from tests.support.courses import copy_course
from tests.support.main_runner import SOLUTION, best_first, records, run_main, variation

GRAPH = "--graph", "S -1-> A -1-> G, S -4-> G"


def record(*flags, **options):
    [only] = records(run_main(*flags, "--json", python=["-S"], **options))
    return only


def test_it_shows_what_it_read_and_what_the_search_did():
    result = run_main(*GRAPH, python=["-S"])
    assert result.returncode == 0
    assert "Start S, goal G; h = 0 everywhere" in result.stdout
    assert "Expanded: S, A\n  Path: S -> A -> G\n  2 moves, cost 2, 2 states" in result.stdout


@pytest.mark.parametrize(
    ("algorithm", "facts"),
    [
        ("A*", {"path": list("SAG"), "cost": 1, "order": ["S", "A"]}),
        ("breadth_first_search", {"path": list("SG"), "cost": 4, "algorithm": "bfs"}),
        ("dfs", {"algorithm": "depth_first_search"}),
        ("uniform-cost", {"path": list("SAG"), "cost": 1}),
        ("greedy", {"path": list("SG"), "order": ["S"]}),
        ("bidirectional", {"moves": 1}),
        ("ida_star", {"moves": 1}),
        ("flood_fill", {"nodes": list("AGS")}),
        ("distance_layers", {"layers": [["S"], ["A", "G"]]}),
        ("is_bipartite", {"bipartite": False}),
    ],
)
def test_each_algorithm_runs_and_is_replayed(tmp_path, algorithm, facts):
    graph, page = "S -.5- A -.5- G, S -4- G, h(A) = .5", tmp_path / "run.html"
    found = record("--graph", graph, "--algorithm", algorithm, "--replay", page)
    assert found.items() >= (facts | {"status": "solved", "first_wrong_step": None}).items()
    assert page.is_file()


def test_zero_one_bfs_takes_a_file(tmp_path):
    (tmp_path / "graph.txt").write_text("S -0-> A -0-> G\r\nS -1-> G", encoding="utf-16")
    assert record("--graph_file", tmp_path / "graph.txt", "--algorithm=zero_one_bfs")["cost"] == 0


def test_an_h_that_is_too_high_is_shown_to_be_the_cause():
    flags = "--graph", f"{GRAPH[1]}, h(A) = 9"
    said = run_main(*flags).stdout
    assert "Another path costs only 2: S -> A -> G" in said and "wrong step" not in said
    assert "not admissible: h(A) = 9, but a goal is only 1 away" in said
    assert [each["cost"] for each in records(run_main(*flags, "--compare", "--json"))] == [4, 2, 4]
    assert record(*flags, "--no_heuristic")["cost"] == 2


def test_a_wrong_search_is_told_its_first_wrong_step(tmp_path, replay):
    code = variation(tmp_path, best_first("return breadth_first_search(start)"))
    assert "The first wrong step is step 3. It had reached G" in run_main(*GRAPH, code=code).stdout
    with replay(*GRAPH, code=code) as page:
        assert page.locator("g.node").count() == 3 and "It had reached G" in page.inner_text("body")


def test_an_empty_answer_is_right_only_if_no_path_follows_the_arrows(tmp_path):
    for algorithm in "best_first", "dfs":
        assert record("--graph", "G -> S", "--algorithm", algorithm)["status"] == "unsolvable"
    assert record(*GRAPH, code=variation(tmp_path, best_first("return []")))["status"] == "wrong"


@pytest.mark.parametrize(
    ("function", "answer"),
    [("flood_fill", "{'S'}"), ("distance_layers", "[{'S'}, {'A', 'G'}]"), ("is_bipartite", "0")],
)
def test_an_answer_that_is_no_path_is_checked_too(tmp_path, function, answer):
    (tmp_path / "explore.py").write_text(f"def {function}(*_): return {answer}")
    found = record("--graph", "S -- A -- G", "--algorithm", function, code=tmp_path)
    assert found["status"] == "wrong" and "should return" in found["message"]


def test_ties_follow_the_courses_rule(tmp_path):
    flags = "--graph", "S -> A -> G, S -> B -> G"
    main = copy_course(tmp_path, rules__tie_break="newer") / "main.py"
    assert record(*flags)["path"] == list("SAG")
    assert records(run_main(*flags, "--json", main=main, code=SOLUTION))[0]["path"] == list("SBG")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--graph", "S -1-> A -1-> ,"], "  S -1-> A -1-> ,\n                ^"),
        (["--graph", "S", "-1-"], "Put the whole graph in double quotes"),
        ([*GRAPH, "--algorithm", "minimax"], "best_first, bfs, uniform_cost"),
        ([*GRAPH, "--algorithm", "zero_one_bfs"], "the step from S to G costs 4"),
        ([*GRAPH, "--algorithm", "bidirectional"], "Write S -- A in place of S -> A"),
        ([*GRAPH, "--ladder", "a", "b"], "--ladder does not go with --graph"),
        ([*GRAPH, "--problem_type", "RoadMap"], "name different problems"),
        ([*GRAPH, "--human"], "--human does not go with --graph"),
        (["--graph_file", "absent"], "absent: cannot be read"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_search(flags, words):
    result = run_main(*flags)
    assert (result.returncode, result.stdout) == (2, "") and words in result.stderr
