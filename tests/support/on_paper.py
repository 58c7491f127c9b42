"""Reading the quiz and the practice page as a student does, and solving what they show.

A drawing is read from where its lines and labels are. The solvers share no code with the kit.
"""

import heapq
import math
import re
from collections import deque

import networkx as nx
from bs4 import BeautifulSoup


def soup_of(text):
    return BeautifulSoup(text, "html.parser")


def points(text):
    return [(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", text)]


def place_of(shape):
    return points(shape["transform"])[0]


def read_graph(svg):
    """Its nodes have `place` and, if it is shown, `h`. Its edges have `cost` and `label`."""
    graph = nx.DiGraph()
    for node in svg.select(".node"):
        name, *rest = (text.get_text() for text in node.select("text"))
        graph.add_node(name, place=place_of(node), h=int(rest[0][2:]) if rest else None)

    def nearest(point):
        return min(graph, key=lambda name: math.dist(point, graph.nodes[name]["place"]))

    for arrow in svg.select(".arrow"):
        tail, tip = points(arrow.path["d"])[0], points(arrow.polygon["points"])[0]
        label = arrow.find("text")
        graph.add_edge(nearest(tail), nearest(tip), cost=int(label.string), label=place_of(label))
    return graph


def read_tree(svg):
    """Nested lists of numbers, from left to right."""
    nodes = {place_of(node): node for node in svg.select(".node")}
    branches = [points(branch["d"]) for branch in svg.select(".branch")]

    def below(place):
        children = sorted(lower for upper, lower in branches if upper == place)
        return list(map(below, children)) if children else int(nodes[place].get_text())

    return below(min(nodes, key=lambda place: place[1]))


def tie_break_in(rules):
    said = re.search(r"On a tie, it takes (.*?)\.", rules)[1]
    return {
        "the one that joined the frontier first": "older",
        "the one that joined the frontier last": "newer",
        "the one with the lower h, or else the one that joined the frontier first": "lower_h",
    }[said]


def path_to_goal(parents):
    path = ["G"]
    while path[0] != "S":
        path.insert(0, parents[path[0]])
    return path


def bfs(graph):
    """Each state that is taken, with the frontier afterwards; and the path."""
    queue, parents, rows = deque("S"), {"S": None}, []
    while not rows or rows[-1][0] != "G":
        state = queue.popleft()
        for near in sorted(set(graph[state]) - set(parents)):
            parents[near] = state
            queue.append(near)
        rows.append((state, sorted(queue)))
    return rows, path_to_goal(parents)


def a_star(graph, tie_break):
    """The same, as a student's program does it: with a heap that keeps stale entries."""
    h = dict(graph.nodes(data="h"))
    heap, best, parents, rows, created = [((), 0, "S")], {"S": 0}, {}, [], 0
    while not rows or rows[-1][0] != "G":
        _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        for near in sorted(graph[state]):
            cost, created = g + graph[state][near]["cost"], created + 1
            if cost < best.get(near, math.inf):
                best[near], parents[near] = cost, state
                tie = {"older": created, "newer": -created, "lower_h": (h[near], created)}
                heapq.heappush(heap, ((cost + h[near], tie[tie_break]), cost, near))
        rows.append((state, sorted(f"{at} {g + h[at]}" for _, g, at in heap if g == best[at])))
    return rows, path_to_goal(parents)


def failures_of_h(graph):
    """The states where it is not admissible, and the edges where it is not consistent."""
    h = dict(graph.nodes(data="h"))
    true_cost = nx.shortest_path_length(graph, target="G", weight="cost")
    edges = [(at, to) for at, to, cost in graph.edges(data="cost") if h[at] > cost + h[to]]
    return sorted(name for name in graph if h[name] > true_cost[name]), sorted(edges)


def leaves_of(tree):
    return [tree] if isinstance(tree, int) else [leaf for it in tree for leaf in leaves_of(it)]


def leaves_read(tree):
    """By alpha-beta, written as negamax."""
    read = []

    def negamax(node, alpha, beta, sign):
        if isinstance(node, int):
            read.append(node)
            return sign * node
        for child in node:
            alpha = max(alpha, -negamax(child, -beta, -alpha, -sign))
            if alpha >= beta:
                break
        return alpha

    negamax(tree, -math.inf, math.inf, 1)
    return read


# For a browser: the texts of one drawing that cover each other, or a shape that is not their own.
COLLISIONS = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const meet = (one, other) => {
    const [a, b] = [one, other].map((shape) => shape.getBoundingClientRect());
    const slack = a.height / 8;  // A line of text is taller than its letters.
    return a.left < b.right && b.left < a.right
      && a.top + slack < b.bottom && b.top < a.bottom - slack;
  };
  const [texts, nodes] = ["text", ".node"].map((kind) => [...svg.querySelectorAll(kind)]);
  return texts
    .filter((text) => [...texts, ...nodes].some((it) => !it.contains(text) && meet(text, it)))
    .map((text) => text.textContent);
})"""
