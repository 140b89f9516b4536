"""SPOJ MATGAME. Choose a row of the matrix and lower its leftmost non-zero number by any amount;
whoever faces only zeros loses.
"""

from functools import cache


@cache
def win(g):
    for i, row in enumerate(g):
        for j, v in enumerate(row):
            if v:
                for left in range(v):
                    if not win(
                        tuple(sorted(g[:i] + (row[:j] + (left,) + row[j + 1 :],) + g[i + 1 :]))
                    ):
                        return True
                break
    return False


def first_wins(grid):
    return win(tuple(sorted(map(tuple, grid))))
