"""Codeforces 2060C. Each round Alice erases a number, then Bob does; a point is scored if the
two add up to k. Alice wants few points, Bob many.
"""

from functools import cache


def score(k, x):
    @cache
    def play(x):
        if not x:
            return 0
        options = []
        for i, a in enumerate(x):
            rest = x[:i] + x[i + 1 :]
            options.append(
                max((a + b == k) + play(rest[:j] + rest[j + 1 :]) for j, b in enumerate(rest))
            )
        return min(options)

    return play(tuple(sorted(x)))
