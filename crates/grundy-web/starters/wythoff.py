"""Take from one heap, or equally from both."""

from grundy import say


def moves(a, b):
    for k in range(1, a + 1):
        yield say(f"take {k} from heap 1", (a - k, b))
    for k in range(1, b + 1):
        yield say(f"take {k} from heap 2", (a, b - k))
    for k in range(1, min(a, b) + 1):
        yield say(f"take {k} from both heaps", (a - k, b - k))
