"""Codeforces 1038C. Remove a number from your own list and score it, or remove one from the
rival's list. The answer is the first player's score minus the second's.
"""

from functools import cache


def score(a, b):
    @cache
    def lead(mine, theirs):
        options = [v - lead(theirs, mine[:i] + mine[i + 1 :]) for i, v in enumerate(mine)]
        options += [-lead(theirs[:i] + theirs[i + 1 :], mine) for i in range(len(theirs))]
        return max(options, default=0)

    return lead(tuple(sorted(a)), tuple(sorted(b)))
