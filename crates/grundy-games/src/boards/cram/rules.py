"""Cram: cover two free cells that share a side. Cells are numbered row by row, from 0."""

from grundy import Sum, say

COLUMNS = 4


def beside(cell: int):
    if cell % COLUMNS > 0:
        yield cell - 1
    if cell % COLUMNS < COLUMNS - 1:
        yield cell + 1
    yield cell - COLUMNS
    yield cell + COLUMNS


def pieces(free: frozenset[int]) -> list[frozenset[int]]:
    """The groups of cells that hang together, each moved up to the first row."""
    found: list[frozenset[int]] = []
    while free:
        group = [min(free)]
        for cell in group:
            group.extend([other for other in beside(cell) if other in free and other not in group])
        free = free - frozenset(group)
        if len(group) > 1:
            found.append(frozenset(cell - group[0] // COLUMNS * COLUMNS for cell in group))
    return found


def start(rows: int):
    return frozenset(range(rows * COLUMNS))


def moves(free: frozenset[int]):
    for cell in free:
        for other in beside(cell):
            if other > cell and other in free:
                yield say(f"cover {cell} and {other}", Sum(*pieces(free - {cell, other})))
