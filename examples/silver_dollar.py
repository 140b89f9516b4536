"""Slide a coin to the left along a strip of cells, without reaching or passing another."""

from grundy import say


def valid(cells: tuple[int, ...]):
    # Tables skip the rows that are out of order, and `solve` refuses them.
    return all(cells[i - 1] < cells[i] for i in range(1, len(cells)))


def moves(cells: tuple[int, ...]):
    for i, cell in enumerate(cells):
        first_free = cells[i - 1] + 1 if i > 0 else 0
        for target in range(first_free, cell):
            yield say(f"slide from {cell} to {target}", (*cells[:i], target, *cells[i + 1 :]))


# Try: grundy table silver_dollar.py 1..3:0..6
