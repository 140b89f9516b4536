"""The methods of lists, tuples and sets."""


def _list_append(items, x):
    _push(_changing(items), x)


def _list_extend(items, more):
    _changing(items)
    if _is(more, "list") or _is(more, "undecided"):
        _push_all(items, more)
    else:
        for x in more:
            _push(items, x)


def _list_copy(items):
    return list(items)


def _list_insert(items, i: int, x):
    _insert(_changing(items), _bound(i, _size(items), 0, 0), x)


def _insert(items, place, x):
    _push(items, x)
    for j in range(_size(items) - 1, place, -1):
        _store(items, j, _at(items, j - 1))
    _store(items, place, x)


def _list_pop(items, i: int = -1):
    place = _offset(_changing(items), i)
    x = _at(items, place)
    _remove(items, place)
    return x


def _remove(items, place):
    for j in range(place + 1, _size(items)):
        _store(items, j - 1, _at(items, j))
    _truncate(items, _size(items) - 1)


def _list_remove(items, x):
    _remove(_changing(items), items.index(x))


def _list_sort(items, *, key=None, reverse=False):
    source = _changing(items) if key is None else list(_changing(items))
    if key is not None:
        # As in CPython, the key finds the list empty.
        _truncate(items, 0)
    _replace_contents(items, sorted(source, key=key, reverse=reverse))


def _sequence_count(items, x):
    count = 0
    for item in items:
        count += item == x
    return count


def _sequence_index(items: Row, x, start=None, stop=None):
    for i in _slice_range(_size(items), start, stop, None):
        if _at(items, i) == x:
            return i
    _fail("this item is not in the sequence", "test with `in` first")


def _before(a, b):
    return _word(a) < _word(b) if _is(a, "word") else _order(a, b) < 0


def _sort(items):
    """Sorts a list of our own in place, and stably."""
    if _size(items) > 24:
        _merge_sort(items)
        return
    for i in range(1, _size(items)):
        x = _at(items, i)
        j = i
        while j and _before(x, _at(items, _plus(j, -1))):
            _store(items, j, _at(items, _plus(j, -1)))
            j = _plus(j, -1)
        _store(items, j, x)


@_shared
def _merge_sort(items):
    size = _size(items)
    spare = list(items)
    run = 1
    while run < size:
        for low in range(0, size, 2 * run):
            middle = min(low + run, size)
            high = min(middle + run, size)
            i, j = low, middle
            for k in range(low, high):
                if i == middle or (j < high and _before(_at(items, j), _at(items, i))):
                    _store(spare, k, _at(items, j))
                    j += 1
                else:
                    _store(spare, k, _at(items, i))
                    i += 1
        _replace_contents(items, spare)
        run *= 2


def _is_bit(x):
    return _is(x, "int") and (x >= 0) & (x < 63)


@_shared
def _search(row, x):
    """Where `x` is or belongs in a sorted row, and whether it is there."""
    low, high = 0, _size(row)
    while low < high:
        middle = (low + high) >> 1
        sign = _order(_at(row, middle), x)
        if sign == 0:
            return middle, True
        if sign < 0:
            low = middle + 1
        else:
            high = middle
    return low, False


def _require_hashable(x):
    if _is(x, "unhashable"):
        _refuse("a set cannot hold {0}", "use a tuple or a frozenset", x)


def _set_contains(members, x):
    if not _is(x, "set"):
        _require_hashable(x)
    if _is(x, "verdict") and _is(members, "set of strs"):
        _refuse("a verdict is not text here", "compare it with `WIN`, `LOSS` or `DRAW`")
    if not _fits(members, x):
        return False
    if _is_bit(x):
        return _bits(members) >> x & 1 == 1
    return _search(_as_tuple(members), x)[1]


def _include(members, x):
    _require_hashable(x)
    _admit(members, x)
    if _is_bit(x):
        _set_bits(members, _bits(members) | 1 << x)
    else:
        _include_in_row(members, x)


@_shared
def _include_in_row(members, x):
    place, found = _search(_as_tuple(members), x)
    if not found:
        _insert(members, place, x)


def _set_add(members, x):
    _include(_changing(members), x)


def _set_discard(members, x):
    if x not in _changing(members):
        return
    if _is_bit(x):
        _set_bits(members, _bits(members) & ~(1 << x))
    else:
        _remove(members, _search(_as_tuple(members), x)[0])


def _combine(a, b, bits, keep_a, keep_both, keep_b):
    """A set operation: which members of only `a`, of both and of only `b` it keeps."""
    out = _new(0)
    _admit_items(out, a)
    _admit_items(out, b)
    _set_bits(out, bits)
    if _size(a) | _size(b):
        _merge(out, _as_tuple(a), _as_tuple(b), keep_a, keep_both, keep_b)
    return _like(a, out)


@_shared
def _merge(out, a, b, keep_a, keep_both, keep_b):
    i = j = 0
    while i < _size(a) or j < _size(b):
        if i == _size(a) or j == _size(b):
            sign = 1 if i == _size(a) else -1
        else:
            sign = _order(_at(a, i), _at(b, j))
        if sign > 0:
            if keep_b:
                _push(out, _at(b, j))
        elif keep_a if sign else keep_both:
            _push(out, _at(a, i))
        i += sign <= 0
        j += sign >= 0
