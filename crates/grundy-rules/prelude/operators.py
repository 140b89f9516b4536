"""Operators on anything but integers: equality, order, membership, `+`, `*` and indexing."""


def _equal(a, b):
    if _is(a, "verdict") and _is(b, "str") or _is(a, "str") and _is(b, "verdict"):
        _refuse("a verdict is not text here", "compare it with `WIN`, `LOSS` or `DRAW`")
    if _is(a, "word") and _is(b, "word"):
        return _alike(a, b) and _word(a) == _word(b)
    if _is(a, "optional"):
        return b is None if a is None else _present(a) == b
    if _is(b, "optional"):
        return b == a
    if _is(a, "number") and _is(b, "number"):
        return _order_numbers(a, b) == 0
    if _is(a, "undecided") or _is(b, "undecided"):
        _refuse(
            "this may be a list or a tuple, and the two are never equal",
            "wrap it in `tuple(...)` first",
        )
    if _is(a, "view") or _is(b, "view"):
        return _as_operand(a) == _as_operand(b)
    if not _alike(a, b):
        return False
    if _is(a, "record") and _is(b, "record"):
        if len(a) != len(b):
            return False
        for x, y in _pairs(a, b):
            if x != y:
                return False
        return True
    if _is(a, "set"):
        _require_same_bits(a, b)
        if _for_logic():
            return len(a) == len(b) and all(x in b for x in _as_tuple(a))
        return _bits(a) == _bits(b) and _equal_rows(_as_tuple(a), _as_tuple(b))
    if _is(a, "sequence"):
        return _equal_rows(a, b)
    if _is(a, "dict"):
        return _dict_equal(a, b)
    if _is(a, "range"):
        return _range_key(a) == _range_key(b)
    _refuse("{0} cannot be compared", "turn it into a tuple first", a)


def _range_key(numbers):
    start, _, step = _fields(numbers)
    return len(numbers), start if numbers else 0, step if len(numbers) > 1 else 0


def _equal_rows(a: Row, b: Row):
    if _size(a) != _size(b):
        return False
    for i in range(_size(a)):
        if _at(a, i) != _at(b, i):
            return False
    return True


def _order(a, b):
    """-1, 0 or 1, or twice that where `None` meets a value, which it comes before.

    Sets are ordered by their sorted members. Only the rows of sets rely on either.
    """
    if _is(a, "optional") or _is(b, "optional") or _is(a, "None") or _is(b, "None"):
        if a is None or b is None:
            return 2 * ((b is None) - (a is None))
        return _order(_present(a), _present(b))
    if not _alike(a, b) or _is(a, "undecided") or _is(a, "verdict"):
        _refuse("{0} and {1} have no order", "compare values of one type", a, b)
    if _is(a, "word") and _is(b, "word"):
        return (_word(a) > _word(b)) - (_word(a) < _word(b))
    if _is(a, "number"):
        return _order_numbers(a, b)
    if _is(a, "record") and _is(b, "record"):
        for x, y in _pairs(a, b):
            if sign := _order(x, y):
                return sign
        return _order(len(a), len(b))
    if _is(a, "set"):
        return _order_rows(_in_any_order(a), _in_any_order(b))
    if _is(a, "sequence"):
        return _order_rows(a, b)
    _refuse("{0} has no order", "turn it into a tuple first", a)


@_shared
def _order_rows(a: Row, b: Row):
    for i in range(min(_size(a), _size(b))):
        if sign := _order(_at(a, i), _at(b, i)):
            return sign
    return _order(_size(a), _size(b))


def _less(a, b, or_equal):
    if _is(a, "view") or _is(b, "view"):
        return _less(_as_operand(a), _as_operand(b), or_equal)
    if _is(a, "set") and _is(b, "set"):
        return not a - b and (or_equal or len(a) < len(b))
    if _is(a, "counter") and _is(b, "counter"):
        return _counter_is_within(a, b) and (or_equal or a != b)
    _require_order(a)
    sign = _order(_present(a), _present(b))
    if (_is(a, "holding None") or _is(b, "holding None")) and abs(sign) == 2:
        _fail("this puts `None` and a value in order", "test with `is None` first")
    return sign < or_equal


def _require_order(x):
    if _is(x, "holding sets"):
        _refuse(
            "{0} cannot be put in order, since `<` on sets means subset",
            "use sorted tuples in place of the sets",
            x,
        )


def _contains(container, x):
    if _is(container, "set"):
        return _set_contains(container, x)
    if _is(container, "dict") or _is(container, "keys"):
        return _dict_has(container, x)
    if _is(container, "items") and _is(x, "tuple"):
        return len(x) == 2 and _dict_has_item(container, x)
    if _is(container, "str") and _is(x, "optional"):
        return _present(x) in container
    if _is(container, "str"):
        if not _is(x, "str"):
            _refuse("only a str can be in a str, not {0}", "use `str(...)`", x)
        if not _is(x, "word"):
            return _find(container, x, 0) >= 0
    if _is(container, "range") and _is(x, "int"):
        start, stop, step = _fields(container)
        inside = start <= x < stop if step > 0 else stop < x <= start
        return inside and (x - start) % step == 0
    for item in container:
        if item == x:
            return True
    return False


def _binary(symbol, a, b):
    if _is(a, "view") or _is(b, "view"):
        return _binary(symbol, _as_operand(a), _as_operand(b))
    if _is(a, "counter") and _is(b, "counter") and symbol in ("+", "-", "|", "&"):
        return _counter_combine(symbol, a, b)
    if symbol == "|" and _is(a, "dict") and _is(b, "dict"):
        out = {**a, **b}
        return (
            _like(a, out)
            if _is(a, "defaultdict")
            else _like(b, out)
            if _is(b, "defaultdict")
            else out
        )
    if _is(a, "set") and _is(b, "set"):
        if symbol == "|":
            return _combine(a, b, _bits(a) | _bits(b), True, True, True)
        if symbol == "&":
            return _combine(a, b, _bits(a) & _bits(b), False, True, False)
        if symbol == "-":
            return _combine(a, b, _bits(a) & ~_bits(b), True, False, False)
        if symbol == "^":
            return _combine(a, b, _bits(a) ^ _bits(b), True, False, True)
    if symbol == "+" and _is(a, "sequence") and _is(b, "sequence"):
        if not _alike(a, b):
            _refuse(
                "`+` cannot join {0} and {1}",
                "make them the same kind, with `tuple(...)`, `list(...)` or `str(...)`",
                a,
                b,
            )
        return _concatenate(a, b)
    if symbol == "*" and _is(a, "sequence") and _is(b, "int"):
        return _repeat(a, b)
    if symbol == "*" and _is(a, "int") and _is(b, "sequence"):
        return _repeat(b, a)
    if symbol == "+" and _is(a, "sequence") and _is(b, "int"):
        _refuse("`+` cannot join {0} and an int", "wrap the int: `(x,)`, `[x]` or `str(x)`", a)
    return _mismatch(symbol, a, b)


def _update(symbol, a, b):
    """An augmented assignment to a list, a set or a dict, which changes it in place."""
    if _is(a, "sequence") and symbol == "+":
        a.extend(b)
    elif _is(a, "counter") and _is(b, "counter") and symbol in ("+", "-", "|", "&"):
        _counter_assign(symbol, a, b)
    elif _is(a, "counter") or _is(a, "deque"):
        _mismatch(symbol, a, b)
    elif _is(a, "set") and _is(b, "set") and symbol == "|":
        a.update(b)
    elif _is(a, "dict") and symbol == "|":
        a.update(b)
    elif _is(b, "view"):
        # A set leaves this to the view, which makes a new one.
        return _binary(symbol, a, b)
    else:
        result = _binary(symbol, a, b)
        _replace_contents(_changing(a), result)
    return a


def _concatenate(a: Row, b: Row):
    out = _new(_size(a) + _size(b))
    _push_all(out, a)
    _push_all(out, b)
    return _like(a, out)


def _ends(items, start, stop):
    low = _bound(start, _size(items), 0, 0)
    high = _bound(stop, _size(items), _size(items), 0)
    return low, high if start is None or stop is None else max(low, high)


def _joined(parts):
    """A list of some parts. Each is a row with two places in it, or else is a tuple of items."""
    size = 0
    for part in parts:
        size = _plus(size, part[2] - part[1] if len(part) == 3 else len(part[0]))
    out = _new(size)
    for each in parts:
        if len(each) == 3:
            _push_run(out, *each)
        else:
            for x in each[0]:
                _push(out, x)
    return out


def _repeat(items: Row, times):
    out = _new(_size(items) * max(times, 0))
    _admit_items(out, items)
    if _size(items):
        for _ in range(times):
            _push_all(out, items)
    return _like(items, out)


def _run(items, start, stop):
    out = _new(_size(items))
    _push_run(out, items, start, stop)
    return out


def _push_run(out, items, start, stop):
    _admit_items(out, items)
    for i in range(start, stop):
        _push(out, _at(items, i))


def _push_all(out, items):
    for x in _as_tuple(items):
        _push(out, x)


def _replace_contents(target, source):
    if _is(target, "set"):
        _require_same_bits(target, source)
    _truncate(target, 0)
    _push_all(target, source)
    _set_bits(target, _bits(source))


def _changing(container):
    _note_change(container)
    if _is_constant(container):
        _fail_for_constant(container)
    _require_uncached(container)
    return container


def _require_uncached(container):
    if _is_cached(container):
        _fail(
            "this changes the result of a function that has a cache, and so its later results",
            "change a copy: `list(...)`, `set(...)` or `dict(...)`; or leave out the cache",
        )


def _offset(items, i: int):
    """Python's index as an offset. One that is too low stays as it is, for the message."""
    return _select((i < 0) & (_plus(i, _size(items)) >= 0), _plus(i, _size(items)), i)


def _index(items, i):
    if _is(items, "dict"):
        return _dict_at(items, i)
    if not _is(i, "int"):
        _refuse("an index must be an int, not {0}", "for a grid, write `grid[y][x]`", i)
    if _is(items, "range"):
        start, _, step = _fields(items)
        if not -len(items) <= i < len(items):
            _fail("index {0} is out of range for length {1}", "check it first", i, len(items))
        return start + i % len(items) * step
    _require_sequence(items)
    row = _row(items)
    return _at(row, _offset(row, i))


def _require_sequence(items):
    if _is(items, "set") or _is(items, "generator") or _is(items, "dict or view"):
        _refuse("{0} has no indices", "make it a list first: `sorted(...)` or `list(...)`", items)
    if not _is(items, "sequence"):
        _refuse(
            "{0} has no indices",
            "a parameter with no annotation is an int; for a row, write `row: tuple[int, ...]`",
            items,
        )


def _bound(i, length, default, lowest):
    """One end of a slice, brought between `lowest` and `lowest + length`."""
    if i is None:
        return default
    if _is(i, "optional") or _is(i, "number") and not _is(i, "int"):
        return _bound(_whole(i), length, default, lowest)
    if not _is(i, "int"):
        _refuse("the ends of a slice must be ints, not {0}", "use `int(...)`", i)
    return min(max(_select(i < 0, _plus(i, length), i), lowest), _plus(length, lowest))


def _slice_range(length, start, stop, step):
    if step is None:
        return range(_bound(start, length, 0, 0), _bound(stop, length, length, 0))
    first = _select(step < 0, _plus(length, -1), 0)
    last = _select(step < 0, -1, length)
    lowest = -(step < 0)
    return range(_bound(start, length, first, lowest), _bound(stop, length, last, lowest), step)


def _slice(items, start, stop, step):
    if _is(items, "range"):
        first, _, stride = _fields(items)
        low, high, skip = _fields(_slice_range(len(items), start, stop, step))
        return range(first + low * stride, first + high * stride, skip * stride)
    _require_sequence(items)
    if _is(items, "deque"):
        _refuse("a deque has no slices", "make it a list first: `list(...)`")
    return _pick(items, start, stop, step)


def _pick(items: Row, start, stop, step):
    chosen = _slice_range(_size(items), start, stop, step)
    out = _new(len(chosen))
    _admit_items(out, items)
    for i in chosen:
        _push(out, _at(items, i))
    return _like(items, out)


def _require_list(items):
    if _is(items, "dict or view"):
        _require_sequence(items)
    if not _is(items, "list"):
        _refuse("{0} cannot be changed", "change a copy: `after = list(...)`", items)
    return _changing(items)


def _assign_item(items, i, x):
    if _is(items, "dict"):
        _dict_put(_changing(items), i, x)
    else:
        row = _changing(items) if _is(items, "deque") else _require_list(items)
        _store(row, _offset(items, i), x)


def _assign_slice(items, start, stop, step, values: Row):
    _require_list(items)
    places = _slice_range(len(items), start, stop, step)
    low, high, stride = _fields(places)
    new = list(values)
    if stride == 1:
        _replace_contents(items, items[:low] + new + items[max(low, high) :])
        return
    if len(new) != len(places):
        _fail(
            "a slice with a step has {0} places, and gets {1} items",
            "make the two sides the same length",
            len(places),
            len(new),
        )
    for i, x in enumerate(new):
        _store(items, low + i * stride, x)


def _delete_item(items, i):
    if _is(items, "deque"):
        _deque_take(items, i)
    elif not _is(items, "counter") or i in items:
        (items if _is(items, "dict") else _require_list(items)).pop(i)


def _delete_slice(items, start, stop, step):
    _require_list(items)
    gone = _slice_range(len(items), start, stop, step)
    _replace_contents(items, [x for i, x in enumerate(items) if i not in gone])


@_shared
def _power(base, exponent):
    if exponent < 0:
        _fail(
            "the exponent {0} is negative, which would give a float",
            "guard it, or write the base as a float, such as `2.0`",
            exponent,
        )
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result
