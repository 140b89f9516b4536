"""Codeforces 914B. Remove one card together with all cards of strictly smaller value; whoever
finds no card loses.
"""

from functools import cache


def first_wins(a):
    @cache
    def win(cards):
        return any(
            not win(tuple(v for j, v in enumerate(cards) if j != i and v >= c))
            for i, c in enumerate(cards)
        )

    return win(tuple(sorted(a)))
