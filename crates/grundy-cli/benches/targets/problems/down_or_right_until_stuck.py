"""AtCoder AGC029 D. From (1, 1) the first player moves a piece down or passes, the second right
or passes, avoiding blocks; two passes in a row end it. The answer is the first's number of
turns, which he wants high and his rival low.
"""

from functools import cache


def score(h, w, blocks):
    blocked = set(map(tuple, blocks))

    @cache
    def play(x, y, first, passed):
        options = [0 if passed else play(x, y, not first, True)]
        i, j = (x + 1, y) if first else (x, y + 1)
        if i <= h and j <= w and (i, j) not in blocked:
            options.append(play(i, j, not first, False))
        return 1 + max(options) if first else min(options)

    return play(1, 1, True, False)
