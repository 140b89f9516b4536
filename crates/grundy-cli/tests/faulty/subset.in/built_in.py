def moves(n):
    yield isinstance(n, int)
