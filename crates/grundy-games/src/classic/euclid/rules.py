"""Subtract a multiple of the smaller number from the larger, and keep both positive."""

from grundy import say


def valid(a, b):
    return a > 0 and b > 0


def moves(a, b):
    for left in range(a - b, 0, -b):
        yield say(f"subtract {a - left} from {a}", (left, b))
    for left in range(b - a, 0, -a):
        yield say(f"subtract {b - left} from {b}", (a, left))
