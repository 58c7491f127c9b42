"""Known right and wrong submissions, for `searchlab audit`."""

from autograder.api import body, right, wrong

_TABLE = """
best = {0: 0}
for total in range(1, amount + 1):
    if counts := [best[total - coin] for coin in coins if total - coin in best]:
        best[total] = 1 + min(counts)
return best.get(amount)
"""
_GREEDY = """
count = 0
for coin in sorted(coins, reverse=True):
    count, amount = count + amount // coin, amount % coin
return None if amount else count
"""

ENTRIES = [
    right("a table of amounts", body("coins.py fewest_coins", _TABLE)),
    wrong("greedy", "largest_coin_first", (8, 8), "X", body("coins.py fewest_coins", _GREEDY)),
]
