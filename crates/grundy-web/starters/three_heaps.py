"""Take any amount from one heap."""

from grundy import say


def moves(a, b, c):
    for left in range(a):
        yield say(f"take {a - left} from heap 1", (left, b, c))
    for left in range(b):
        yield say(f"take {b - left} from heap 2", (a, left, c))
    for left in range(c):
        yield say(f"take {c - left} from heap 3", (a, b, left))
