"""Take any amount from one of two heaps, or the same amount from both."""

from grundy import say


def moves(a, b):
    for k in range(1, a + 1):
        yield say(f"take {k} from heap 1", (a - k, b))
    for k in range(1, b + 1):
        yield say(f"take {k} from heap 2", (a, b - k))
    for k in range(1, min(a, b) + 1):
        yield say(f"take {k} from both heaps", (a - k, b - k))


# Try: grundy table wythoff.py 0..12 0..12
