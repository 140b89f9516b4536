"""Take from one of three heaps, but not from the one that the opponent just took from."""

from grundy import Signed, say


def start(a, b, c):
    return (a, b, c), -1  # No heap is barred at first.


def moves(heaps: tuple[int, int, int], barred: Signed):
    for i, heap in enumerate(heaps):
        if i != barred:
            for left in range(heap):
                after = list(heaps)
                after[i] = left
                yield say(f"take {heap - left} from heap {i + 1}", (after, i))


# Try: grundy table no_repeat.py 0..4 0..4 0..4
