"""Discard at least one stone of a heap, then hand any of its others to non-empty heaps."""

from grundy import Bag, distributions, say


def valid(heaps: Bag):
    return 0 not in heaps


def moves(heaps: Bag):
    for i, heap in enumerate(heaps):
        others = heaps[:i] + heaps[i + 1 :]
        for left in range(heap):
            for shares in distributions(left, len(heaps)):
                after = [size + share for size, share in zip((*others, 0), shares)]
                yield say(f"discard {heap - left} of {heap}", [size for size in after if size > 0])
