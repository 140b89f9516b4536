"""Geography: move a token along an edge, to a vertex on which it has not yet stood."""

from grundy import say

EDGES = ((0, 1), (1, 2), (2, 3), (3, 4), (4, 0), (2, 5))


def start(vertex: int):
    return vertex, frozenset([vertex])


def moves(vertex: int, visited: frozenset[int]):
    for a, b in EDGES:
        other = a + b - vertex
        if vertex in (a, b) and other not in visited:
            yield say(f"go to {other}", (other, visited | {other}))
