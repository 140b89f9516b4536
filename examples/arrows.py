"""Move a token along an arrow. Some arrows form a cycle, so play may never end: a draw."""

from grundy import say

ARROWS = ((1, 0), (2, 1), (2, 3), (3, 4), (4, 2), (4, 0), (5, 6), (6, 5), (7, 5), (7, 1))


def moves(vertex):
    for tail, head in ARROWS:
        if tail == vertex:
            yield say(f"go to {head}", head)


# Try: grundy table arrows.py 0..7
