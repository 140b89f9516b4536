"""POJ 2505. Starting from 1, multiply the number by 2 to 9 in turn; the first to reach n or more
wins.
"""

from functools import cache


def first_wins(n):
    @cache
    def win(p):
        return any(p * k >= n or not win(p * k) for k in range(2, 10))

    return win(1)
