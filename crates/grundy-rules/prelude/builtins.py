"""Python's built-in functions, as far as the subset has them."""


def _absent():
    pass


def abs(x: Value):
    if _holds_float(x):
        return _as_float(_word(x) & 0x7FFFFFFFFFFFFFFF)
    return _select(_whole(x) < 0, -1, 1) * _whole(x)


def all(items):
    for x in items:
        if not x:
            return False
    return True


def any(items):
    for x in items:
        if x:
            return True
    return False


def bool(x=False):
    return not not x


def divmod(a, b):
    return a // b, a % b


def enumerate(iterable, start: int = 0):
    i = start + 0
    for x in iterable:
        yield i, x
        i += 1


def filter(function, items):
    for x in items:
        if x if function is None else function(x):
            yield x


def frozenset(items=()):
    return _as_frozenset(set(items))


def int(x: Value = 0, base=_absent):
    if _is(x, "number") and _is(base, "absent"):
        return trunc(x)
    if not _is(x, "str"):
        _refuse("`int` takes a number or a str, not {0}", "join the digits into a str first", x)
    if _is(x, "word") and _is(base, "absent") and "0" <= x <= "9":
        return _word(x) - _word("0")
    if _for_logic() and _is(x, "word") and _is(base, "absent"):
        _fail("this is no decimal digit", "test it first")
    return _parse(x, 10 if _is(base, "absent") else _whole(base))


def iter(items: Value):
    return _running(items if _is(items, "generator") else _iterator(items))


def _iterator(items):
    if _is(items, "dict or view"):
        return _dict_walk(items, _bits(items), range(_size(items)))
    if _is(items, "deque"):
        return _deque_walk(items, _bits(items), range(_size(items)))
    return _forward(items)


def len(items: Value):
    if _is(items, "record"):
        return _arity(items)
    if _is(items, "set"):
        return _plus(_bits(items).bit_count(), _size(items))
    if _is(items, "dict or view"):
        return _size(items) if _is(items, "table") else _bits(items) & 0xFFFFFFFF
    if _is(items, "range"):
        start, stop, step = _fields(items)
        return max(stop - start, 0) if step == 1 else max(-((start - stop) // step), 0)
    if _is(items, "generator"):
        _refuse("a generator has no `len`", "count it with `sum(1 for _ in ...)`")
    if not _is(items, "sequence"):
        _refuse(
            "{0} has no `len`",
            "a parameter with no annotation is an int; for a row, write `row: tuple[int, ...]`",
            items,
        )
    return _size(items)


def list(items=()):
    if _is(items, "sequence") and not _is(items, "record") and not _is(items, "shuffled"):
        out = _new(_size(items))
        _push_all(out, items)
        return out
    out = _new(len(items) if _is(items, "record") or _is(items, "set") else 8)
    for x in items:
        _push(out, x)
    return out


def map(function, items, *more):
    if _is(more, "record") and not more:
        for x in items:
            yield function(x)
    else:
        for xs in zip(items, *more):
            yield function(*xs)


def max(*values, key=None, default=_absent):
    return _extreme(values, key, default, True)


def min(*values, key=None, default=_absent):
    return _extreme(values, key, default, False)


def _extreme(values, key, default, is_max):
    if not _is(default, "absent") and len(values) != 1:
        _fail("`default` goes only with one collection", "leave it out")
    if not _is(values, "record"):
        if len(values) == 1:
            _fail("a lone argument must be a collection", "leave out the `*`")
        return _best(values, key, default, is_max)
    if len(values) == 1:
        if _is(values[0], "record") and len(values[0]) > 1:
            return _extreme(values[0], key, _absent, is_max)
        return _best(values[0], key, default, is_max)
    if key is None and _is(values, "record of ints") and len(values) <= 8:
        best = _select(_beats(values[1], values[0], is_max), values[1], values[0])
        return best if len(values) == 2 else _extreme((best, *values[2:]), None, _absent, is_max)
    if key is None and len(values) == 2:
        return values[1] if _beats(values[1], values[0], is_max) else values[0]
    return _best(values, key, default, is_max)


def _beats(a, b, is_max):
    return a > b if is_max else a < b


def _keep_largest(best, ranked):
    _keep(best, ranked, True)


def _keep_smallest(best, ranked):
    _keep(best, ranked, False)


def _keep(best, ranked, is_max):
    if not _size(best):
        _push(best, ranked)
    elif _beats(ranked[1], _at(best, 0)[1], is_max):
        _store(best, 0, ranked)


def _best(items, key, default, is_max):
    keep = _keep_largest if is_max else _keep_smallest
    best = _new(1)
    if key is None:
        for x in items:
            _commutes(keep(best, (x, x)))
    else:
        for item in items:
            keep(best, (item, key(item)))
    if _size(best):
        return _at(best, 0)[0]
    if _is(default, "absent"):
        _fail("`min` or `max` of nothing", "give it a `default=`, or test for emptiness first")
    return default


def next(items: Value, default=_absent):
    if not _is(items, "generator"):
        _refuse("`next` takes a generator, not {0}", "wrap it in `iter(...)`", items)
    for x in items:
        return x
    if _is(default, "absent"):
        _fail("`next` of a generator that has no more", "give it a default: `next(..., None)`")
    return default


def pow(base, exp, mod=None):
    return base**exp if mod is None else _power_modulo(_whole(base), _whole(exp), mod)


def print(*values, sep: str = " ", end: str = "\n", flush=False):
    """Only a script may call this, and its output is no part of its result."""


def range(first: int, stop=_absent, step: int = 1):
    if step == 0:
        _fail("the step is zero", "guard it, or use a step other than 0")
    return _range(0, first, 1) if _is(stop, "absent") else _range(first, stop, step)


def reversed(items: Value):
    if _is(items, "range"):
        start, stop, step = _fields(items)
        last = stop - 1 if step == 1 else start + (len(items) - 1) * step
        return _forward(range(last, start - step, -step))
    if _is(items, "dict or view"):
        return _dict_walk(items, _bits(items), range(_size(items) - 1, -1, -1))
    if _is(items, "deque"):
        return _deque_walk(items, _bits(items), range(_size(items) - 1, -1, -1))
    _require_sequence(items)
    row = _row(items)
    return _backward(row, _size(row))


def _backward(row, size):
    for i in range(size - 1, -1, -1):
        if i >= _size(row):
            return
        yield _at(row, i)


def set(items=()):
    out = _as_set(_new(0))
    if _is(items, "set"):
        _admit_items(out, items)
    if _is(items, "set") and not _is(out, "loose set"):
        _replace_contents(out, items)
    else:
        for x in items:
            _include(out, x)
    return out


def sorted(iterable, *, key=None, reverse=False):
    items = _in_any_order(iterable) if key is None else list(iterable)
    if key is None and not reverse:
        _require_order(items)
        _sort(items)
        return items
    # The place breaks ties, so that equal keys keep their order in either direction.
    sign = -1 if reverse else 1
    ranks = _new(len(items))
    for i, x in enumerate(items):
        _push(ranks, (_present(x if key is None else key(x)), sign * i))
    _require_order(ranks)
    _sort(ranks)
    out = _new(len(items))
    for i in range(len(items)):
        _push(out, _at(items, sign * _at(ranks, len(items) - 1 - i if reverse else i)[1]))
    return out


def _in_any_order(items):
    """A list of the items, for work that their order cannot affect."""
    if not _is_script() or _is(items, "sequence") and not _is(items, "shuffled"):
        return list(items)
    out = _new(8)
    for x in items:
        _commutes(_push(out, x))
    return out


def sum(iterable, start=0):
    if _is(start, "str"):
        _refuse("`sum` does not join strs", 'write `"".join(...)`')
    total = start
    lost = 0.0
    for x in iterable:
        if _is_inexact(total, x):
            lost += _lost_in_sum(total, x)
        total = total + x
    if _is_inexact(total, total) and _holds_float(total) and total + lost != total:
        _fail("versions of Python round this sum differently", "add the floats in a loop")
    return total


def tuple(items=()):
    if _is(items, "named"):
        return _fields(items)
    return items if _is(items, "tuple") else _as_tuple(list(items))


def zip(*rows, strict=False):
    if strict:
        _fail("`strict` is outside the subset", "assert that the lengths are equal")
    if not len(rows):
        return
    cursors = _each(rows, _cursor) if _is(rows, "record") else [_cursor(row) for row in rows]
    i = 0
    while True:
        for items in _zipped(cursors, i):
            yield items
            break
        else:
            return
        i += 1


def _cursor(items):
    """Something that can give one item at a time."""
    if _is(items, "sequence") or _is(items, "set"):
        return _row(items)
    return items if _is(items, "range") else _running(_forward(items))


def _forward(items):
    yield from items


def _item(cursor, i):
    """Yields item `i`, which is the next one, if there is such an item."""
    if _is(cursor, "generator"):
        for x in cursor:
            yield x
            return
    elif i < len(cursor):
        yield cursor[i] if _is(cursor, "range") else _at(cursor, i)


def _zipped(cursors, i):
    if not _is(cursors, "record"):
        items = _new(len(cursors))
        for cursor in cursors:
            for x in _item(cursor, i):
                _push(items, x)
                break
            else:
                return
        yield _as_tuple(items)
    elif not cursors:
        yield ()
    else:
        for x in _item(cursors[0], i):
            for rest in _zipped(cursors[1:], i):
                yield x, *rest
