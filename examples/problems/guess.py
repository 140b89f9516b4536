"""A submission that guesses: only the total matters."""

for _ in range(int(input())):
    input()
    print("Alice" if sum(map(int, input().split())) % 3 else "Bob")
