def moves(n):
    yield len(f"{n!r}")
