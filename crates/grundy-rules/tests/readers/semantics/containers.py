"""Lists, tuples, sets and strs."""


def check_aliases(n):
    grid = [[0] * n] * 2
    grid[0][1] = 5
    row = other = grid[1]
    row += [7]
    row = row + [8]
    assert grid == [[0, 5, 0, 7]] * 2 and other == grid[0] and len(row) == 5


def check_a_tuple_holds_a_list(n):
    pair = ([], n)
    pair[0].append(1)
    copy = tuple(pair[0])
    pair[0].append(2)
    assert pair == ([1, 2], 3) and copy == (1,)


def check_a_list_is_no_tuple(n):
    assert [n] != (n,) and {n} == frozenset([n]) and (n, "a") < (n, "b")
    assert [n, 1] > [n] and () < (0,) and "a" != n


def check_slices(n):
    row = list(range(6))
    row[1:n] = [9]
    row[:0] = row
    del row[::2]
    assert row == [9, 4, 0, 3, 5]
    row[::-2] = (1, 2, n)
    assert row == [3, 4, 2, 3, 1]
    row[::-1] = row
    assert row == [1, 3, 2, 4, 3]


def fails_on_a_stepped_slice_of_another_length(n):
    row = [0] * 4
    row[::2] = range(n)


def check_sorting_is_stable(n):
    words = ["bb", "a", "cc", "d" * n]
    assert sorted(words, key=len, reverse=True) == ["ddd", "bb", "cc", "a"]
    assert max(words[:n], key=len) == "bb" and min(words) == "a"
    assert sorted(range(40), key=lambda x: x % n)[:3] == [0, 3, 6]


def check_sets_across_the_word(n):
    members = {-1, 0, 62, 63, 64, n}
    assert sorted(members ^ {63, 5}) == [-1, 0, 3, 5, 62, 64]
    assert {True, 1, n} == {1, 3} and not {1} < {1} and not {1} <= {2} and not {1} >= {2}
    assert len({frozenset({1, n}), frozenset([n, 1]), frozenset()}) == 2
    assert {n} in {frozenset({n})}


def check_a_frozenset_is_rebound(n):
    first = second = frozenset({1})
    second |= {n}
    mutable = alias = {1}
    mutable |= second
    assert first == {1} and alias == {1, 3}


def fails_on_a_set_that_grows_under_its_loop(n):
    members = {1, n}
    for x in members:
        members.add(x + 10)


def fails_on_a_set_that_shrinks_under_its_loop(n):
    members = {1, 2, n}
    for x in members:
        members.discard(x)


def check_empty_collections(n):
    best, seen, path = [], set(), ()
    assert not best and n not in seen and max(path, default=-1) == -1 and sum(best) == 0
    assert "".join(best) == "" and sorted(seen) == [] and list(zip(*best)) == []
    for a, b in best:
        assert a < b


def check_strs(n):
    word = "+" * n + "-+"
    cells = list(word)
    cells[1] = "-"
    assert "".join(cells) == "+-+-+" and word.split("-") == ["+++", "+"]
    assert word.count("++") == 1 and word.replace("", ".", 2) == ".+.++-+"
    assert word[::-1][1] == "-" and "" in word and word.startswith("-", n)
    assert int("-0_7") == -7 and bin(-n)[3:] == "11" and str(n > 2) == "True"
    assert sum(map(int, str(10**n - 1))) == 27 and max("abc") == "c"


def check_grids(n):
    grid = tuple(tuple(range(i, i + n)) for i in range(2))
    assert tuple(zip(*grid)) == ((0, 1), (1, 2), (2, 3))
    assert list(map(list, zip(*grid[::-1]))) == [[1, 0], [2, 1], [3, 2]]
    assert sum(grid, ()) == (0, 1, 2, 1, 2, 3) and max(map(max, grid)) == 3


def check_mixed_tuples(n):
    state = (n, "ab", (1, 2))
    count, word, (low, high) = state
    assert state[1:] == ("ab", (1, 2)) and state + (1,) > state and "ab" in state
    assert min([(n, "b"), (n, "a")]) == (3, "a") and count + len(word) == low + high + 2


def check_numbers(n):
    assert (-7 // n, -7 % n, 7 // -n, 7 % -n, -n >> 1, -n >> 99) == (-3, 2, -3, -2, -2, -1)
    assert (-(2**62) - 2**62) % -(n - 2) == 0 and 0 << n * 99 == 0 and (-2) ** (n * 21) < 0
    assert pow(n, -1, -7) == -2 and 0**0 == 1 and (-n).bit_count() == 2
    assert list(range(2**63 - 1 - n, 2**63 - 1, 2)) == [2**63 - 4, 2**63 - 2]


def check_ranges(n):
    assert range(n) == range(0, 3) and range(n, 0) == range(0) and range(n) != range(1, n)
    assert range(n, 4, 7) == range(3, 4) and range(n) != [0, 1, 2]


def check_values_of_and_and_or(n):
    assert ([] or [n]) == [3] and (n and 0) == 0 and ("" or "a") == "a"
    assert (n > 5 or n) == 3 and not (n < 0 and [1]) and (() or (n, 1)) == (3, 1)


def fails_on_unpacking_too_many(n):
    a, b = range(n)


def fails_on_an_empty_pop(n):
    return [n][1:].pop()


def check_a_list_extends_itself(n):
    row = [n]
    row += row
    row.extend(row if n else (1, 2))
    assert row == [3] * 4


def check_a_key_finds_its_list_empty(n):
    row = [n, n, 1]
    assert sorted(row, key=lambda x: row.count(x)) == [1, 3, 3]
    row.sort(key=lambda x: row.count(x))
    assert row == [3, 3, 1]


def check_sets_of_rows_and_strs(n):
    rows = {(1, 2), (n,)} | {tuple(range(1, n))}
    assert len(rows) == 2 and (3,) in rows and (1, 2, 3) not in rows
    assert set("aba") - {"a" * (n - 2)} == {"b"} and "ab" not in set("ab")
    assert sorted({"b", "ab", "a" * n}) == ["aaa", "ab", "b"]


def check_bools_among_ints(n):
    flags = [n > 0, n < 0]
    assert sum(flags) == 1 and flags == [1, 0] and set(flags) == {0, 1} and 1 in set(flags)
    assert str(flags[0] & flags[1]) + str(flags[0] + 0) + str(abs(flags[0])) == "False11"
    assert [5, 6][flags[0]] == 6 and "ab" * flags[1] == "" and str(sum(flags[:1])) == "1"


def check_a_list_that_meets_a_tuple_is_still_itself(n):
    pairs = [(1, 2)]
    either = pairs if n else ((1, 2, 3),)
    pairs.append((n, 4))
    assert len(either) == 2 and either[1][0] == 3


def check_the_case_of_letters_beyond_ascii(n):
    assert "éß".islower() and "ǆ".islower() and "ª1".islower()
    assert not ("ǅa".islower() or "ᾈa".islower() or "Ⅷa".islower() or "中".islower())
    assert "\\ud800" == r"\ud800" and len("\ufffd\U0001f600") == 2


def fails_on_a_prefix_in_base_ten(n):
    return int("0\x005")
