def moves(n):
    yield n - 1


for n in range(5):
    print(list(moves(n)))
