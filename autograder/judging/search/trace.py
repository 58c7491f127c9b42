"""The judge of a trace: the first step of a search that breaks a rule of the handout, and why.

It sees only calls of get_neighbors, so "waiting" means generated and not yet expanded. The reports
and the replay both use it, so it needs the standard library alone.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from autograder.judging.failure import show_number
from autograder.problems import Problem

# A state's identity, g and h; a value that is no number is words. `noting_expansions` adds more.
Snapshot = Sequence[Any]
Step = tuple[Snapshot, Sequence[Snapshot]]  # The state that was expanded, and its neighbours.
Rule = Literal[
    "order",  # A state with a lower f was waiting.
    "cheaper",  # The same, where that state had been reached again by a cheaper route.
    "repeat",  # A state was expanded again, at no lower cost.
    "past_goal",  # It went on although the goal was next.
    "early_goal",  # It returned a path while a lower f was waiting.
    "gave_up",  # It returned [] while states were waiting.
    "parents",  # The order was right, but the path is dearer than the route that it had found.
    "move",  # A move is illegal or missing.
    "changed",  # get_neighbors changed the state that it was called on.
    "goals",  # A legal move leads to a state with the wrong goals left.
    "cost",
    "h",
]

_TOLERANCE = 1e-9
_ROWS_SHOWN = 8
_BECAME, _IS_OF_OTHER_FORM = 4, 5  # Places in a snapshot.


@dataclass(frozen=True)
class WrongStep:
    number: int  # 0 is the start state, 1 the first expansion; one more than the last is the end.
    rule: Rule
    why: str
    state: str = ""  # The identity of the state that was taken.
    passed_over: str = ""  # That of the waiting state whose turn it was.


class TraceJudge:
    """`by_steps` is for BFS, which goes by depth where A* goes by f, or `key` in messages."""

    def __init__(
        self, problem: Problem, by_steps: bool, use_heuristic: bool = True, key: str = "f"
    ) -> None:
        self._problem, self._by_steps, self._use_heuristic = problem, by_steps, use_heuristic
        self._key = "depth" if by_steps else key
        self._costs: dict[str, float] = {}  # The lowest seen of each state.
        self._waiting: dict[str, float] = {}  # The f, or the depth, of each.
        self._levels: Counter[float] = Counter()  # How many wait at each f.
        self._improved: dict[str, str] = {}  # How each was reached more cheaply, in words.
        self._stale: set[tuple[str, float]] = set()  # Dearer copies, which may be expanded once.
        self.expanded: dict[str, float] = {}  # The cost at which each was first expanded.
        self._rows: list[tuple[str, str, str]] | None = None

    @property
    def waiting(self) -> dict[str, float]:
        """After `judge`: each waiting state's cost. One that was reached more cheaply is newer."""
        return {name: self._costs[name] for name in self._waiting}

    def judge(
        self, steps: Sequence[Step], returned: Sequence[str] | None = None
    ) -> WrongStep | None:
        """`returned` is [] or a legal path. It is None if the search ended in any other way."""
        start, h = self._problem.start_identity, 0
        if steps and steps[0][0][0] == start and not self._by_steps:
            if fault := self._wrong_h(steps[0][0]):
                return WrongStep(0, "h", fault, start)
            h = steps[0][0][2]
        self._wait(start, 0, h)
        # The grader lets a student's neighbours be of another form than the start, so that none
        # equals it. A second expansion of such a start is excused if all else is right.
        excused = None
        for number, (state, neighbors) in enumerate(steps, 1):
            if wrong := self._out_of_turn(state) or self._wrong_neighbors(state, neighbors):
                found = WrongStep(number, *wrong, state[0], self._next_due(wrong[0]))
                is_start_again = (found.rule, found.state) == ("repeat", start)
                if is_start_again and any(state[_IS_OF_OTHER_FORM:]) and not excused:
                    excused = found
                    continue
                self._add_row(number, state, wrong=True)
                return excused or found
            self._expand(state, neighbors)
            self._add_row(number, state)
        wrong = None if returned is None else self._wrong_ending(returned)
        if wrong:
            return excused or WrongStep(len(steps) + 1, *wrong, "", self._next_due(wrong[0]))
        return excused if returned is None else None

    def table(self, steps: Sequence[Step]) -> str:
        """In place of `judge`: what was taken and what was waiting, up to the first wrong step."""
        if not steps:
            return ""
        self._rows = []
        self.judge(steps)
        rows = [
            ("Step", "Taken", f"Waiting afterwards (with {self._key})"),
            *self._rows[-_ROWS_SHOWN:],
        ]
        width = max(len(taken) for _, taken, _ in rows)
        return "\n".join(f"{at:6}{taken:{width}}   {rest}" for at, taken, rest in rows)

    def right_ending(
        self, most_steps: int, h: Mapping[str, float] | None = None
    ) -> list[str] | None:
        """In place of `judge`: the path of a run in which every state is taken in its turn.

        None if that takes more than `most_steps`. With `h`, only the states that it has exist.
        """
        problem = self._problem
        estimate = h.get if h else problem.estimate
        routes = {problem.start_identity: [problem.start]}
        self._wait(problem.start_identity, 0, 0)
        while (due := self._lowest_below(math.inf)) is not None:
            if problem.is_goal(due):
                return routes[due]
            if len(self.expanded) >= most_steps:
                return None
            cost, moves = self._costs[due], problem.moves(due) or {}
            moves = {to: step for to, step in moves.items() if h is None or to in h}
            before = {near: self._costs.get(near) for near in moves}
            nearby = [(to, cost + step, estimate(to) or 0) for to, step in moves.items()]
            self._expand((due, cost, 0), nearby)
            changed = (near for near in moves if self._costs.get(near) != before[near])
            routes |= {near: [*routes[due], problem.position_of(near)] for near in changed}
        return []

    def _out_of_turn(self, state: Snapshot) -> tuple[Rule, str] | None:
        name, cost = state[0], self._cost(state)
        if name not in self._costs or cost is None:
            return "move", f"It expanded {name}, which no earlier step had reached."
        first = self.expanded.get(name)
        if first is not None and cost >= first - _TOLERANCE and (name, cost) not in self._stale:
            if self._by_steps or cost == first:
                return "repeat", f"It expanded {name} a second time, by a route that was no better."
            costs = f"at cost {show_number(first)}, and again at cost {show_number(cost)}"
            return "repeat", f"It expanded {name} {costs}. That route was never the cheapest."
        rank = self._rank(cost, state)
        if (lowest := self._lowest_below(rank)) is None:
            return None
        if lowest == name:
            cheaper = f"although a copy with cost {show_number(self._costs[name])} was waiting"
            return "cheaper", f"{name} was expanded with cost {show_number(cost)}, {cheaper}."
        why = f"It expanded {name} ({self._key} = {show_number(rank)})"
        if self._problem.is_goal(lowest):  # It may have taken the goal, and gone on.
            goal = f"{lowest} ({self._key} = {show_number(self._waiting[lowest])})"
            why += f", but it should have stopped at the goal {goal}."
            why += self._improved.get(lowest, "")
        else:
            why += f" while {self._waits(lowest)}"
        if lowest in self._improved:
            return "cheaper", why
        return "past_goal" if self._problem.is_goal(lowest) else "order", why

    def _wrong_neighbors(
        self, state: Snapshot, neighbors: Sequence[Snapshot]
    ) -> tuple[Rule, str] | None:
        name, moves = state[0], self._problem.moves(state[0])
        if len(state) > _BECAME and state[_BECAME] not in ("", name):
            why = f"get_neighbors changed the state that it was called on. It was {name}"
            return "changed", f"{why}, and it is now {state[_BECAME]}."
        for near in neighbors:
            if near[0] == name:  # A word may be listed as its own neighbour.
                continue
            step = self._problem.step_cost(name, near[0]) if moves is None else moves.get(near[0])
            if step is None:
                return self._illegal_move(name, near[0], moves or {})
            if not _is(near[1], state[1] + step):
                right = f"the handout's is {show_number(state[1] + step)}"
                return "cost", f"{near[0]} has dist_from_start {show_number(near[1])}; {right}."
            if fault := self._wrong_h(near):
                return "h", fault
        if missing := [move for move in moves or () if all(near[0] != move for near in neighbors)]:
            return "move", f"The move from {name} to {missing[0]} is missing."
        return None

    def _illegal_move(self, origin: str, target: str, moves: Iterable[str]) -> tuple[Rule, str]:
        problem, position = self._problem, self._problem.position_of(target)
        for right in moves:
            if problem.position_of(right) == position:
                yours, handouts = (
                    " ".join(problem.goals_left(state)) or "none" for state in (target, right)
                )
                move = f"the move from {problem.position_of(origin)} to {position}"
                lists = f"Yours: {yours}\nRight: {handouts}"
                return "goals", f"After {move}, the goals left are wrong.\n{lists}"
        return "move", f"{target} is not one legal move away from {origin}."

    def _wrong_h(self, state: Snapshot) -> str:
        if self._by_steps:
            return ""
        right = self._problem.estimate(state[0]) if self._use_heuristic else 0
        if self._use_heuristic and self._problem.designed_heuristics():
            right = None
        if not isinstance(state[2], str) and (right is None or _is(state[2], right)):
            return ""
        handouts = "" if right is None else f"; the handout's is {show_number(right)}"
        how = self._problem.explain_estimate(state[0]) if right else ""
        return f"{state[0]} has h = {show_number(state[2])}{handouts}.\n{how}".rstrip()

    def _wrong_ending(self, path: Sequence[str]) -> tuple[Rule, str] | None:
        if not path:
            if (lowest := self._lowest_below(math.inf)) is None:
                return None
            rule: Rule = "cheaper" if lowest in self._improved else "gave_up"
            return rule, f"It returned [] while {self._waits(lowest)}"
        cost = len(path) - 1 if self._by_steps else self._problem.path_cost(path)
        goals = [name for name in self._waiting if self._problem.is_goal(name)]
        found = min(goals, key=self._waiting.__getitem__, default=None)
        # BFS may stop as soon as it generates a goal, which is one step deeper than its turn.
        lowest = self._lowest_below(cost - self._by_steps)
        if found and self._waiting[found] < cost - _TOLERANCE and lowest in (None, *goals):
            found_at = f"It had reached {found} at {show_number(self._costs[found])}"
            ends_there = path[-1] == self._problem.position_of(found)
            other = "follows another route" if ends_there else "ends at another goal"
            return "parents", f"{found_at}, but it returned a path that {other}."
        if lowest is None:
            return None
        size = f"{cost} steps" if self._by_steps else f"cost {show_number(cost)}"
        why = f"It returned a path of {size} while {self._waits(lowest)}"
        return "cheaper" if lowest in self._improved else "early_goal", why

    def _expand(self, state: Snapshot, neighbors: Sequence[Snapshot]) -> None:
        name, cost = state[0], self._cost(state) or 0
        self._stale.discard((name, cost))
        self.expanded.setdefault(name, cost)
        if not self._problem.is_goal(name):  # A goal stays, so that nothing may go past it.
            self._stop_waiting(name)
        for near in neighbors:
            new, old = cost + 1 if self._by_steps else near[1], self._costs.get(near[0])
            if near[0] == name or (old is not None and new >= old - _TOLERANCE):
                continue
            if old is not None:
                self._stale.add((near[0], old))
                costs = f"at cost {show_number(new)} (it was {show_number(old)})"
                self._improved[near[0]] = f" Expanding {name} had reached it {costs}."
            self._wait(near[0], new, self._rank(new, near))

    def _wait(self, name: str, cost: float, rank: float) -> None:
        self._stop_waiting(name)
        self._costs[name], self._waiting[name] = cost, rank
        self._levels[rank] += 1

    def _stop_waiting(self, name: str) -> None:
        if (rank := self._waiting.pop(name, None)) is not None:
            self._levels[rank] -= 1
            if not self._levels[rank]:
                del self._levels[rank]

    def _lowest_below(self, rank: float) -> str | None:
        if min(self._levels, default=math.inf) >= rank - _TOLERANCE:
            return None
        return min(self._waiting, key=self._waiting.__getitem__)

    def _next_due(self, broken: Rule) -> str:
        is_about_turns = broken in ("order", "cheaper", "past_goal", "early_goal", "gave_up")
        return (self._lowest_below(math.inf) or "") if is_about_turns else ""

    def _cost(self, state: Snapshot) -> float | None:
        cost = self._costs.get(state[0]) if self._by_steps else state[1]
        return None if isinstance(state[1], str) else cost

    def _rank(self, cost: float, state: Snapshot) -> float:
        return cost if self._by_steps or isinstance(state[2], str) else float(cost + state[2])

    def _waits(self, name: str) -> str:
        rank = f"{self._key} = {show_number(self._waiting[name])}"
        return f"{name} ({rank}) was waiting.{self._improved.get(name, '')}"

    def _add_row(self, number: int, state: Snapshot, wrong: bool = False) -> None:
        if self._rows is not None:
            taken = f"{state[0]} {show_number(self._rank(self._cost(state) or 0, state))}"
            waiting = sorted(self._waiting.items(), key=lambda item: item[1])
            rest = ", ".join(f"{name} {show_number(rank)}" for name, rank in waiting) or "nothing"
            self._rows.append((str(number), taken, "<- the first wrong step" if wrong else rest))


def _is(value: float | str, right: float) -> bool:
    return not isinstance(value, str) and math.isclose(value, right, abs_tol=1e-6)
