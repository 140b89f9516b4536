"""Take 1 or 2. From a multiple of 5 you may also pass, and so play need not end."""


def moves(n):
    for take in (1, 2):
        if take <= n:
            yield n - take
    if n % 5 == 0 and n > 0:
        yield n
