"""Reading a graph as people type and paste it."""

import json
import random

import pytest

from autograder.errors import KitError
from autograder.parts.explore.problems import Drawn
from autograder.problems import Graph
from autograder.problems.typed_graph import read_graph
from tests.support import ROOT

USUAL = {"S": {"A": 1, "G": 4}, "A": {"G": 2}, "G": {}}


def read(text):
    return read_graph(text, "--graph")


@pytest.mark.parametrize(
    "text",
    [
        "S -1-> A -2-> G, S -4-> G",
        "S-1->A-2->G;S-4->G",
        "S -> A -2-> G S -4-> G",
        "  S --1--> A --2--> G\r\n\r\n\tS --4--> G  # the long way\n",
        "S - 1 -> A - 2 -> G | S - 4 -> G.",
        "S -(1)-> A -[2]-> G, S -4> G,",
        "S \u2013 1 \u2013> A \u20142\u2192 G,\u00a0S \u22124\u2212> G",
        "\ufeffS \u2192 A =2=> G\uff0c S -4.0-> G",
        "S -> A: 1, A -> G = 2, S -> G 4",
        "S => A\\nA -> G cost 2\\nS -8/2-> G",
        "A <-1- S, G <-2- A, G <-4- S",
        "'S -1-> A -2-> G, S -4-> G'",
        "\u201cS -1-> A -2-> G, S -4-> G\u201d",
        "```\n'S' -> \"A\" -2-> G\nS -4-> G, S -4-> G\n```",
    ],
)
def test_one_graph_may_be_written_in_many_ways(text):
    graph = read(text)
    assert (graph.edges, graph.start, graph.goals, graph.h) == (USUAL, "S", ["G"], {})
    assert list(graph.moves("S")) == ["A", "G"]


@pytest.mark.parametrize("arrow", ["-2-", "--2--", "<-2->", "- 2 -", "<-(2)->"])
def test_an_edge_with_no_head_or_two_runs_both_ways(arrow):
    assert read(f"S {arrow} G").edges == {"S": {"G": 2}, "G": {"S": 2}}


def test_a_node_may_be_called_h():
    graph = read("H => G, heuristic: H=2 G=1, goal G or H")
    assert (graph.h, graph.goals) == ({"H": 2, "G": 1}, ["G", "H"])


def test_nodes_may_be_numbers_or_words():
    assert read("1 -> 2 -.5-> 3").edges == {"1": {"2": 1}, "2": {"3": 0.5}, "3": {}}
    assert list(read("1 -- 2 -- 3").edges) == list(read("1->2 2->3").edges) == ["1", "2", "3"]
    assert list(read("Köln -> S' -> h -> 北京").edges) == ["Köln", "S'", "h", "北京"]
    assert list(read("total -> end, end -> to, h -> toy").edges)[-2:] == ["h", "toy"]


@pytest.mark.parametrize(
    "text",
    [
        "S -> A -> G, h(S) = 2, h(A) = 0.5",
        "h[S]:2 h[A]=1/2; S -> A -> G",
        "S -> A -> G; h: S=2 A=.5",
        "S -> A -> G\nh = {'S': 2, \"A\": 0.5}",
        "S -> A -> G, goal G, S=2, A=0.5",
        "S(h=2) -> A [h = 0.5] -> G",
        "S -> A -> G\nheuristic: S=2 A=0.5, and 0 elsewhere",
    ],
)
def test_h_may_be_written_in_many_ways(text):
    graph = read(text)
    assert (graph.h, graph.goals, list(graph.edges)) == ({"S": 2, "A": 0.5}, ["G"], list("SAG"))


@pytest.mark.parametrize(
    ("text", "start", "goals"),
    [
        ("A -> G, S -> A -> B", "S", ["G"]),
        ("S -> G1, S -> G2, S -> g", "S", ["G1", "G2"]),
        ("a -> goal, start -> a -> b", "start", ["goal"]),
        ("Arad -> Sibiu -> Bucharest", "Arad", ["Bucharest"]),
        ("S -> A -> G, start A, goal S", "A", ["S"]),
        ("start=B; goals: A, C, A -> B -> C", "B", ["A", "C"]),
        ("A -> B -> C from B to A or C", "B", ["A", "C"]),
        ("A -> B -> C, goal is B, goal = [A]", "A", ["B", "A"]),
        ("S -> A, goal G", "S", ["G"]),
        ("S -> A\nG", "S", ["G"]),
        ("S", "S", ["S"]),
    ],
)
def test_how_the_start_and_the_goals_are_chosen(text, start, goals):
    graph = read(text)
    assert (graph.start, graph.goals) == (start, goals)


@pytest.mark.parametrize(
    ("text", "words", "rest"),
    [
        ("S -1-> A -1->", "expected the name of a node after the arrow", ""),
        ("S -1,5-> G", "an arrow is written like", "-1,5-> G"),
        ("S -inf-> G", "an arrow is written like", "-inf-> G"),
        ("S -> A -1 G", "an arrow is written like", "-1 G"),
        ("S A G", "expected an arrow after S", "A G"),
        ("S -> A, B", "expected an arrow after B", ""),
        ("S -> New York", "expected an arrow after York", ""),
        ("S -> A (3)", "Write a cost like", "(3)"),
        ("S --2-> G", "cannot be negative", "--2-> G"),
        ("S -> G: -2", "must be from 0", "-2"),
        ("S -1/0-> G", "not a number", "1/0-> G"),
        ("S -1-> G, S -2-> G", "already costs 1", "-2-> G"),
        ("S -> G, h(s) = 1", "no node s. Did you mean S?", "s) = 1"),
        ("S -> G, h(S) = x", "expected the h of S", "x"),
        ("S -> G, h(S) = 1, h(S) = 2", "already 1", "2"),
        ("S -> G, goal Z", "no node Z", "Z"),
        ("S -> G, start S, start G", "only one", "G"),
        ("S -> G\nS -> \x1b", "line 2: expected the name", "?"),
    ],
)
def test_an_error_points_at_its_place(text, words, rest):
    with pytest.raises(KitError) as raised:
        read(text)
    message, line, pointer = str(raised.value).split("\n")
    assert message.startswith("--graph") and words in message
    assert line[pointer.index("^") :] == rest


@pytest.mark.parametrize("text", ["", " , ", "goal G", " -> ".join(map(str, range(1001)))])
def test_no_graph_or_a_huge_one_is_refused(text):
    with pytest.raises(KitError, match=r"no graph in it|at most 1,000 nodes"):
        read(text)


def problems(part, kind):
    groups = json.loads((ROOT / f"data/golden/public/{part}.json").read_bytes())["groups"]
    found = [case["problem"] for cases in groups.values() for case in cases]
    found = [dict(problem) for problem in found if problem.get("kind") == kind]
    assert found
    return [{key: value for key, value in each.items() if key != "kind"} for each in found]


def test_every_graph_that_a_report_draws_can_be_pasted():
    for fields in problems("bfs", "graph") + problems("best_first", "graph"):
        drawn = Graph(**fields)
        graph = read(drawn.draw())
        assert {node: moves for node, moves in graph.edges.items() if moves} == drawn.edges
        assert (graph.start, graph.goals) == (drawn.start, drawn.goals)
        assert all(graph.estimate(node) == drawn.estimate(node) for node in graph.edges)
        assert read(graph.draw()).edges == graph.edges


def test_so_can_those_of_the_exploring_unit():
    for drawn in (Drawn(**fields) for fields in problems("explore", "Drawn")):
        leaving = {str(n): {str(m): c for m, c in out} for n, out in drawn.leaving.items()}
        has_twin_edges = any(len(dict(out)) < len(out) for out in drawn.leaving.values())
        if "nodes" not in drawn.draw() and not has_twin_edges:
            assert read(drawn.draw()).edges == leaving


def test_any_text_gives_a_graph_or_a_clear_error():
    pieces = [*"SAG12-><=:,;()[]{}'\"h./# \n", "->", " -1-> ", "goal ", "start ", "h(", "e9", "٣"]
    draw, graphs = random.Random(1), 0
    for _ in range(3000):
        try:
            graph = read("S -> A" + "".join(draw.choices(pieces, k=draw.randrange(7))))
        except KitError:
            continue
        graphs += 1
        assert {graph.start, *graph.goals, *graph.h} <= graph.edges.keys()
    assert graphs > 300
