JUMPS = {3: 2, 1: 0}


def moves(n):
    yield JUMPS[n]
