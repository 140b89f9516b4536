"""Codeforces 1363C. Remove a vertex of degree at most 1 from a tree in turn; whoever removes
vertex x wins.
"""

from functools import cache


def first_wins(n, x, edges):
    @cache
    def win(alive):
        for v in alive:
            degree = sum(v in (a, b) and a in alive and b in alive for a, b in edges)
            if degree <= 1 and (v == x or not win(alive - {v})):
                return True
        return False

    return win(frozenset(range(1, n + 1)))
