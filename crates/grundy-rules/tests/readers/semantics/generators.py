"""Laziness, and generators that are kept."""

from itertools import accumulate, combinations, permutations, product


def naturals():
    n = 0
    while True:
        yield n
        n += 1


def shifted(n):
    return (i + n for i in range(2))


def compositions(n):
    if n == 0:
        yield []
    for first in range(1, n + 1):
        for rest in compositions(n - first):
            yield [first] + rest


def check_a_generator_is_read_once(n):
    items = (i for i in range(n + 2))
    assert 1 in items and list(items) == [2, 3, 4] and list(items) == []
    pairs = zip(range(n), "abc")
    assert len(list(pairs)) == 3 and not list(pairs)


def check_zip_takes_from_the_left_first(n):
    items = naturals()
    assert list(zip(items, range(n))) == [(0, 0), (1, 1), (2, 2)]
    assert list(zip(range(1), items, items)) == [(0, 4, 5)]


def check_only_the_first_iterable_is_eager(n):
    row = [1, 2]
    items = (x * n for x in row)
    row, n = [5], 10
    assert list(items) == [10, 20]


def check_generators_in_a_list(n):
    all_items = [(i * k for i in range(2)) for k in range(n)]
    assert [list(items) for items in all_items] == [[0, 2]] * 3
    assert [list(items) for items in [shifted(k) for k in range(2)]] == [[0, 1], [1, 2]]


def check_a_recursive_generator(n):
    assert list(compositions(n)) == [[1, 1, 1], [1, 2], [2, 1], [3]]


def check_reversed_starts_where_the_list_ended(n):
    row = [1, 2]
    items = reversed(row)
    row.append(n)
    assert list(items) == [2, 1]


def check_itertools_copy_their_input(n):
    row = [1, 2]
    pairs, orders, squares = combinations(row, 2), permutations(row), product(row, row)
    row.append(n)
    assert (len(list(pairs)), len(list(orders)), len(list(squares))) == (1, 2, 4)


def check_a_queue_grows_under_its_loop(n):
    queue = [n]
    for x in queue:
        if x:
            queue.append(x - 1)
    assert queue == [3, 2, 1, 0]


def check_a_list_or_tuple_grows_under_its_loop(n):
    queue = [n]
    either = queue if n else (1, 2)
    for x in either:
        if x:
            queue.append(x - 1)
    assert queue == [3, 2, 1, 0]


def check_a_generator_wraps_itself(n):
    items = (i for i in range(n))
    for _ in range(n):
        items = (i + 1 for i in items)
    assert list(items) == [3, 4, 5]


def check_either_iterable(n):
    items = range(n) if n > 1 else [7]
    assert list(items) == [0, 1, 2]
    for step in range(1, n) if n < 2 else (1, 2):
        assert step


def check_accumulate(n):
    assert list(accumulate([1, 2, n], lambda a, b: a * b)) == [1, 2, 6]
    assert list(accumulate("abc")) == ["a", "ab", "abc"]


def check_unpacking(n):
    a, b, c = map(int, str(n * 41))
    (first, *_), [*_, last] = "xyz", range(n)
    assert (a, b, c, first, last) == (1, 2, 3, "x", 2)
    xs, ys = zip(*[(i, -i) for i in range(n)])
    assert xs == (0, 1, 2) and ys == (0, -1, -2)


def check_a_generator_that_is_passed_on_to_its_end(n):
    def both(first, second):
        yield from first
        yield from second

    kept = (k for k in range(n))
    assert list(both(kept, kept)) == [0, 1, 2] and not list(kept)
