"""Codeforces 1842A. Pit one of your monsters against one of the rival's: each loses the other's
strength and dies at 0 or less. The side with monsters left wins.
"""

from functools import cache


def outcome(a, b):
    @cache
    def play(mine, theirs):
        if not mine or not theirs:
            return bool(mine) - bool(theirs)
        best = -1
        for i, x in enumerate(mine):
            for j, y in enumerate(theirs):
                m = mine[:i] + mine[i + 1 :] + ((x - y,) if x > y else ())
                t = theirs[:j] + theirs[j + 1 :] + ((y - x,) if y > x else ())
                best = max(best, -play(tuple(sorted(t)), tuple(sorted(m))))
        return best

    result = play(tuple(sorted(a)), tuple(sorted(b)))
    return None if result == 0 else result > 0
