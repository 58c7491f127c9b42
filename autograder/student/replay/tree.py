"""The picture of a search that walks a tree. `TreeWalk` describes its notes."""

from collections.abc import Callable
from typing import Any

from autograder.student.replay.page import Blame, Notes, Picture
from autograder.student.runner import count_of

_MOST_DRAWINGS = 5000  # Later nodes are shown by their names.


def picture_of_tree(
    notes: Notes,
    draw: Callable[[list[Any]], str],
    name_format: tuple[str, str, str],
    legend: str,
    outcome: str,
) -> Picture:
    """`draw` takes the moves that lead to a node.

    A node's name is those moves, with the three texts of `name_format` before, between and after.
    """
    nodes: list[Any] = []
    steps: list[Any] = []
    marks: list[Any] = []
    wrong = None
    for note in notes:
        match note:
            case ["node", None, "", str(), str()] if not nodes:
                nodes.append(note[1:])
            case ["node", int(parent), int() | str(), str(), str()] if parent in range(len(nodes)):
                nodes.append(note[1:])
            case ["begin", int(node), str(doing)] if node in range(len(nodes)):
                steps.append([node, doing])
            case ["mark", int(node), str(kind), str(text)] if node in range(len(nodes)):
                marks.append([len(steps), node, kind, text])
            case ["wrong", str(why)]:
                wrong = wrong or Blame(len(steps), why)
    visited = list(dict.fromkeys(node for node, _ in steps))
    data = {
        "view": "tree",
        "nodes": nodes or [[None, "", "", ""]],  # The student's file could not be imported.
        "steps": steps,
        "marks": marks,
        "drawings": {at: draw(_moves_to(at, nodes)) for at in [0, *visited[:_MOST_DRAWINGS]]},
        "nameFormat": name_format,
        "legend": legend,
        "outcome": outcome,
    }
    over = "over " if ["cut"] in notes else ""
    return Picture(data, f"{over}{count_of(len(visited), 'node')} visited", wrong)


def _moves_to(node: int, nodes: list[Any]) -> list[Any]:
    moves = []
    while node:
        node, move, *_ = nodes[node]
        moves.append(move)
    return moves[::-1]
