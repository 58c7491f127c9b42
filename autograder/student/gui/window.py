"""What the maze window and the puzzle window share: colours, the frame and the keys."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import pygame

from autograder.errors import KitError

Color = tuple[int, int, int]

BACKGROUND, INK, FAINT_INK = (250, 249, 246), (35, 42, 56), (96, 104, 118)
WALL, FLOOR = (52, 62, 82), (255, 255, 255)
ARROWS = {
    pygame.K_UP: (-1, 0),
    pygame.K_DOWN: (1, 0),
    pygame.K_LEFT: (0, -1),
    pygame.K_RIGHT: (0, 1),
}
_MARGIN, _BAR_HEIGHT, _NARROWEST = 16, 56, 540
_UNSEEN_DRIVERS = "dummy", "offscreen"


@dataclass(frozen=True)
class Palette:
    path: tuple[Color, Color, Color]  # At the start, midway and at the end.
    expanded: tuple[Color, Color]  # Once, and many times.
    player: Color
    goal: Color


STANDARD = Palette(
    path=((220, 38, 38), (240, 170, 20), (22, 163, 74)),
    expanded=((214, 228, 250), (160, 188, 238)),
    player=(29, 78, 216),
    goal=(147, 51, 234),
)
# Blue to orange, getting lighter as it goes, so that it reads without telling red from green.
COLOR_BLIND = Palette(
    path=((0, 70, 150), (86, 160, 220), (245, 165, 0)),
    expanded=((230, 230, 230), (180, 180, 180)),
    player=(0, 70, 150),
    goal=(0, 0, 0),
)


def blend(colors: Sequence[Color], fraction: float) -> pygame.Color:
    """The colour that far, from 0 to 1, along a gradient through `colors`."""
    place = fraction * (len(colors) - 1)
    index = min(int(place), len(colors) - 2)
    return pygame.Color(colors[index]).lerp(colors[index + 1], place - index)


def connect_to_display() -> None:
    """Raise KitError if there is no screen to open a window on."""
    no_display = KitError(
        "There is no display to open a window on. "
        "Use --replay FILE.html or, for a maze, --save_maze FILE.png."
    )
    is_chosen = bool(os.environ.get("SDL_VIDEODRIVER"))
    has_desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and not (is_chosen or has_desktop):
        raise no_display
    try:
        pygame.display.init()
    except pygame.error:
        raise no_display from None
    # Failing to find a screen, SDL falls back on drawing where nobody can see.
    if not is_chosen and pygame.display.get_driver() in _UNSEEN_DRIVERS:
        raise no_display


def room_for_picture() -> tuple[int, int]:
    """The largest picture whose window still fits the screen."""
    width, height = pygame.display.get_desktop_sizes()[0]
    return width * 9 // 10 - 2 * _MARGIN, height * 85 // 100 - 2 * _MARGIN - _BAR_HEIGHT


class Window:
    """A picture above two lines of text. Use it in a `with` statement."""

    def __init__(self, title: str, picture_size: tuple[int, int], fps: int) -> None:
        pygame.font.init()
        width, height = _shrunk_to_fit(picture_size, room_for_picture())
        size = max(width + 2 * _MARGIN, _NARROWEST), height + 2 * _MARGIN + _BAR_HEIGHT
        pygame.display.set_mode(size, pygame.RESIZABLE)
        pygame.display.set_caption(title)
        pygame.key.set_repeat(220, 60)
        self.is_open = True
        self.is_seen = pygame.display.get_driver() not in _UNSEEN_DRIVERS
        self._fps, self._clock = fps, pygame.time.Clock()
        self._large, self._small = pygame.font.Font(None, 28), pygame.font.Font(None, 21)

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *error: object) -> None:
        pygame.display.quit()

    def keys_pressed(self) -> list[int]:
        """The keys pressed since the last call. Esc, Q and the close button close the window."""
        keys = []
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key in (pygame.K_ESCAPE, pygame.K_q):
                self.is_open = False
            elif key is not None:
                keys.append(key)
        return keys

    def show(self, picture: pygame.Surface, status: str, key_help: str) -> None:
        """Draw one frame, and wait until the next is due."""
        screen = pygame.display.get_surface()
        assert screen is not None
        screen.fill(BACKGROUND)
        area = screen.get_rect().inflate(-2 * _MARGIN, -2 * _MARGIN)
        area.height -= _BAR_HEIGHT
        if (size := _shrunk_to_fit(picture.get_size(), area.size)) != picture.get_size():
            picture = pygame.transform.smoothscale(picture, size)
        screen.blit(picture, picture.get_rect(center=area.center))
        font = self._large if self._large.size(status)[0] <= area.width else self._small
        screen.blit(font.render(status, True, INK), (_MARGIN, area.bottom + 14))
        screen.blit(self._small.render(key_help, True, FAINT_INK), (_MARGIN, area.bottom + 42))
        pygame.display.flip()
        self._clock.tick(self._fps)


def _shrunk_to_fit(size: tuple[int, int], room: tuple[int, int]) -> tuple[int, int]:
    factor = min(1, room[0] / size[0], room[1] / size[1])
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))
