"""Dicts and their views.

A dict is a row of entries in the order of insertion, each `(key, value, code, link, head)`. The
`code` is the key's hash. The row is its own hash table: `head` starts the chain of one bucket, and
`link` continues a chain, or is -1. A removed entry has the code -1 and is in no chain; its `link`
is an earlier place, with no key in between.

The low 32 of a dict's bits count its keys, and the others count removals. So they change whenever
the keys do. A view is the same row under another flavour. In a script, a table stands in for all
this as long as nothing goes through the entries.
"""


def dict(source=(), *, named=()):
    out = _as_dict(_new(0))
    _dict_fill(out, source)
    _dict_fill(out, named)
    return out


def _dict_fromkeys(keys, value=None):
    return {key: value for key in keys}


def _dict_copy(d):
    return _like(d, dict(d))


def _dict_update(d, source=(), *, named=()):
    _dict_fill(_changing(d), source)
    _dict_fill(d, named)


def _dict_fill(d, source):
    for key, value in source.items() if _is(source, "dict") else source:
        _dict_put(d, key, value)


def _dict_keys(d):
    return _as_keys(d)


def _dict_values(d):
    return _as_values(d)


def _dict_items(d):
    return _as_items(d)


def _dict_has(d, key):
    return _look_up(d, key)[0] if _is(d, "table") else _dict_find(d, key)[0] >= 0


def _dict_at(d, key):
    if _is(d, "counter"):
        return d.get(key, 0)
    if _is(d, "defaultdict"):
        return _defaultdict_at(d, key)
    if not _is(d, "table"):
        return _at(d, _dict_place(d, key))[1]
    is_found, value = _look_up(d, key)
    if not is_found:
        _fail_for_key(key)
    return value


def _dict_get(d, key, default=None):
    if _is(d, "table"):
        is_found, value = _look_up(d, key)
        return value if is_found else default
    return _dict_value_or(d, _dict_find(d, key)[0], default)


def _dict_value_or(d, place, default):
    return default if place < 0 else _at(d, place)[1]


def _dict_setdefault(d, key, default=None):
    place, code = _dict_find(_changing(d), key)
    if place < 0:
        place = _dict_append(d, key, default, code)
    return _at(d, place)[1]


def _dict_pop(d, key, *default):
    if not _is(default, "record") or len(default) > 1:
        _refuse("`pop` takes a key and at most one default", "leave out the others")
    if not default:
        return _at(d, _dict_remove(_changing(d), _dict_place(d, key)))[1]
    place = _dict_find(_changing(d), key)[0]
    if place >= 0:
        _dict_remove(d, place)
    return _dict_value_or(d, place, default[0])


def _dict_popitem(d):
    _dict_require_order(d)
    if not _changing(d):
        _fail("`popitem` of an empty dict", "test the dict first")
    place = last = _size(d) - 1
    while _at(d, place)[2] < 0:
        place = _at(d, place)[3]
    _dict_remove(d, place)
    _dict_set(d, last, 3, place - 1)
    return _at(d, place)[:2]


def _dict_clear(d):
    if _is(d, "table"):
        _forget_all(_changing(d))
        return
    if _changing(d):
        _dict_count_removal(d, len(d))
    _truncate(d, 0)


def _dict_equal(a, b):
    if _is(a, "counter") and _is(b, "counter"):
        return _counter_is_within(a, b) and _counter_is_within(b, a)
    if len(a) != len(b):
        return False
    for item in a.items():
        if not _dict_has_item(b, item):
            return False
    return True


def _dict_has_item(d, item):
    place = _dict_find(d, item[0])[0]
    return place >= 0 and _at(d, place)[1] == item[1]


def _as_operand(x):
    """The keys of a dict stand for a set in comparisons and in set operations."""
    if _is(x, "view") and not _is(x, "keys"):
        _refuse("this does not apply to {0}", "wrap it in `list(...)` or `set(...)`", x)
    return set(x) if _is(x, "keys") else x


def _dict_require_order(d):
    if _is(d, "shuffled"):
        _refuse_order()


def _dict_walk(d, bits, places):
    _dict_require_order(d)
    _dict_require_same(d, bits)
    for place in places:
        key, value, code, _, _ = _at(d, place)
        if code >= 0:
            yield value if _is(d, "values") else (key, value) if _is(d, "items") else key
            _dict_require_same(d, bits)


def _dict_require_same(d, bits):
    if _bits(d) != bits:
        if len(d) != bits & 0xFFFFFFFF:
            _fail("this dict changed size during a loop over it", "loop over a copy: `list(...)`")
        # What CPython does next depends on when it happens to resize its table.
        _fail("this dict's keys changed during a loop over it", "loop over a copy: `list(...)`")


def _hash(code, x):
    """Mixes `x` into a hash. Equal values mix alike, however they are held."""
    if _is(x, "word"):
        return _mix(_mix(code, x), 1) if _is(x, "str") else _mix(code, x)
    if _is(x, "optional"):
        return _hash(code, None) if x is None else _hash(code, _present(x))
    if _is(x, "number"):
        return _mix(code, _as_key(x)[1])
    if (
        _is(x, "unhashable")
        or _is(x, "loose set")
        or not (_is(x, "sequence") or _is(x, "set") or _is(x, "range"))
    ):
        _refuse("{0} cannot be a key of a dict", "use an int, a str, a tuple or a frozenset", x)
    if _is(x, "set"):
        return _hash(_mix(code, _bits(x)), _as_tuple(x))
    for item in x[:2] if _is(x, "range") else x:
        code = _mix(code, item) if _is(x, "str") else _hash(code, item)
    return _mix(code, len(x))


def _dict_bucket(d, code):
    """There are as many buckets as the largest power of two that the row has reached."""
    return code & _plus(1 << _size(d).bit_length() >> 1, -1)


@_shared
def _dict_find(d, key):
    """The place of a key or -1, and its code."""
    code = _mix(_hash(1, key), 0) & 0x7FFFFFFFFFFFFFFF
    place = _at(d, _dict_bucket(d, code))[4] if _size(d) else -1
    while place >= 0:
        own, _, own_code, link, _ = _at(d, place)
        if own_code == code and own == key:
            break
        place = link
    return place, code


def _dict_place(d, key):
    place = _dict_find(d, key)[0]
    if place < 0:
        _fail_for_key(key)
    return place


def _dict_put(d, key, value):
    if _is(d, "table"):
        _admit(d, (key, value, 0, 0, 0))
        _remember(d, key, value)
    else:
        _dict_put_in_row(d, key, value)


@_shared
def _dict_put_in_row(d, key, value):
    place, code = _dict_find(d, key)
    if place < 0:
        _dict_append(d, key, value, code)
    else:
        _dict_set(d, place, 1, value)


def _dict_set(d, place, field, x):
    entry = _at(d, place)
    _store(d, place, (*entry[:field], x, *entry[field + 1 :]))


@_shared
def _dict_append(d, key, value, code):
    """Adds a key that is new, and gives its place."""
    first = _size(d)
    size = first + 1
    _push(d, (key, value, code, -1, -1))
    _set_bits(d, _plus(_bits(d), 1))
    # All entries are linked afresh when the buckets double, or when most are removed, and dropped.
    is_sparse = size > 2 * len(d)
    if is_sparse or size & first == 0:
        if size >> 32:
            _fail("this dict has too many keys", "keep it below 2^31 keys")
        first = kept = 0
        for place in range(size):
            entry = _at(d, place)
            if entry[2] >= 0 or not is_sparse:
                _store(d, kept, (*entry[:4], -1))
                kept += 1
        _truncate(d, kept)
    for place in range(first, _size(d)):
        if _at(d, place)[2] >= 0:
            bucket = _dict_bucket(d, _at(d, place)[2])
            _dict_set(d, place, 3, _at(d, bucket)[4])
            _dict_set(d, bucket, 4, place)
    return _size(d) - 1


@_shared
def _dict_remove(d, place):
    """Gives the place, where the key and the value stay until the next insertion."""
    key, value, code, link, _ = _at(d, place)
    bucket = _dict_bucket(d, code)
    before = _at(d, bucket)[4]
    if before == place:
        _dict_set(d, bucket, 4, link)
    else:
        while _at(d, before)[3] != place:
            before = _at(d, before)[3]
        _dict_set(d, before, 3, link)
    _store(d, place, (key, value, -1, place - 1, _at(d, place)[4]))
    _dict_count_removal(d, 1)
    return place


def _dict_count_removal(d, keys):
    _set_bits(d, _plus(_bits(d), (1 << 32) - keys) & 0x7FFFFFFFFFFFFFFF)
