"""LeetCode 1686. Take any stone in turn; stone i scores a[i] for Alice and b[i] for Bob. The
higher score wins.
"""

from functools import cache


def outcome(a, b):
    @cache
    def lead(free, turn):
        if not free:
            return 0
        worth = b if turn else a
        return max(worth[i] - lead(free - {i}, 1 - turn) for i in free)

    result = lead(frozenset(range(len(a))), 0)
    return None if result == 0 else result > 0
