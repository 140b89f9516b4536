"""Kattis irrationaldivision. A chequered bar has p rows, q columns and a dark north-west square.
You break columns off the west, your sister rows off the south; dark squares score 1, white -1.
The answer is your score minus hers.
"""

from functools import cache


def score(p, q):
    def worth(rows, columns):
        return sum(1 if (i + j) % 2 == 0 else -1 for i in rows for j in columns)

    @cache
    def play(rows, west, first):
        if rows == 0 or west == q:
            return 0
        if first:
            return max(
                worth(range(rows), range(west, w)) + play(rows, w, False)
                for w in range(west + 1, q + 1)
            )
        return min(play(r, west, True) - worth(range(r, rows), range(west, q)) for r in range(rows))

    return play(p, 0, True)
