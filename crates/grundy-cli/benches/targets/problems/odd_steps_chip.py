"""Codeforces 1719A. A chip starts in the lower left corner of an n by m board. Move it an odd
number of cells up or right; whoever cannot loses.
"""

from functools import cache


def first_wins(n, m):
    @cache
    def win(x, y):
        return any(not win(i, y) for i in range(x + 1, n + 1, 2)) or any(
            not win(x, j) for j in range(y + 1, m + 1, 2)
        )

    return win(1, 1)
