"""Part VII: exploring graphs."""

from autograder.api import HIDDEN, QUICK, Golden, Piece, Student, graded
from autograder.parts.explore.battery import expect_right


@graded("VII.1", 1.5, covers=[Piece("depth_first_search").path, Piece("path_to").path])
def test_dfs(student: Student, golden: Golden) -> None:
    """depth_first_search returns a legal path, or [] if there is none."""
    expect_right(student, "depth_first_search", golden["dfs"], thorough=True)


@graded("VII.2", 1.5)
def test_dfs_deep(student: Student, golden: Golden) -> None:
    """depth_first_search goes deep first, and does not overflow the stack."""
    expect_right(student, "depth_first_search", golden["deep"])


@graded("VII.3", 2)
def test_flood_fill(student: Student, golden: Golden) -> None:
    """flood_fill returns every node that can be reached, and no other."""
    expect_right(student, "flood_fill", golden["flood"], thorough=True)


@graded("VII.4", 2)
def test_layers(student: Student, golden: Golden) -> None:
    """distance_layers puts each node in the layer of its distance."""
    expect_right(student, "distance_layers", golden["layers"], thorough=True)


@graded("VII.5", 2)
def test_bipartite(student: Student, golden: Golden) -> None:
    """is_bipartite finds an odd cycle in any piece of a graph."""
    expect_right(student, "is_bipartite", golden["bipartite"], thorough=True)


@graded("VII.6", 2, covers=[Piece("uniform_cost_search").path])
def test_uniform_cost(student: Student, golden: Golden) -> None:
    """uniform_cost_search returns a cheapest path, even in an infinite graph."""
    expect_right(student, "uniform_cost_search", golden["cheapest"], thorough=True)


@graded("VII.7", 1)
def test_road_map(student: Student, golden: Golden) -> None:
    """uniform_cost_search finds the shortest drives on the road map."""
    expect_right(student, "uniform_cost_search", golden["roads"])


@graded("VII.8", 2, covers=[Piece("greedy_search").path])
def test_greedy(student: Student, golden: Golden) -> None:
    """greedy_search always expands the waiting node of lowest h."""
    expect_right(student, "greedy_search", golden["greedy"], thorough=True)


@graded("VII.9", 2, covers=[Piece("zero_one_bfs").path])
def test_zero_one(student: Student, golden: Golden) -> None:
    """zero_one_bfs returns a cheapest path where steps cost 0 or 1."""
    expect_right(student, "zero_one_bfs", golden["zero_one"], thorough=True)


@graded("VII.10", 1.5, covers=[Piece("bidirectional_search").path])
def test_bidirectional(student: Student, golden: Golden) -> None:
    """bidirectional_search joins its two halves into a shortest path."""
    expect_right(student, "bidirectional_search", golden["meeting"], thorough=True)


@graded("VII.11", 1.5)
def test_long_ladders(student: Student, golden: Golden) -> None:
    """bidirectional_search solves long ladders, within the limit on expansions."""
    expect_right(student, "bidirectional_search", golden["ladders"])


@graded("VII.12", 0.5, QUICK, covers="tile_moves")
def test_tile_moves(student: Student, golden: Golden) -> None:
    """tile_moves gives every board that is one slide away."""
    expect_right(student, "tile_moves", golden["tile_moves"], thorough=True)


@graded("VII.13", 0.5, QUICK, covers="tile_distance")
def test_tile_distance(student: Student, golden: Golden) -> None:
    """tile_distance adds up how far each tile is from its place."""
    expect_right(student, "tile_distance", golden["tile_distance"], thorough=True)


@graded("VII.14", 1.5, covers=[Piece("ida_star").path])
def test_ida_star(student: Student, golden: Golden) -> None:
    """ida_star deepens round by round, and returns a shortest path."""
    expect_right(student, "ida_star", golden["rounds"], thorough=True)


@graded("VII.15", 1)
def test_fifteen_puzzle(student: Student, golden: Golden) -> None:
    """ida_star solves 15-puzzles with your moves and distance, within the limit."""
    expect_right(student, "ida_star", golden["puzzles"])


@graded("VII.16", 1, HIDDEN)
def test_hidden_dfs(student: Student, golden: Golden) -> None:
    """depth_first_search does the same on hidden graphs."""
    expect_right(student, "depth_first_search", golden["dfs"])


@graded("VII.17", 0.5, HIDDEN)
def test_hidden_flood_fill(student: Student, golden: Golden) -> None:
    """flood_fill does the same in a hidden cave."""
    expect_right(student, "flood_fill", golden["flood"])


@graded("VII.18", 0.5, HIDDEN)
def test_hidden_layers(student: Student, golden: Golden) -> None:
    """distance_layers does the same on hidden graphs."""
    expect_right(student, "distance_layers", golden["layers"])


@graded("VII.19", 1, HIDDEN)
def test_hidden_bipartite(student: Student, golden: Golden) -> None:
    """is_bipartite does the same on hidden graphs."""
    expect_right(student, "is_bipartite", golden["bipartite"])


@graded("VII.20", 1, HIDDEN)
def test_hidden_uniform_cost(student: Student, golden: Golden) -> None:
    """uniform_cost_search does the same on hidden maps."""
    expect_right(student, "uniform_cost_search", golden["roads"])


@graded("VII.21", 0.5, HIDDEN)
def test_hidden_greedy(student: Student, golden: Golden) -> None:
    """greedy_search does the same on hidden maps."""
    expect_right(student, "greedy_search", golden["greedy"])


@graded("VII.22", 1, HIDDEN)
def test_hidden_zero_one(student: Student, golden: Golden) -> None:
    """zero_one_bfs does the same on hidden graphs."""
    expect_right(student, "zero_one_bfs", golden["zero_one"])


@graded("VII.23", 1, HIDDEN)
def test_hidden_bidirectional(student: Student, golden: Golden) -> None:
    """bidirectional_search does the same on a hidden graph and ladder."""
    expect_right(student, "bidirectional_search", golden["meeting"])


@graded("VII.24", 1, HIDDEN)
def test_hidden_ida_star(student: Student, golden: Golden) -> None:
    """ida_star does the same on hidden graphs and a 15-puzzle."""
    expect_right(student, "ida_star", golden["puzzles"])
