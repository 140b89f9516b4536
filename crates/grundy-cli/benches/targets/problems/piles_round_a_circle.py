"""Codeforces 1695B. The first move takes some stones from pile 1, and each later move from the
next pile round the circle; whoever meets an empty pile loses.
"""

from functools import cache


def first_wins(a):
    @cache
    def win(piles):
        return any(not win(piles[1:] + (left,)) for left in range(piles[0]))

    return win(tuple(a))
