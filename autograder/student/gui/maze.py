"""The maze window behind --human, --show_maze_vis and --save_maze."""

import io
import math
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import pygame

from autograder.files import write_atomically
from autograder.problems.base import Cell
from autograder.student.gui import window as look
from autograder.student.gui.window import Window

Maze = Any  # The provided `maze.Maze`, which is the course's file and not the package's.

_USUAL_SCALE = 40
_SAVED_ROOM, _LARGEST_SAVED_ROOM = (1600, 1600), (8000, 8000)
_MOST_SEARCH_FRAMES, _MOST_PATH_FRAMES = 450, 90
_WALK_HELP = "Arrows: move    U: undo    R: restart    Esc: quit"
_ANIMATION_HELP = "Space: pause    Right: step    Enter: skip    R: again    Esc: quit"


class MazePicture:
    """A maze, drawn with its expanded cells and a path."""

    def __init__(self, maze: Maze, scale: int, palette: look.Palette) -> None:
        self._maze, self._scale, self._palette = maze, scale, palette
        self._times_expanded: Counter[Cell] = Counter()
        self.size = maze.size.x * scale, maze.size.y * scale
        self._floor = pygame.Surface(self.size, depth=24)
        self._floor.fill(look.WALL)
        for row in range(maze.size.y):
            for col in range(maze.size.x):
                if maze.navigable(row, col):
                    self._floor.fill(look.FLOOR, self._square((row, col)))

    def shade(self, expanded: Sequence[Cell]) -> None:
        """Mark more cells as expanded. A cell gets darker each time that its count doubles."""
        self._times_expanded.update(expanded)
        for cell in set(expanded):
            depth = min(1, math.log2(self._times_expanded[cell]) / 6)
            side = 0 if self._maze.navigable(*cell) else self._scale // 2  # Rock that is dug.
            self._floor.fill(look.blend(self._palette.expanded, depth), self._square(cell, side))

    def clear_shading(self) -> None:
        for cell in self._times_expanded:
            color = look.FLOOR if self._maze.navigable(*cell) else look.WALL
            self._floor.fill(color, self._square(cell))
        self._times_expanded.clear()

    def draw(self, path: Sequence[Cell], player: Cell, full_length: int = 0) -> pygame.Surface:
        """`full_length` is that of the whole path, if `path` is only its beginning."""
        picture = self._floor.copy()
        thickness = max(1, round(self._scale * 0.36))
        last_step = max(1, max(full_length, len(path)) - 2)
        for step, (origin, target) in enumerate(pairwise(path)):
            if math.dist(origin, target) == 1:  # An illegal jump is left as a gap.
                stroke = self._square(origin, thickness).union(self._square(target, thickness))
                color = look.blend(self._palette.path, step / last_step)
                pygame.draw.rect(picture, color, stroke, border_radius=thickness // 2)
        reached = set(path)
        for goal in self._maze.waypoints:
            self._draw_goal(picture, goal, goal in reached)
        self._draw_disc(picture, player, look.FLOOR, 0.40)
        self._draw_disc(picture, player, self._palette.player, 0.33)
        return picture

    def _draw_goal(self, picture: pygame.Surface, cell: Cell, is_reached: bool) -> None:
        box = self._square(cell, max(4, round(self._scale * 0.8)))
        diamond = box.midtop, box.midright, box.midbottom, box.midleft
        pygame.draw.polygon(picture, self._palette.goal, diamond)
        pygame.draw.aalines(picture, self._palette.goal, True, diamond)
        if is_reached and self._scale >= 8:
            self._draw_disc(picture, cell, look.FLOOR, 0.13)

    def _draw_disc(
        self, picture: pygame.Surface, cell: Cell, color: look.Color, size: float
    ) -> None:
        # Only pygame-ce has the smooth kind; a student may have the original pygame instead.
        circle = getattr(pygame.draw, "aacircle", pygame.draw.circle)
        circle(picture, color, self._square(cell).center, max(2, self._scale * size))

    def _square(self, cell: Cell, side: int = 0) -> pygame.Rect:
        """The cell's square, or one of another `side` with the same centre."""
        side = side or self._scale
        top, left = (index * self._scale + (self._scale - side) // 2 for index in cell)
        return pygame.Rect(left, top, side, side)


class MazeViewer:
    def __init__(self, maze: Maze, title: str, options: Namespace) -> None:
        self._maze, self._title, self._scale, self._fps = maze, title, options.scale, options.fps
        self._palette = look.COLOR_BLIND if options.altcolor else look.STANDARD
        self.optimum: int | None = None  # May be set while the window is open.

    def save(self, file: Path, expanded: Sequence[Cell], path: Sequence[Cell]) -> None:
        """Write a picture of a finished search. Needs no display."""
        picture = self._picture(_LARGEST_SAVED_ROOM if self._scale else _SAVED_ROOM)
        picture.shade(expanded)
        encoded = io.BytesIO()
        pygame.image.save(picture.draw(path, self._maze.start), encoded, file.suffix.lower())
        write_atomically(file, encoded.getvalue())

    def walk(self) -> list[Cell]:
        """Let the player walk the maze until the window closes. Returns the cells walked."""
        picture, path = self._picture(look.room_for_picture()), [self._maze.start]
        with Window(self._title, picture.size, self._fps) as window:
            while window.is_open:
                for key in window.keys_pressed():
                    path = self._after_key(key, path)
                window.show(picture.draw(path, path[-1]), self._walk_status(path), _WALK_HELP)
        return path

    def animate(self, expanded: Sequence[Cell], path: Sequence[Cell], result: str) -> None:
        """Show the expansions in order, then the path, then wait for the window to be closed."""
        picture = self._picture(look.room_for_picture())
        frames = [(count, 0) for count in _counts_up_to(len(expanded), _MOST_SEARCH_FRAMES)]
        frames += [(len(expanded), count) for count in _counts_up_to(len(path), _MOST_PATH_FRAMES)]
        frame, last, shaded, is_paused = 0, len(frames) - 1, 0, False
        with Window(self._title, picture.size, self._fps) as window:
            while window.is_open:
                searched, walked = frames[frame]
                if searched < shaded:
                    picture.clear_shading()
                    shaded = 0
                picture.shade(expanded[shaded:searched])
                shaded = searched
                is_searching = searched < len(expanded)
                here = expanded[searched - 1] if searched and is_searching else self._maze.start
                status = f"Expanding: {searched:,} of {len(expanded):,}" if is_searching else result
                window.show(picture.draw(path[:walked], here, len(path)), status, _ANIMATION_HELP)
                if frame == last and not window.is_seen:
                    return  # Nobody could close it.
                frame += not is_paused
                for key in window.keys_pressed():
                    if key == pygame.K_SPACE:
                        is_paused = not is_paused
                    jumps = {pygame.K_RIGHT: frame + 1, pygame.K_RETURN: last, pygame.K_r: 0}
                    frame = jumps.get(key, frame)
                frame = min(frame, last)

    def _picture(self, room: tuple[int, int]) -> MazePicture:
        largest = min(room[0] // self._maze.size.x, room[1] // self._maze.size.y)
        scale = max(1, min(self._scale or _USUAL_SCALE, largest))
        return MazePicture(self._maze, scale, self._palette)

    def _goals_left(self, path: Sequence[Cell]) -> int:
        return len(set(self._maze.waypoints).difference(path))

    def _after_key(self, key: int, path: list[Cell]) -> list[Cell]:
        if key == pygame.K_r:
            return path[:1]
        if key in (pygame.K_u, pygame.K_BACKSPACE):
            return path[:-1] or path
        if key in look.ARROWS and self._goals_left(path):
            (row, col), (down, right) = path[-1], look.ARROWS[key]
            if self._maze.navigable(row + down, col + right):
                return [*path, (row + down, col + right)]
        return path

    def _walk_status(self, path: Sequence[Cell]) -> str:
        left = self._goals_left(path)
        parts = [f"Moves: {len(path) - 1}", f"Goals left: {left}" if left else "Solved!"]
        if self.optimum is not None:
            parts.append(f"Optimum, by your search: {self.optimum}")
        return "     ".join(parts)


def _counts_up_to(total: int, most_frames: int) -> list[int]:
    """From 0 to `total`, by ones if that fits in the frames and else by larger steps."""
    return [*range(0, total, max(1, math.ceil(total / most_frames))), total]
