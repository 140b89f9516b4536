"""Codeforces 1425A. Take one coin from the chest, or half of them if their number is even. Both
want the most coins; how many does the first player get?
"""

from functools import cache


def score(n):
    @cache
    def best(left):
        if left == 0:
            return 0
        rests = [left - 1] + ([left // 2] if left % 2 == 0 else [])
        return max(left - best(r) for r in rests)

    return best(n)
