"""--human: a game in the terminal against the student's search."""

import sys
from typing import Any

from autograder.errors import KitError
from autograder.parts.games.agent import Agent
from autograder.parts.games.problems import Board, Game, Question, Tree, game_of

_UNDO, _QUIT = "undo", "quit"


def play(asked: Question, agent: Agent, human_first: bool) -> int:
    """Returns the exit status."""
    game = game_of(asked)
    if asked.get("depth") == 0:
        raise KitError("a search of depth 0 makes no move; give --depth")
    state, human_is_max = game.start, game.is_max_turn(game.start) == human_first
    sides = ("X (MAX)", "O (MIN)") if isinstance(game, Board) else ("MAX", "MIN")
    print(f"You are {sides[not human_is_max]}, and your {agent.function} is {sides[human_is_max]}.")
    print("Type a move and press Enter; u takes back your last move, and q quits.")
    earlier_turns: list[Any] = []
    while not game.is_over(state):
        if game.is_max_turn(state) != human_is_max:
            decision = agent.decide(game, state, asked.get("depth"))
            if decision.message:
                print(decision.message, file=sys.stderr)
                return 1
            print(f"Your {agent.function} plays {decision.move}: {decision.summary()}")
            state = game.result(state, decision.move)
        elif (move := _ask(game, state)) == _QUIT:
            print("Game abandoned.")
            return 0
        elif move != _UNDO:
            earlier_turns.append(state)
            state = game.result(state, move)
        elif earlier_turns:
            state = earlier_turns.pop()
        else:
            print("There is no move to take back.")
    utility = game.utility(state)
    winner = "You win" if (utility > 0) == human_is_max else f"Your {agent.function} wins"
    ending = "The game is over" if isinstance(game, Tree) else winner if utility else "A draw"
    print(f"\n{game.draw(state)}\n{ending}: the utility is {utility}.")
    return 0


def _ask(game: Game, state: Any) -> Any:
    """A legal move, _UNDO or _QUIT."""
    moves = {str(move): move for move in sorted(game.moves(state))}
    answers = {"u": _UNDO, _UNDO: _UNDO, "q": _QUIT, _QUIT: _QUIT, **moves}
    print(f"\n{game.draw(state)}")
    while True:
        try:
            typed = input(f"Your move ({' '.join(moves)}): ").strip().lower()
        except EOFError:
            print()
            return _QUIT
        if typed in answers:
            return answers[typed]
        print(f"{typed[:20]!r} is not one of the legal moves.")
