"""The 8-puzzle, played by hand."""

import pygame

from autograder.problems import Puzzle
from autograder.student.gui.window import (
    ARROWS,
    COLOR_BLIND,
    FLOOR,
    INK,
    STANDARD,
    WALL,
    Color,
    Window,
)
from autograder.student.puzzle_distances import PuzzleDistances

_TILE, _GAP = 120, 8
_SIDE = 3 * _TILE + 4 * _GAP
_IN_PLACE = (214, 228, 250)
_KEY_HELP = "Arrows or 1-8: slide a tile    H: hints    U: undo    R: restart    Esc: quit"


def play_puzzle(puzzle: Puzzle, distances: PuzzleDistances, altcolor: bool, fps: int) -> list[str]:
    """Returns the boards that the player went through."""
    path, show_hints = [puzzle.start], False
    hint_color = (COLOR_BLIND if altcolor else STANDARD).path[-1]
    with Window(f"8-puzzle {puzzle.start}: the goal is 012 345 678", (_SIDE, _SIDE), fps) as window:
        while window.is_open:
            for key in window.keys_pressed():
                if key == pygame.K_h:
                    show_hints = not show_hints
                elif key == pygame.K_r:
                    del path[1:]
                elif key in (pygame.K_u, pygame.K_BACKSPACE):
                    path = path[:-1] or path
                elif not puzzle.is_solved_by(path):
                    board = _after_sliding(puzzle, path[-1], _tile_meant_by(key, path[-1]))
                    path += [board] if board else []
            hints = helpful_tiles(puzzle, path[-1], distances) if show_hints else ""
            status = _status(puzzle, path, distances, show_hints)
            window.show(_picture(path[-1], hints, hint_color), status, _KEY_HELP)
    return path


def helpful_tiles(puzzle: Puzzle, board: str, distances: PuzzleDistances) -> str:
    """The tiles that bring the goal nearer when they slide."""
    left = distances.get(board) or 0
    boards = {tile: _after_sliding(puzzle, board, tile) for tile in "12345678"}
    return "".join(
        tile for tile, after in boards.items() if after and distances.get(after) == left - 1
    )


def _tile_meant_by(key: int, board: str) -> str:
    """The tile with that number, or the one that would slide that way; else the blank."""
    if key in ARROWS:
        down, right = ARROWS[key]
        return dict(enumerate(board)).get(board.index("0") - 3 * down - right, "0")
    return chr(key) if pygame.K_1 <= key <= pygame.K_8 else "0"


def _after_sliding(puzzle: Puzzle, board: str, tile: str) -> str | None:
    after = board.translate(str.maketrans("0" + tile, tile + "0"))
    return after if puzzle.step_cost(board, after) else None


def _status(puzzle: Puzzle, path: list[str], distances: PuzzleDistances, show_hints: bool) -> str:
    parts = [f"{'Solved! ' if puzzle.is_solved_by(path) else ''}Moves: {len(path) - 1}"]
    if (optimum := distances.get(puzzle.start)) is None:
        parts += ["No hints: their table is missing"] if show_hints else []
    else:
        parts.append(f"Optimum: {optimum}")
        parts += [f"To go: {distances.get(path[-1])}"] if show_hints else []
    return "      ".join(parts)


def _picture(board: str, hints: str, hint_color: Color) -> pygame.Surface:
    picture = pygame.Surface((_SIDE, _SIDE), pygame.SRCALPHA)
    pygame.draw.rect(picture, WALL, picture.get_rect(), border_radius=14)
    font = pygame.font.Font(None, _TILE * 2 // 3)
    for square, tile in enumerate(board):
        if tile != "0":
            top, left = (_GAP + index * (_TILE + _GAP) for index in divmod(square, 3))
            face = pygame.Rect(left, top, _TILE, _TILE)
            color = _IN_PLACE if int(tile) == square else FLOOR
            pygame.draw.rect(picture, color, face, border_radius=8)
            if tile in hints:
                pygame.draw.rect(picture, hint_color, face, width=10, border_radius=8)
            label = font.render(tile, True, INK)
            picture.blit(label, label.get_rect(center=(face.centerx, face.centery + 3)))
    return picture
