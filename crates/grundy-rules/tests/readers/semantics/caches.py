"""Uses of a cache that change no result."""

from functools import cache, lru_cache

TABLE = [[1], [2, 3]]


@cache
def takes(n):
    found = []
    for k in range(1, n + 1):
        found.append(k * k)
    return found


@cache
def members(n):
    return {n, 70, -1}


@cache
def table():
    return TABLE


@lru_cache(maxsize=None)
def subsets(n):
    if n == 0:
        return [[]]
    found = []
    for subset in subsets(n - 1):
        longer = list(subset)
        longer.append(n)
        found += [subset, longer]
    return found


def check_a_cached_list_may_be_read_and_copied(n):
    copy, joined, part = list(takes(n)), takes(n) + [0], takes(n)[:]
    copy.append(0)
    joined.sort()
    part.pop()
    assert takes(n) == [1, 4, 9] and copy == [1, 4, 9, 0] and joined[0] == 0 and part == [1, 4]
    assert table()[1] == [2, 3] and subsets(n)[-1] == [1, 2, 3] and len(subsets(n)) == 8


def check_a_cached_set_is_still_a_set(n):
    copy, union = set(members(n)), members(n) | {0}
    copy.add(5)
    union.discard(70)
    assert members(n) == {-1, 3, 70} and len(members(n)) == 3 and sorted(members(n)) == [-1, 3, 70]
    assert copy == {-1, 3, 5, 70} and union == {-1, 0, 3} and frozenset(members(n)) <= copy


def check_a_name_may_hold_a_cached_list_on_one_path(n):
    for is_cached in (n > 0, n < 0):
        items = takes(n) if is_cached else []
        if not is_cached:
            items.append(7)
    assert items == [7]


def check_a_cached_closure_may_read_a_list_that_is_still(n):
    row = [n]

    @cache
    def total(i):
        return 0 if i == len(row) else row[i] + total(i + 1)

    @cache
    def twice(i):
        return 2 * total(i) + len(row)

    row.append(4)
    assert total(0) == 7 and twice(1) == 10 and twice(0) == 16
    row.append(5)


def check_each_run_of_a_def_has_a_cache_of_its_own(n):
    found = []
    for step in range(n):

        @cache
        def after(k):
            return k + step + len(found)

        found.append(after(1) + after(1))
    assert found == [2, 6, 10]


def check_a_cached_closure_keeps_its_first_result(n):
    step, calls = 1, []

    @cache
    def after(k, more=0):
        calls.append(k)
        return k + step

    assert after(n) == 4
    step = 2
    assert after(n) == 4 and after(n, 0) == after(k=n) == 5 and len(calls) == 3
    assert after(1) == after(1.0) and len(calls) == 5
    after.cache_clear()
    assert after(n) == 5


def check_a_cached_closure_hands_out_one_list(n):
    @cache
    def row(k):
        return [k]

    for k in range(600):
        row(k % n).append(k)
    assert len(row(0)) == 201 and row(2)[-1] == 599


def check_equal_keys_are_one_however_they_are_held(n):
    calls = []

    @cache
    def note(*key):
        calls.append(0)
        return len(calls)

    row, text = tuple(range(n)), "abc"[:n]
    assert note((0, 1, 2), "abc") == note(row, text) == note(row[:1] + (1,) + row[2:], f"a{'bc'}")
    assert note(text[0], None) == note("a" + text[:0], None if n else 1) == 2
    assert note(frozenset({70, n}), range(0)) == note(frozenset([n, 70, n]), range(n, n)) == 3
    assert note(-n, 2**40) == note(-3.0, 2.0**40) != note(-3.5, 2**40) != note((-n,), 2**40)
    assert note((), (0,)) != note((0,), ()) != note("", (0,)) != note(231, 232) != note(232, 231)
    assert note(row * 20) == note(tuple(list(row) * 20)) != note(row * 19 + (0, 1, 3))


def check_a_pool_is_one_key_however_it_is_made(n):
    calls = []

    @cache
    def note(key):
        calls.append(0)
        return len(calls)

    pool, mixed = tuple(range(n + 4)), (9, 0, 1, 2, n, 4, 62, 0)[: 5 + n]
    assert note((0, 1, 2, n, 4, 62)) == note(pool[:5] + (62,)) == note(mixed[1:-1]) == 1
    assert note(tuple(None if k > 70 else k for k in mixed[1:-1])) == 1
    assert note(pool[:0] + pool[:2] + pool[2:5] + mixed[6:7]) == note((0.0, 1, 2, n, 4, 62)) == 1
    assert note(pool[:5] + (63,)) == 2 and note(pool[:5] + (4,)) == 3 and note(pool[:5]) == 4
    assert note(pool[1:5] + pool[:1]) == 5 and note(pool[:4]) == note((0, 1, 2, n)) == 6
    assert [note(pool[:i] + pool[i + 1 :]) for i in (0, 6, 3, 6)] == [7, 8, 9, 8]


def check_a_large_cache_keeps_every_result(n):
    calls = [0]

    @cache
    def paths(left, total):
        calls[0] += 1
        return 1 + sum(paths(left[:i] + left[i + 1 :], total - x) for i, x in enumerate(left))

    assert paths(tuple(range(n, n + 13)), 0) == 16926797486 and calls == [2**13]


def check_a_cache_may_be_cleared_during_a_call(n):
    @cache
    def depth(k):
        if k == 0:
            depth.cache_clear()
        return k and depth(k - 1) + 2**40

    assert depth(n) == depth(n) == n << 40
