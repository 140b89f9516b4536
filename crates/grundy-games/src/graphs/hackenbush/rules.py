"""Green Hackenbush: cut an edge, and all that no longer reaches the ground falls."""

from grundy import say

EDGES = ((0, 1), (1, 2), (2, 3), (3, 4), (4, 0), (2, 5))


def standing(ground: int, edges: frozenset[int]) -> frozenset[int]:
    """The edges, by their places in EDGES, that reach the ground."""
    reached = [ground]
    for vertex in reached:
        for edge in edges:
            a, b = EDGES[edge]
            if vertex in (a, b) and a + b - vertex not in reached:
                reached.append(a + b - vertex)
    return frozenset(edge for edge in edges if EDGES[edge][0] in reached)


def start(ground: int):
    return ground, standing(ground, frozenset(range(len(EDGES))))


def moves(ground: int, edges: frozenset[int]):
    for edge in edges:
        a, b = EDGES[edge]
        yield say(f"cut the edge from {a} to {b}", (ground, standing(ground, edges - {edge})))
