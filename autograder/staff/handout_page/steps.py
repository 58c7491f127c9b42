"""A run's steps as a Markdown table, for print and for a reader who cannot use the player."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from autograder.rules import Rules


class _Seen(NamedTuple):
    name: str
    g: float
    h: float


def steps_in_words(data: dict[str, Any], rules: Rules) -> str:
    """`data` is that of a `Picture`."""
    if data["view"] == "tree":
        table, ending = _visits(data), f"Result: {data['outcome']}."
    else:
        path = f"The path is {' '.join(data['path'])}." if data["path"] else "There is no path."
        table = _expansions(data, rules)
        ending = f"Result: {data['outcome']}." if "outcome" in data else path
    return f"{_markdown(table)}\n\n{ending}"


def _expansions(data: dict[str, Any], rules: Rules) -> list[list[str]]:
    order = data["order"]

    def sightings(numbers: Sequence[Any]) -> list[_Seen]:
        triples = zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True)
        return [_Seen(data["identities"][number], g, h) for number, g, h in triples]

    def measure(seen: _Seen) -> float:
        return {"f": seen.g + seen.h, "g": seen.g, "h": seen.h}.get(order, 0)

    def label(seen: _Seen) -> str:
        return f"{seen.name} {measure(seen):g}" if is_measured else seen.name

    def turn(seen: _Seen) -> tuple[float, ...]:
        age = created.index(seen)
        return rules.rank(measure(seen), seen.h, age) if order == "f" else (measure(seen), age)

    is_measured = order in ("f", "g", "h")
    created = sightings(data["start"])
    best = {seen.name: seen for seen in created}
    waiting = dict(best)
    frontier = f"Frontier afterwards{f', with {order}' if is_measured else ''}"
    rows = [["Step", "Expand", "Its neighbours", frontier]]
    for number, step in enumerate(data["steps"], 1):
        current, *neighbors = sightings(step)
        best.setdefault(current.name, current)  # A search may begin in several places.
        waiting.pop(current.name, None)
        created += neighbors
        for seen in neighbors:
            if seen.name not in best or (order in ("f", "g") and seen.g < best[seen.name].g):
                best[seen.name] = waiting[seen.name] = seen
        names = ", ".join(seen.name for seen in neighbors) or "none"
        after = ", ".join(map(label, sorted(waiting.values(), key=turn))) or "empty"
        rows.append([str(number), label(current), names, after])
    return rows if data["hasFrontier"] else [row[:-1] for row in rows]


def _visits(data: dict[str, Any]) -> list[list[str]]:
    """A row for each node, in the order in which the search comes to them."""
    before, between, after = data["nameFormat"]
    routes: list[list[str]] = []
    for parent, move, *_ in data["nodes"]:
        routes.append([] if parent is None else [*routes[parent], str(move)])
    marks: dict[tuple[int, str], list[str]] = defaultdict(list)
    for _, node, kind, text in data["marks"]:
        marks[node, kind].append(text.replace("\n", ", "))

    rows = [["Node", "Bounds on arrival", "Bounds on leaving", "Result"]]
    for node in dict.fromkeys(node for node, _ in data["steps"]):
        bounds = marks[node, "bounds"] or [""]
        results = [*marks[node, "verdict"], *marks[node, "read"], *marks[node, "value"]]
        result = "solution" if "solution" in marks[node, "look"] else "".join(results[-1:])
        name = f"`{before}{between.join(routes[node])}{after}`"
        rows.append([name, bounds[0], bounds[-1] if len(bounds) > 1 else "", result])
    used = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*used, strict=True)]


def _markdown(rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in rows]
    return "\n".join([*lines[:1], "|---" * len(rows[0]) + "|", *lines[1:]])


def _cell(text: str) -> str:
    return text.replace("|", r"\|").replace("<", r"\<")
