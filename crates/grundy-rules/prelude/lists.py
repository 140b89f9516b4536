"""The methods of lists and tuples."""


def _list_append(items, x):
    _push(_changing(items), x)


def _list_extend(items, more):
    _changing(items)
    if _is(more, "list") and not _is(more, "shuffled") or _is(more, "undecided"):
        _push_all(items, more)
    else:
        for x in more:
            _push(items, x)


def _list_clear(items):
    _truncate(_changing(items), 0)


def _list_reverse(items):
    if _for_logic():
        _replace_contents(_changing(items), items[::-1])
        return
    last = _size(_changing(items)) - 1
    for i in range(_size(items) // 2):
        x = _at(items, i)
        _store(items, i, _at(items, last - i))
        _store(items, last - i, x)


def _list_copy(items):
    return list(items)


def _list_insert(items, i: int, x):
    _insert(_changing(items), _bound(i, _size(items), 0, 0), x)


def _insert(items, place, x):
    if _for_logic():
        _splice(items, place, (x,), place)
        return
    _push(items, x)
    for j in range(_size(items) - 1, place, -1):
        _store(items, j, _at(items, j - 1))
    _store(items, place, x)


def _list_pop(items, i: int = -1):
    place = _offset(_changing(items), i)
    x = _at(items, place)
    if i == 0:
        _drop_first(items)
    else:
        _remove(items, place)
    return x


def _splice(items, start, new, stop):
    """Puts some new items in place of those from `start` to `stop`."""
    out = _new(_size(items))
    _push_run(out, items, 0, start)
    for x in new:
        _push(out, x)
    _push_run(out, items, stop, _size(items))
    _truncate(items, 0)
    _push_all(items, out)


def _remove(items, place):
    if _for_logic():
        _splice(items, place, (), place + 1)
        return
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
    if _is(a, "holding None"):
        return a < b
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
