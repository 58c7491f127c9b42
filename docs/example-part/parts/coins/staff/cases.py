"""The cases of Part X. Their answers come from networkx, not from the reference."""

import re
from pathlib import Path

import networkx

from autograder.api import Builder, Case, Golden

Problem = tuple[int, list[int]]  # The amount and the coins.


def public(builder: Builder) -> Golden:
    return {"amounts": [_case(name, *problem) for name, problem in builder.listed(_read)]}


def hidden(builder: Builder) -> Golden:
    def trap(fewest: int) -> Case:
        """One that the greedy method gets wrong."""
        rng = builder.random
        return builder.draw(
            lambda: _case(
                f"{fewest} coins", rng.randint(10, 30), [1, *rng.sample(range(3, 12), 2)]
            ),
            lambda case: case.expect["fewest"] == fewest != case.expect["greedy"],
        )

    listed = [_case(name, *problem) for name, problem in builder.listed(_read)]
    return {"amounts": [trap(3), trap(4), *listed]}


def _read(path: Path) -> list[Problem]:
    problems = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if re.fullmatch(r"\s*\d+\s*:(\s*[1-9]\d*\b)+\s*", line):
            amount, *coins = map(int, re.findall(r"\d+", line))
            problems.append((amount, coins))
        elif line.strip():
            raise ValueError(f"{path}, line {number}: write an amount and coins, as in 6: 1 3 4")
    return problems


def _case(name: str, amount: int, coins: list[int]) -> Case:
    graph = networkx.DiGraph((paid, paid + coin) for paid in range(amount + 1) for coin in coins)
    fewest = networkx.shortest_path_length(graph, 0).get(amount)
    left, greedy = amount, 0
    for coin in sorted(coins, reverse=True):
        greedy, left = greedy + left // coin, left % coin
    return Case(name, {"amount": amount, "coins": coins}, {"fewest": fewest, "greedy": greedy})
