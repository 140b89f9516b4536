def moves(n):
    yield from range(max(n - 2, 0), n)
