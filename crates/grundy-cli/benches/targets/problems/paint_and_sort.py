"""Codeforces 1772E. Paint one number of a permutation red, rearrange the red ones, or pass. The
first player wins once it rises, the second once it falls; endless play is a tie.
"""

from functools import cache
from itertools import permutations


@cache
def play(p, red, turn, left):
    if list(p) == sorted(p):
        return 1
    if list(p) == sorted(p, reverse=True):
        return -1
    if left == 0:
        return 0
    moves = [(p, red | {i}) for i in range(len(p)) if i not in red]
    for values in permutations([p[i] for i in red]):  # one of these is the pass
        q = list(p)
        for i, v in zip(red, values):
            q[i] = v
        moves.append((tuple(q), red))
    results = [play(q, r, 1 - turn, left - 1) for q, r in moves]
    return min(results) if turn else max(results)


def outcome(p):
    result = play(tuple(p), frozenset(), 0, 2 * len(p) + 2)
    return None if result == 0 else result > 0
