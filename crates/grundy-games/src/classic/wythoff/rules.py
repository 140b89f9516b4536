"""Take any amount from one of two heaps, or the same amount from both."""

from grundy import say


def moves(a, b):
    for take in range(1, a + 1):
        yield say(f"take {take} from heap 1", (a - take, b))
    for take in range(1, b + 1):
        yield say(f"take {take} from heap 2", (a, b - take))
    for take in range(1, min(a, b) + 1):
        yield say(f"take {take} from both heaps", (a - take, b - take))
