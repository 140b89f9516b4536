"""Codeforces 1419A. The first player marks digits in odd places, the second in even places,
until one digit is unmarked. The first wins if it is odd.
"""

from functools import cache


def first_wins(s):
    @cache
    def win(free, turn):
        if len(free) == 1:
            return int(s[min(free)]) % 2 == 1
        results = (win(free - {i}, 1 - turn) for i in free if i % 2 == turn)
        return any(results) if turn == 0 else all(results)

    return win(frozenset(range(len(s))), 0)
