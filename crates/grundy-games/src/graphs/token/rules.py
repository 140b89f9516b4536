"""Move a token along one arrow. Play that never ends is a draw."""

from grundy import say

EDGES = ((0, 1), (1, 2), (2, 3), (3, 4), (4, 0), (2, 5))


def moves(vertex):
    for tail, head in EDGES:
        if tail == vertex:
            yield say(f"go to {head}", head)
