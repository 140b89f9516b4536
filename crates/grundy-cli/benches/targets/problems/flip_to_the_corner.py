"""HDU 4642. Choose a coin showing 1 and turn over the whole rectangle from it to the bottom
right corner; whoever finds no 1 loses.
"""

from functools import cache


@cache
def win(g):
    for x, row in enumerate(g):
        for y, coin in enumerate(row):
            if coin and not win(
                tuple(
                    tuple(1 - c if i >= x and j >= y else c for j, c in enumerate(r))
                    for i, r in enumerate(g)
                )
            ):
                return True
    return False


def first_wins(grid):
    return win(tuple(map(tuple, grid)))
