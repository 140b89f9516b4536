"""Move any coins of one step down to the next. From the first step they leave the game."""

from grundy import say


def moves(heaps: tuple[int, ...]):
    for step, coins in enumerate(heaps):
        for moved in range(1, coins + 1):
            after = list(heaps)
            after[step] -= moved
            if step > 0:
                after[step - 1] += moved
            yield say(f"move {moved} down from step {step + 1}", after)
