"""The numbers 1 to n are on a board. Pick one, and erase it and all its divisors."""

from grundy import say


def start(n):
    return frozenset(range(1, n + 1))


def moves(board: frozenset[int]):
    for pick in board:
        yield say(f"pick {pick}", {number for number in board if pick % number != 0})


# Try: grundy table divisors.py 0..12
