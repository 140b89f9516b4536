"""AtCoder ABC027 C. Starting from x = 1, replace x by 2x or 2x + 1 in turn; whoever makes it
exceed n loses.
"""

from functools import cache


def first_wins(n):
    @cache
    def win(x):
        return any(y <= n and not win(y) for y in (2 * x, 2 * x + 1))

    return win(1)
