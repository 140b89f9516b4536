"""Dicts and their views."""

from functools import cache

from grundy import LOSS, WIN

JUMPS = {3: (0, 1), 7: (2,), 0: ()}
NAMES = dict(zip("abc", range(3)), long=9)


def check_displays(n):
    d = {2: "a", n: "b", 2: "cd"}
    assert list({0: "e", **d, 3: "f", **{}}.items()) == [(0, "e"), (2, "cd"), (3, "f")]
    assert {k % 2: k for k in range(n)} == {1: 1, 0: 2} and not {} and len(d) == 2
    assert dict(["ab", "cd"], a="x") == {"a": "x", "c": "d"} and dict() == {} != d
    assert list(dict.fromkeys([n, 1, n])) == [3, 1] and dict.fromkeys("a", n) == {"a": 3}


def check_the_order_of_evaluation(n):
    log = []

    def noted(x):
        log.append(x)
        return x

    d = {noted(1): noted(2), noted(3): noted(4)} | {noted(5): noted(6) for _ in "a"}
    d[noted(8)] = noted(7)
    d[noted(1)] += noted(n)
    assert log == [1, 2, 3, 4, 5, 6, 7, 8, 1, 3] and d[1] == 5


def check_constants(n):
    assert JUMPS[n] == (0, 1) and JUMPS.get(n + 1, ()) == () and 7 in JUMPS and "a" not in JUMPS
    assert NAMES["long"] == 9 and NAMES["b"] == 1 and list(NAMES) == ["a", "b", "c", "long"]


def check_the_order_of_insertion(n):
    d = dict.fromkeys(range(5), 0)
    del d[1]
    d[1] = d[0] = n
    assert d.pop(2) == 0 and d.pop(2, n) == 3 and list(d) == [0, 3, 4, 1]
    assert list(reversed(d)) == [1, 4, 3, 0] and list(reversed(d.values())) == [3, 0, 0, 3]
    assert d.popitem() == (1, 3) and d.popitem() == (4, 0) and list({5: 1, 3: 1} | d) == [5, 3, 0]
    d.clear()
    d[n] = 1
    assert d == {3: 1}


def check_against_a_list_of_pairs(n):
    d, pairs, state = {}, [], n
    for step in range(1500):
        state = (state * 1103515245 + 12345) % 2**31
        key, choice = (state >> 8) % 50, (state >> 20) % 8
        keys = [k for k, _ in pairs]
        assert (key in d) == (key in keys) and len(d) == len(pairs)
        if choice < (2 if step // 250 % 2 else 6):
            d[key] = step
            place = keys.index(key) if key in keys else len(keys)
            pairs[place : place + 1] = [(key, step)]
        elif choice == 7 and d:
            assert d.popitem() == pairs.pop()
        elif key in d:
            assert d.pop(key) == pairs.pop(keys.index(key))[1]
        assert list(d.items()) == pairs


def check_equal_keys_that_are_held_differently(n):
    assert {(1, n): 5}[tuple(range(1, 4, 2))] == 5 and {"a": 1}["a" * (n - 2)] == 1
    assert {"a": 1, "bc": 2}["a"] == 1 and {True: 1, 1: 2}[n > 0] == 2 and {(): 1, (n,): 2}[()]
    assert {frozenset([70, n, -1]): 1}[frozenset([-1, 3, 70, 3])] and {range(0): 1}[range(n, n)]
    assert {(("a", 1), (n,)): 1}[("ab"[: n - 2], True), (3,)] and {WIN: 1, None: 2}[None] == 2


def check_keys_beyond_64_bits(n):
    assert {2**70 + n: 1, -(2**70) - n: 2}[2**70 + 3] == 1


def check_aliases(n):
    row = [1]
    d = other = {0: row}
    copy = d.copy()
    d.setdefault(0, []).append(2)
    d.setdefault(n, []).append(3)
    d[0] += [4]
    other |= [(5, row)]
    other = other | {6: []}
    assert row == [1, 2, 4] and copy == {0: row} and d == {0: row, 3: [3], 5: row}
    shared = dict.fromkeys("ab", set())
    shared["a"].add(n)
    nested = {}
    nested.setdefault("a", {})[n] = shared
    assert shared["b"] == {3} and nested["a"][3]["b"] == {3} and [{1: 2}] == [{1: 2}]


def check_views_follow_their_dict(n):
    d = {1: 2}
    keys, values, items = d.keys(), d.values(), d.items()
    d.update([(n, 4)])
    assert list(keys) == [1, 3] and sum(values) == 6 == sum(values) and len(items) == 2 and keys
    assert (3, 4) in items and (3, 5) not in items and 4 in values and 4 not in keys
    assert keys == {1, 3} and keys & {3, 5} == {3} and {1} < keys and keys - d.keys() == set()
    members = alias = {7}
    members |= keys
    assert alias == {7} and members == {1, 3, 7}


def check_dicts_as_arguments(n):
    d = {"b": n, "a": 3, "c": 1}
    first, *rest = d
    assert max(d, key=d.get) == "b" and min(d, key=d.get) == "c" and min(d) == "a" and first == "b"
    assert sorted(d, key=d.get) == ["c", "b", "a"] and sorted(d.items())[0] == ("a", 3)
    assert set(d) == set("abc") and "".join(d) == "bac" and tuple(d) == (*d,) and rest == ["a", "c"]
    assert list(zip(d, d.values())) == list(d.items()) and dict(enumerate(d))[2] == "c"
    row = [1, n, 3]
    assert max(row, key=row.count) == 3 and sum({1: "a", n: "b"}) == 4 and all(d.values())


def check_results_that_may_be_none(n):
    d = {1: 0, 2: 5}
    assert not d.get(1) and d.get(2) and not d.get(n) and not d.pop(n, None) and d.pop(2, None)
    ends = {0: LOSS, 1: WIN}
    assert ends.get(n) is None and ends.get(1) == WIN


def check_values_may_change_in_a_loop(n):
    d = {1: 1, 2: 2}
    for key, value in d.items():
        d[3 - key] += value
    for key in d:
        del d[key]
        break
    assert d == {2: 3}


def check_a_memo(n):
    memo = {}

    def paths(a, b):
        if (a, b) not in memo:
            memo[a, b] = paths(a - 1, b) + paths(a, b - 1) if a and b else 1
        return memo[a, b]

    assert paths(10 * n, 30) == 118264581564861424


@cache
def squares(n):
    return {k: k * k for k in range(n)}


def check_a_cached_dict(n):
    copy = dict(squares(n))
    copy[5] = 0
    assert len(squares(n)) == 3 and list(squares(n).values()) == [0, 1, 4] and len(copy) == 4


def fails_on_a_missing_key(n):
    return JUMPS[n + 1]


def fails_on_adding_to_a_missing_key(n):
    d = {}
    d[n] += 1


def fails_on_popping_a_missing_key(n):
    return {1: 2}.pop(n)


def fails_on_popitem_of_nothing(n):
    d = {n: 1}
    d.popitem()
    d.popitem()


def fails_on_growing_in_the_last_round(n):
    d = {1: 1}
    for value in d.values():
        d[n] = value


def fails_on_clearing_in_a_loop(n):
    d = {1: 1, n: 2}
    for _ in d:
        d.clear()


def fails_on_a_change_before_a_generator_begins(n):
    d = {1: 1}
    keys = (key for key in d)
    d[n] = 1
    return sum(keys)


def fails_on_a_change_before_a_zip_begins(n):
    d = {1: 1}
    pairs = zip(d, "ab")
    d[n] = 1
    return list(pairs)


def fails_on_a_pair_of_three(n):
    return dict([range(n)])
