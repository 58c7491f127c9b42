"""Recording a search that walks a tree, such as a game's, for the replay."""

from typing import Literal

from autograder.probes.recorder import Recorder

Mark = Literal[
    "read",  # The number that was read at a leaf.
    "value",  # What the student's call for this node returned.
    "bounds",  # Their alpha and beta there.
    "verdict",  # What the problem said of it, such as "not viable".
    "look",  # "dead" or "solution".
]
ROOT = 0


class TreeWalk:
    """Numbers the nodes of a tree, and notes where the search is and what it finds there.

    ["node", parent, move, shape, label]    the next node; the root has no parent
    ["begin", node, doing]                  a step at that node
    ["mark", node, kind, text]              true of the node from this step on
    ["wrong", why]                          this step breaks a rule of the handout
    """

    def __init__(self, recorder: Recorder, shape: str = "", label: str = "") -> None:
        """A `shape` is "max", "min" or empty. A `label` is shown even if it never comes."""
        self.recorder = recorder
        self.here: int | None = None
        self._children: dict[tuple[int, str | int], int] = {}
        self._marks: dict[tuple[int, Mark], str] = {}
        self._visited: set[int] = set()
        recorder.note(["node", None, "", shape, label])

    def child(self, parent: int, move: str | int, shape: str = "", label: str = "") -> int:
        """The number of the node that this move leads to."""
        if (parent, move) not in self._children:
            self._children[parent, move] = len(self._children) + 1
            self.recorder.note(["node", parent, move, shape, label])
        return self._children[parent, move]

    def has_visited(self, node: int) -> bool:
        return node in self._visited

    def visit(self, node: int) -> None:
        """Begin a step, unless the search is there already."""
        if node != self.here:
            self.recorder.begin(node, "Back at" if node in self._visited else "Trying")
            self.here = node
            self._visited.add(node)

    def mark(self, node: int, kind: Mark, text: str) -> None:
        if self._marks.get((node, kind)) != text:
            self._marks[node, kind] = text
            self.recorder.note(["mark", node, kind, text])

    def blame(self, why: str) -> None:
        self.recorder.note(["wrong", why])
