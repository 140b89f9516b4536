"""The functions of `bisect` and `heapq`."""


def _bisect(a, x, lo, hi, key, is_right):
    if lo < 0:
        _fail("`lo` is {0}, which is negative", "start from 0", lo)
    low, high = lo + 0, len(a) if hi is None else _whole(hi) + 0
    while low < high:
        middle = (low + high) // 2
        item = a[middle] if key is None else key(a[middle])
        if (not x < item) if is_right else item < x:
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(a, x, lo: int = 0, hi=None, *, key=None):
    return _bisect(a, x, lo, hi, key, False)


def bisect_right(a, x, lo: int = 0, hi=None, *, key=None):
    return _bisect(a, x, lo, hi, key, True)


def bisect(a, x, lo: int = 0, hi=None, *, key=None):
    return _bisect(a, x, lo, hi, key, True)


def insort_left(a, x, lo: int = 0, hi=None, *, key=None):
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, False), x)


def insort_right(a, x, lo: int = 0, hi=None, *, key=None):
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, True), x)


def insort(a, x, lo: int = 0, hi=None, *, key=None):
    insort_right(a, x, lo, hi, key=key)


@_shared
def _float_up(heap, top, place):
    """Moves the item at a place towards `top`, past each item that it is less than."""
    x = _at(heap, place)
    while place > top and x < _at(heap, place - 1 >> 1):
        _store(heap, place, _at(heap, place - 1 >> 1))
        place = place - 1 >> 1
    _store(heap, place, x)


@_shared
def _sink(heap, top):
    """Restores the heap below `top`, bottom up: its item goes down to a leaf, and floats back."""
    x = _at(heap, top)
    place = top
    while (child := 2 * place + 1) < _size(heap):
        child += child + 1 < _size(heap) and not _at(heap, child) < _at(heap, child + 1)
        _store(heap, place, _at(heap, child))
        place = child
    _store(heap, place, x)
    _float_up(heap, top, place)


def heapify(heap: Value):
    for top in range(_size(_require_list(heap)) // 2 - 1, -1, -1):
        _sink(heap, top)


def heappush(heap: Value, item):
    _push(_require_list(heap), item)
    _float_up(heap, 0, _size(heap) - 1)


def heappop(heap: Value):
    if not _require_list(heap):
        _fail("the heap is empty", "test it first")
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heapreplace(heap: Value, item):
    least = _require_list(heap)[0]
    _store(heap, 0, item)
    _sink(heap, 0)
    return least


def heappushpop(heap: Value, item):
    return heapreplace(heap, item) if _require_list(heap) and heap[0] < item else item


def nlargest(n: int, iterable, key=None):
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []


def nsmallest(n: int, iterable, key=None):
    return sorted(iterable, key=key)[:n] if n > 0 else []
