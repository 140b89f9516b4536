"""AtCoder ARC046 B. From a pile of n stones the first player takes 1 to a, the second 1 to b;
whoever takes the last stone wins.
"""

from functools import cache


def first_wins(n, a, b):
    @cache
    def win(left, mine, theirs):
        return any(not win(left - k, theirs, mine) for k in range(1, min(left, mine) + 1))

    return win(n, a, b)
