"""Take one to three stones, and score a point for each. How far ahead is the first player?"""

memo = {0: 0}


def lead(n):
    if n not in memo:
        memo[n] = max(take - lead(n - take) for take in (1, 2, 3) if take <= n)
    return memo[n]
