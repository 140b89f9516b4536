SEEN = {}


def moves(n):
    SEEN[n] = True
    yield n - 1
