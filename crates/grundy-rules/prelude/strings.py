"""The methods of `str`."""


def _matches(text, part, place):
    if place < 0 or place + _size(part) > _size(text):
        return False
    for i in range(_size(part)):
        if _at(text, _plus(place, i)) != _at(part, i):
            return False
    return True


@_shared
def _find(text: str, part: str, start):
    for place in range(start, _size(text) - _size(part) + 1):
        if _matches(text, part, place):
            return place
    return -1


def _tail(text: str, start, stop):
    return text if start is None and stop is None else text[start:stop]


def _is_past(text, start, stop):
    """Whether a window starts after it ends, so that not even "" is in it."""
    if start is None:
        return False
    return start > len(text) or _bound(start, len(text), 0, 0) > _bound(
        stop, len(text), len(text), 0
    )


def _has_affix(text: str, affix, at_end):
    if _is(affix, "str"):
        part = _row(affix)
        return _matches(text, part, _size(text) - _size(part) if at_end else 0)
    if not _is(affix, "tuple"):
        _refuse("a str or a tuple of them is due here, not {0}", "use `str(...)`", affix)
    for each in affix:
        if _has_affix(text, each, at_end):
            return True
    return False


def _str_startswith(text, prefix, start=None, stop=None):
    return not _is_past(text, start, stop) and _has_affix(_tail(text, start, stop), prefix, False)


def _str_endswith(text, suffix, start=None, stop=None):
    return not _is_past(text, start, stop) and _has_affix(_tail(text, start, stop), suffix, True)


def _str_count(whole, part, start=None, stop=None):
    if _is_past(whole, start, stop):
        return 0
    text = _tail(whole, start, stop)
    if _is(part, "str") and _is(part, "word"):
        return _sequence_count(text, part)
    count = 0
    place = _find(text, part, 0)
    while place >= 0:
        count += 1
        place = _find(text, part, place + max(len(part), 1))
    return count


def _search_text(text, part, start, stop, is_backward):
    if _is_past(text, start, stop):
        return -1
    low, high = _ends(text, start, stop)
    places = range(low, high - _size(part) + 1)
    for place in places[::-1] if is_backward else places:
        if _matches(text, part, place):
            return place
    return -1


def _str_find(text: str, part: str, start=None, stop=None):
    return _search_text(text, part, start, stop, False)


def _str_rfind(text: str, part: str, start=None, stop=None):
    return _search_text(text, part, start, stop, True)


def _found(place):
    if place < 0:
        _fail("this text is not in the str", "test with `in` first")
    return place


def _str_index(text, part, start=None, stop=None):
    return _found(text.find(part, start, stop))


def _str_rindex(text, part, start=None, stop=None):
    return _found(text.rfind(part, start, stop))


def _parted(text, separator, place):
    if not separator:
        _fail("the separator is empty", "`list(text)` gives the characters")
    return text[:place], separator, text[place + len(separator) :]


def _str_partition(text: str, sep: str):
    return _parted(text, sep, text.find(sep)) if sep in text else (text, "", "")


def _str_rpartition(text: str, sep: str):
    return _parted(text, sep, text.rfind(sep)) if sep in text else ("", "", text)


def _str_removeprefix(text: str, prefix: str):
    return text[len(prefix) :] if text.startswith(prefix) else text


def _str_removesuffix(text: str, suffix: str):
    return text[: len(text) - len(suffix)] if text.endswith(suffix) else text


def _is_stripped(c, chars):
    return _character_class(c) & 8 != 0 if chars is None else _is_among(c, chars)


def _is_among(c, chars: str):
    return c in chars


def _str_lstrip(text: str, chars=None):
    start = 0
    while start < len(text) and _is_stripped(text[start], chars):
        start += 1
    return text[start:]


def _str_rstrip(text: str, chars=None):
    stop = len(text)
    while stop and _is_stripped(text[stop - 1], chars):
        stop -= 1
    return text[:stop]


def _str_strip(text, chars=None):
    return text.lstrip(chars).rstrip(chars)


def _padded(text: str, before, after, fill: str):
    if len(fill) != 1:
        _fail("the fill must be one character", 'write one, such as "0"')
    return fill * before + text + fill * after


def _str_ljust(text, width: int, fill=" "):
    return _padded(text, 0, width - len(text), fill)


def _str_rjust(text, width: int, fill=" "):
    return _padded(text, width - len(text), 0, fill)


def _str_center(text, width: int, fill=" "):
    room = max(width - len(text), 0)
    before = (room + width % 2) // 2
    return _padded(text, before, room - before, fill)


def _str_zfill(text: str, width: int):
    sign = text.startswith(("-", "+"))
    return text[:sign] + "0" * (width - len(text)) + text[sign:]


def _is_letter(c):
    if _word(c) > 127:
        _fail("this method knows only the letters a to z and A to Z", 'test with `in "..."`')
    return 97 <= _word(c) | 32 <= 122


def _recased(text, lowers, raises):
    if _is(text, "word"):
        flips = _is_letter(text) and (raises if text >= "a" else lowers)
        return _character(_word(text) ^ 32 * flips)
    return "".join(_recased(c, lowers, raises) for c in text)


def _str_lower(text):
    return _recased(text, True, False)


def _str_upper(text):
    return _recased(text, False, True)


def _str_swapcase(text):
    return _recased(text, True, True)


def _str_isalpha(text):
    return len(text) > 0 and all(_is_letter(c) for c in text)


def _str_isalnum(text):
    return len(text) > 0 and all(_is_letter(c) or "0" <= c <= "9" for c in text)


def _str_isspace(text):
    return len(text) > 0 and all(_character_class(c) & 8 for c in text)


def _str_isupper(text):
    return text == text.upper() and text != text.lower()


def _str_isdigit(text):
    for c in text:
        if not "0" <= c <= "9":
            if _character_class(c) & 4:
                _fail("`isdigit` knows only the digits 0 to 9", 'test with `in "..."`')
            return False
    return len(text) > 0


def _str_islower(text):
    classes = 0
    for c in text:
        classes |= _character_class(c)
    if classes & 16:
        _fail("versions of Python disagree on the case of a letter here", 'test with `in "..."`')
    return classes & 3 == 1


def _push_text(out, text: Value):
    if not _is(text, "str"):
        _refuse("`join` takes strs, not {0}", "use `map(str, ...)`", text)
    for c in text:
        _push(out, c)


def _str_join(separator, texts):
    out = _new(16)
    is_first = True
    for text in texts:
        if not is_first:
            _push_text(out, separator)
        _push_text(out, text)
        is_first = False
    return _as_str(out)


@_shared
def _str_replace(text: str, old: str, new: str, count: int = -1):
    out = _new(_size(text))
    done = 0
    place = _find(text, old, 0)
    while place >= 0 and count != 0:
        _push_run(out, text, done, place)
        _push_all(out, new)
        done = place + _size(old)
        place = _find(text, old, place + max(_size(old), 1))
        count -= count > 0
    _push_run(out, text, done, _size(text))
    return _as_str(out)


def _str_split(text: str, sep=None, maxsplit: int = -1):
    return list(_words(text, maxsplit) if sep is None else _pieces(text, sep, maxsplit))


@_shared
def _pieces(text, separator: str, most):
    if not separator:
        _fail("the separator is empty", "`list(text)` gives the characters")
    out = []
    done = 0
    while len(out) != most and (place := _find(text, separator, done)) >= 0:
        out.append(text[done:place])
        done = place + len(separator)
    out.append(text[done:])
    return _as_tuple(out)


@_shared
def _words(text, most):
    out = []
    i = 0
    while i < len(text):
        start = i
        while i < len(text) and not _character_class(text[i]) & 8:
            i += 1
        if i > start:
            if len(out) == most:
                i = len(text)
            out.append(text[start:i])
        i += 1
    return _as_tuple(out)
