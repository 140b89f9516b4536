"""Codeforces 2055A. Frogs on pads a and b of n jump in turn to a free neighbouring pad, the one
on a first; a frog that cannot loses. Can the first force a win?
"""

from functools import cache


def first_wins(n, a, b):
    @cache
    def win(a, b, turn, left):
        if left == 0:
            return False
        if turn == 0:
            return any(win(x, b, 1, left - 1) for x in (a - 1, a + 1) if 1 <= x <= n and x != b)
        return all(win(a, x, 0, left - 1) for x in (b - 1, b + 1) if 1 <= x <= n and x != a)

    return win(a, b, 0, 2 * n + 4)
