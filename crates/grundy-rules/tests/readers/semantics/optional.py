"""Values that may be `None`."""

from typing import List, Optional, Tuple


def outcome(lead: int) -> Optional[bool]:
    if lead:
        return lead > 0


def first_pair(items: List[int]) -> Optional[Tuple[int, int]]:
    return next(((a, b) for a, b in zip(items, items[1:]) if a == b), None)


def check_a_function_may_give_true_false_or_none(n):
    results = [outcome(k) for k in (n, -n, 0)]
    assert results == [True, False, None] and None in results and results.count(None) == 1
    assert results[0] is True and results[1] is False and results[2] is None
    assert results[2] is not False and not results[2] and str(results) == "[True, False, None]"
    assert {1: True, -1: False, 0: None}[n - 3] is None


def check_a_variable_may_start_as_none(n):
    best = last = None
    for k in range(n):
        if best is None or k % 2 > best:
            best = k % 2
        assert (last or [0])[0] == max(k - 1, 0)
        last = [k]
    last.append(best + 1)
    assert last == [2, 2] and len(last) == 2 and 2 in last and last[best:] == [2]


def check_none_may_be_a_part_of_a_tuple_or_a_key(n):
    a, b = first_pair([1, n, 3])
    assert a == b == 3 and first_pair([n]) is None and first_pair([]) != (0, 0)
    seen = {(None, 1), (0, 1), (n, None), (None, 1)}
    assert len(seen) == 3 and (None, 1) in seen and (None, None) not in seen
    assert {None: 1, 0: 2}[outcome(n - 3)] == 1 and (None, 1) < (None, n)
    results = {outcome(k) for k in range(n)}
    assert None in results and True in results and False not in results and len(results) == 2
    assert outcome(n - 3) not in {0, 1} and outcome(n) in {0, 1}


def check_get_gives_none(n):
    rows = {n: [1]}
    assert rows.get(0) is None and rows.get(n) == [1] and rows.pop(0, None) is None
    assert list(map(rows.get, [0, n])) == [None, [1]] and max([], default=None) is None
    assert "abcd"[{n: 1}.get(0) : None if n else 1] == "abcd"


def fails_to_add_none(n):
    outcome(n - 3) + 1


def fails_to_order_none(n):
    sorted([n, outcome(n - 3)])


def fails_to_order_none_within_a_tuple(n):
    assert (1, outcome(n - 3)) < (1, 0) or n


def fails_to_unpack_none(n):
    a, b = first_pair([n])


def fails_for_a_range_up_to_none(n):
    range(1, outcome(n - 3))
