"""Node Kayles: take a vertex together with its neighbours. The position is the vertices left."""

from grundy import Sum, say

EDGES = ((0, 1), (1, 2), (2, 3), (3, 4), (4, 0), (2, 5))


def neighbours(vertex: int) -> list[int]:
    return [a + b - vertex for a, b in EDGES if vertex in (a, b)]


def pieces(left: frozenset[int]) -> list[frozenset[int]]:
    found: list[frozenset[int]] = []
    while left:
        group = [min(left)]
        for vertex in group:
            group.extend(
                [each for each in neighbours(vertex) if each in left and each not in group]
            )
        left = left - frozenset(group)
        found.append(frozenset(group))
    return found


def moves(left: frozenset[int]):
    for vertex in left:
        yield say(f"take vertex {vertex}", Sum(*pieces(left - {vertex, *neighbours(vertex)})))
