"""The maze and puzzle windows, driven by key events through main.py."""

import json
import sys

import pygame
import pytest

from autograder.student.gui.window import COLOR_BLIND, STANDARD
from tests.support.main_runner import SOLUTION, best_first, run_main, variation

# Runs main.py. After each frame it notes what was shown and puts the next key on SDL's queue.
DRIVER = """
import json, os, runpy, sys, threading
import pygame
from autograder.student.gui.window import Window

keys, frames, show = os.environ["KEYS"].split(), [], Window.show

def show_then_press(window, picture, status, key_help):
    window.is_seen = True
    show(window, picture, status, key_help)
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    if window.is_open:
        screen = pygame.display.get_surface()
        frames.append([status, screen.get_size(), pygame.display.get_desktop_sizes()[0]])
        pygame.image.save(screen, "screen.bmp")
        key = pygame.key.key_code(keys.pop(0) if keys else "escape")
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))

Window.show = show_then_press
del sys.argv[0]
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
finally:
    with open("frames.json", "w") as file:
        json.dump(frames, file)
"""
MAZE = "%%%%%%\n%P  .%\n% %%%%\n%.%%%%\n%%%%%%\n"
NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "SDL_VIDEODRIVER": None}


class Session:
    def __init__(self, folder, keys, *flags, maze=MAZE, code=SOLUTION):
        if maze:
            (folder / "maze").write_text(maze)
            flags = "--maze_file", "maze", *flags
        variables = {"KEYS": keys, "SDL_VIDEODRIVER": "dummy", "PYTHONPATH": SOLUTION.parent}
        self.result = run_main(
            *flags, "--fps", 1000, code=code, python=["-c", DRIVER], cwd=folder, **variables
        )
        self.frames = json.loads((folder / "frames.json").read_text())
        assert self.frames, self.result.stderr
        self.statuses = [" ".join(status.split()) for status, *_ in self.frames]
        self.screen = pygame.image.load(folder / "screen.bmp")

    def area_of(self, color):
        return pygame.mask.from_threshold(self.screen, color, (1, 1, 1, 255)).count()


def test_walking_counts_moves_and_shows_the_optimum(tmp_path):
    session = Session(tmp_path, "up down down up up right right right left", "--human")
    assert session.statuses[1] == "Moves: 0 Goals left: 2 Optimum, by your search: 7"
    assert session.statuses[3].startswith("Moves: 2 Goals left: 1")
    assert session.statuses[-1].startswith("Moves: 7 Solved!")
    assert session.result.stdout.endswith("Solved in 7 moves.\n")


def test_walking_needs_no_search_and_can_be_undone(tmp_path):
    code = variation(tmp_path, best_first("raise NotImplementedError('TODO(III)')"))
    session = Session(tmp_path, "u right right u r", "--human", code=code)
    assert session.statuses == [f"Moves: {moves} Goals left: 2" for moves in (0, 0, 1, 2, 1, 0)]
    assert (session.result.returncode, session.result.stderr) == (0, "")


@pytest.mark.parametrize(("flags", "palette"), [([], STANDARD), (["--altcolor"], COLOR_BLIND)])
def test_the_animation_shows_expansions_and_then_the_path(tmp_path, flags, palette):
    session = Session(tmp_path, "x space x right return", "--show_maze_vis", *flags, maze="P    .")
    assert session.statuses == [
        *(f"Expanding: {count} of 5" for count in (0, 1, 2, 2, 3)),
        "5 states expanded. 5 moves",
    ]
    assert all(map(session.area_of, [palette.path[0], palette.path[-1], palette.expanded[0]]))
    assert bool(session.area_of(STANDARD.path[0])) == (palette is STANDARD)


@pytest.mark.parametrize(("width", "height"), [(1000, 3), (3, 1000), (61, 41)])
def test_a_large_maze_fits_the_screen(tmp_path, width, height):
    maze = "\n".join(["P." + "%" * (width - 2), *["%" * width] * (height - 1)])
    _, window, desktop = Session(tmp_path, "", "--human", "--scale", 50, maze=maze).frames[0]
    assert window[0] <= desktop[0] and window[1] <= desktop[1]


def test_the_puzzle_is_played_with_arrows_or_digits(tmp_path):
    keys = "left down 8 h right 1 3"
    session = Session(tmp_path, keys, "--human", "--puzzle", "120345678", maze=None)
    assert session.statuses[3] == "Moves: 0 Optimum: 2"  # Those three keys fit no tile.
    assert session.statuses[5] == "Moves: 1 Optimum: 2 To go: 1"
    assert session.result.stdout.endswith("Solved in 2 moves.\n")


def test_hints_mark_only_the_tiles_that_bring_the_goal_nearer(tmp_path):
    flags = "--human", "--puzzle", "102345678"
    assert Session(tmp_path, "", *flags, maze=None).area_of(STANDARD.path[-1]) == 0
    screen = Session(tmp_path, "h", *flags, maze=None).screen
    (mark,) = pygame.mask.from_threshold(screen, STANDARD.path[-1], (1,) * 3).get_bounding_rects()
    assert mark.right < screen.get_width() / 2 and mark.top < 40  # Tile 1, at the top left.


def test_a_picture_is_saved_without_a_display(tmp_path):
    (tmp_path / "maze").write_text("%%%%%%%\n%P   .%\n%%%%%%%")
    flags = "--maze_file", "maze", "--save_maze", "new/maze.png", "--scale", 20
    assert run_main(*flags, cwd=tmp_path, **NO_DISPLAY).returncode == 0
    picture = pygame.image.load(tmp_path / "new" / "maze.png")
    assert picture.get_size() == (140, 60)
    assert picture.get_at((42, 30))[:3] == STANDARD.path[0]
    assert picture.get_at((96, 30))[:3] == STANDARD.path[-1]


def test_a_picture_of_digging_shows_the_path_and_leaves_the_rock_in_view(tmp_path):
    (tmp_path / "cave").write_text("%%%%%%%\n%P % .%\n%%%%%%%")
    flags = (
        "--problem_type=Digging",
        "--maze_file",
        "cave",
        "--save_maze",
        "cave.png",
        "--scale",
        20,
    )
    assert run_main(*flags, cwd=tmp_path, **NO_DISPLAY).returncode == 0
    picture = pygame.image.load(tmp_path / "cave.png")
    assert picture.get_at((96, 30))[:3] == STANDARD.path[-1]
    assert picture.get_at((61, 21)) == picture.get_at((0, 0)) != picture.get_at((41, 21))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_one_line_says_what_to_do():
    result = run_main("--human", **NO_DISPLAY)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "--save_maze" in result.stderr


def test_without_pygame_one_line_says_what_to_do():
    result = run_main("--show_maze_vis", python=["-S"])
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "pip install pygame-ce" in result.stderr
