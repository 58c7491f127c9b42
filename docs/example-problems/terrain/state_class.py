class TerrainState(AbstractState):
    """state and goal are cells. terrain[row][col] is the price of a cell, and 0 for a wall."""

    def __init__(
        self,
        state: Cell,
        goal: Cell,
        dist_from_start: float,
        use_heuristic: bool,
        terrain: Sequence[Sequence[int]],
    ) -> None:
        self.terrain = terrain
        super().__init__(state, goal, dist_from_start, use_heuristic)

    def get_neighbors(self) -> list[TerrainState]:
        # BEGIN SOLUTION(XI): Create a state for each free cell around this one, clockwise from the
        #   cell above. A move costs the new cell's price, times the square root of 2 if diagonal.
        neighbors = []
        for down, right in (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1):
            row, col = self.state[0] + down, self.state[1] + right
            is_inside = 0 <= row < len(self.terrain) and 0 <= col < len(self.terrain[0])
            if is_inside and (price := self.terrain[row][col]):
                cost = self.dist_from_start + price * (2**0.5 if down and right else 1)
                neighbors.append(
                    TerrainState((row, col), self.goal, cost, self.use_heuristic, self.terrain)
                )
        return neighbors
        # END SOLUTION

    def is_goal(self) -> bool:
        # BEGIN SOLUTION(XI): Here self.goal is one cell.
        return bool(self.state == self.goal)
        # END SOLUTION

    def compute_heuristic(self) -> float:
        # BEGIN SOLUTION(XI): The cost of the trip to the goal if every cell had the price 1.
        short, long = sorted(abs(self.state[axis] - self.goal[axis]) for axis in (0, 1))
        return long - short + short * 2**0.5
        # END SOLUTION

    def __lt__(self, other: AbstractState) -> bool:
        # BEGIN SOLUTION(XI): Lower dist_from_start + h first; on a tie, lower tiebreak_idx.
        mine, theirs = self.dist_from_start + self.h, other.dist_from_start + other.h
        return (mine, self.tiebreak_idx) < (theirs, other.tiebreak_idx)
        # END SOLUTION

    def __hash__(self) -> int:
        return hash(self.state)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TerrainState) and self.state == other.state
