"""Making change, as a search whose states are amounts."""


def fewest_coins(amount: int, coins: list[int]) -> int | None:
    """How few coins add up to `amount`, each used as often as you like; None if none do."""
    # BEGIN SOLUTION(X): Find what one coin can pay, then what two can, and so on.
    reachable, count = {0}, 0
    while reachable and amount not in reachable:
        reachable = {paid + coin for paid in reachable for coin in coins if paid + coin <= amount}
        count += 1
    return count if reachable else None
    # END SOLUTION
