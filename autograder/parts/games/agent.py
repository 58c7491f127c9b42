"""One of the student's searches as a player, in this process, for main.py."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from autograder.parts.games.probes import WatchedGame, run_search
from autograder.parts.games.problems import Game
from autograder.student.failures import explain, todo_in
from autograder.student.workspace import Workspace


@dataclass
class Decision:
    status: str = "solved"  # Or "wrong", "todo" or "crashed". Solved means legal, not best.
    value: float | None = None
    move: Any = None
    leaves: int = 0
    reads: list[str] = field(default_factory=list)
    seconds: float = 0
    message: str = ""

    def summary(self) -> str:
        leaves = f"{self.leaves:,} {'leaf' if self.leaves == 1 else 'leaves'}"
        return f"value {self.value:.10g}, from {leaves} in {self.seconds:.2f} s"


@dataclass(frozen=True)
class Agent:
    workspace: Workspace
    function: str
    given_evaluation: bool

    def decide(self, game: Game, state: Any, depth: int | None) -> Decision:
        watched = WatchedGame(game, step=lambda: None)
        search = self.workspace.student("games", self.function)
        evaluate: Callable[[Any], float] = game.estimate
        if depth is not None and not self.given_evaluation:
            evaluate = partial(self.workspace.student("games", "score_lines"), watched)
        began = time.perf_counter()
        try:
            answer = run_search(search, watched, state, depth, evaluate)
        except BrokenPipeError:
            raise
        except (Exception, SystemExit) as error:
            return Decision("todo" if todo_in(error) else "crashed", message=explain(error))
        seconds = time.perf_counter() - began
        legal: list[Any] = (depth != 0 and game.moves(state)) or [None]
        if fault := _fault(answer, legal):
            return Decision("wrong", message=f"{self.function} returned {fault}.")
        move = legal[legal.index(answer["move"])]
        value = answer["value"] + 0.0  # A negamax gives -0.0 for a draw.
        return Decision("solved", value, move, watched.leaves, watched.reads, seconds)


def _fault(answer: dict[str, Any], legal: list[Any]) -> str:
    if "instead" in answer:
        return f"{answer['instead']}; it should return (value, move)"
    if isinstance(answer["value"], str):
        return f"{answer['value']} as the value, which should be a finite number"
    if (move := answer["move"]) not in legal:
        shown = f"{move:g}" if isinstance(move, float) else repr(move)
        return f"the move {shown}, which is not one of {legal}"
    return ""
