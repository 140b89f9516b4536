"""Codeforces 2002B. Alice, then Bob, each remove an end of their own permutation until one
number is left in each. Bob wins if the two are equal.
"""

from functools import cache


def first_wins(a, b):
    @cache
    def win(a, b):
        if len(a) == 1:
            return a != b
        return any(all(win(x, y) for y in (b[1:], b[:-1])) for x in (a[1:], a[:-1]))

    return win(tuple(a), tuple(b))
