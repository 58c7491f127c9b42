class LightsOutState(AbstractState):
    """state and goal are tuples of rows of lights; 1 is on. A move presses a light."""

    def get_neighbors(self) -> list[LightsOutState]:
        # BEGIN SOLUTION(X): Create a state for each light, row by row. Pressing a light flips it
        #   and those beside it. A press costs 1.
        neighbors = []
        for row, lights in enumerate(self.state):
            for col in range(len(lights)):
                board = tuple(
                    tuple(on ^ (abs(r - row) + abs(c - col) <= 1) for c, on in enumerate(line))
                    for r, line in enumerate(self.state)
                )
                cost = self.dist_from_start + 1
                neighbors.append(LightsOutState(board, self.goal, cost, self.use_heuristic))
        return neighbors
        # END SOLUTION

    def is_goal(self) -> bool:
        # BEGIN SOLUTION(X): The board is solved when every light is off.
        return bool(self.state == self.goal)
        # END SOLUTION

    def compute_heuristic(self) -> float:
        # BEGIN SOLUTION(X): The number of lights that are on, divided by 5 and rounded up.
        return (sum(map(sum, self.state)) + 4) // 5
        # END SOLUTION

    def __lt__(self, other: AbstractState) -> bool:
        # BEGIN SOLUTION(X): Lower dist_from_start + h first; on a tie, lower tiebreak_idx.
        mine, theirs = self.dist_from_start + self.h, other.dist_from_start + other.h
        return (mine, self.tiebreak_idx) < (theirs, other.tiebreak_idx)
        # END SOLUTION

    def __hash__(self) -> int:
        return hash(self.state)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LightsOutState) and self.state == other.state
