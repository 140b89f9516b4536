//! Files that would mean something else to CPython are refused with the cause, or fail with it.

use crate::reading::{compile, read};

/// Both readers must stop with this cause at the position 3, unless the file is refused with it.
#[track_caller]
fn assert_stops(text: &str, cause: &str) {
    let errors = match compile(text).and_then(|rules| read(&rules, vec![vec![3u64.into()]])) {
        Ok(readings) => {
            readings.into_iter().flat_map(|each| [each.native.err(), each.exact.err()]).collect()
        }
        Err(error) => vec![Some(error)],
    };
    for error in errors {
        let error = error.unwrap_or_else(|| panic!("this runs:\n{text}")).to_string();
        assert!(error.lines().next().unwrap().contains(cause), "{text}\n{error}");
    }
}

fn game(helpers: &str, lines: &str) -> String {
    let lines = lines.replace('\n', "\n    ");
    format!(
        "from functools import cache\nfrom grundy import *\n{helpers}\n\
         def moves(n):\n    {lines}\n    yield 0\n"
    )
}

#[test]
fn a_cached_generator_is_refused() {
    for body in
        ["yield 1", "return (k for k in (1, 2))", "return zip('a', 'b')", "return [map(abs, (1,))]"]
    {
        let text = game(&format!("@cache\ndef takes():\n    {body}"), "list(takes())");
        assert_stops(&text, "`takes` has a cache and gives a generator");
    }
    assert_stops(
        "import functools\n@functools.lru_cache(9)\ndef moves(n):\n    yield 0\n",
        "gives a generator",
    );
}

#[test]
fn a_change_to_a_cached_result_fails() {
    for (result, change) in [
        ("[1]", "made(n).append(2)"),
        ("[1]", "row = made(n)\nrow += [2]"),
        ("[1]", "made(n)[0] = 2"),
        ("[1]", "del made(n)[:]"),
        ("[2, 1]", "[row.sort() for row in [made(n)]]"),
        ("{1}", "made(n).add(2)"),
        ("{1: 2}", "made(n)[1] += 1"),
        ("{1: [2]}", "made(n)[1].pop()"),
        ("{1}", "members = made(n)\nmembers -= {1}"),
        ("(n, [[1]])", "list(made(n)[1])[0].pop()"),
        ("tuple([k] for k in range(n))", "made(n)[2].append(2)"),
    ] {
        let text = game(&format!("@cache\ndef made(n):\n    return {result}"), change);
        assert_stops(&text, "changes the result of a function that has a cache");
    }
}

#[test]
fn a_bounded_cache_fails_where_what_it_drops_could_matter() {
    let lines =
        "seen = []\n@lru_cache(2)\ndef get(k):\n    seen.append(k)\n[get(k) for k in range(n)]";
    assert_stops(&game("from functools import lru_cache", lines), "the cache of `get` is full");
}

#[test]
fn what_python_would_work_out_otherwise_stops() {
    let imports = "import math, sys\nfrom collections import *\nTALLY = defaultdict(int)";
    for (lines, cause) in [
        ("math.inf - n * math.inf", "no value among the real numbers"),
        ("(-n) ** 0.5", "no value among the real numbers"),
        ("2 ** -n", "is negative, which would give a float"),
        ("sum([0.1] * (n + 7))", "versions of Python round this sum differently"),
        ("str(n / 2)", "`str` of a float"),
        ("float(str(n))", "`float` takes only a str that is written out"),
        ("round(n / 7, 2)", "`round` to some digits"),
        ("f'{n:,}'", "this format is outside the subset"),
        ("'é'.upper()", "knows only the letters a to z"),
        ("{n} == {n, 0.5}", "this mixes"),
        ("TALLY[n]", "adds a key to a constant"),
        ("deque([n])[:1]", "a deque has no slices"),
        ("sys.stdin", "`sys.stdin` is outside the subset"),
        ("OrderedDict()", "`collections.OrderedDict` is outside the subset"),
        ("namedtuple('P', 'x x')", "a field cannot be called `x`"),
        ("namedtuple('P', 'x y')(n, z=1)", "not the fields of the named tuple"),
        ("sum(['a'], '')", "`sum` does not join strs"),
        ("max(1, n, default=0)", "`default` goes only with one collection"),
        ("range(0, n, step=2)", "no keyword arguments"),
        ("print(n)", "`print` is outside the subset"),
        ("def inner():\n    nonlocal k\n    k = 1", "no function around this one has a `k`"),
    ] {
        assert_stops(&game(imports, lines), cause);
    }
}

#[test]
fn a_cached_function_takes_only_what_cannot_change() {
    for (argument, cause) in [
        ("[n]", "cannot hash"),
        ("{n: 1}", "cannot hash"),
        ("(1, {n})", "cannot hash"),
        ("[n] if n else (1, 2)", "cannot hash"),
        ("k for k in range(n)", "something else the next time"),
        ("lambda: n", "something else the next time"),
    ] {
        let text = game("@cache\ndef one(x):\n    return 1", &format!("one({argument})"));
        assert_stops(&text, cause);
    }
}

#[test]
fn a_decorator_of_the_files_own_is_refused() {
    let own = "def cache(f):\n    return abs\n";
    let inner = "@cache\ndef one(x):\n    return 1";
    for text in [game(&format!("{own}{inner}"), "pass"), game(own, inner)] {
        assert_stops(&text, "not the one from `functools`");
    }
}

#[test]
fn values_that_python_treats_otherwise_are_refused() {
    let grown = "def grown(row):\n    row.append(1)\n    return row\nTABLE = grown([0])";
    assert_stops(&game(grown, "grown(TABLE)"), "changes a constant");
    for (lines, cause) in [
        ("[n, 1] in {(3, 1)}", "a set cannot hold"),
        ("{[n] if n else (1, 2)}", "a set cannot hold"),
        ("(Sum(1, 2) if n > 3 else n) == 3", "`Sum` cannot be compared"),
        ("not (Sum(1, 2) if n > 3 else 0)", "`Sum` cannot be tested"),
        (r"'\ud800' == '\udfff'", "a surrogate"),
        (r"len('a' '\\\U0000dc00')", "a surrogate"),
        ("WIN in {'win'}", "a verdict is not text"),
        (
            "@cache\ndef text(a, b):\n    return str(a)\ntext(1, 2)\ntext(True, 2)",
            "takes `True` for 1",
        ),
        (
            "kept = (k for k in range(n))\ndef passed():\n    yield from kept\nany(passed())\nlist(kept)",
            "left in a `yield from`",
        ),
        ("'ʕ'.islower()", "versions of Python disagree"),
    ] {
        assert_stops(&game("", lines), cause);
    }
}

#[test]
fn a_dict_stops_with_the_cause() {
    let constants = "MEMO = {}\nROWS = {1: [2]}\ndef put(d):\n    d[0] = 0\n    return d";
    for (lines, cause) in [
        ("{(1, 'a'): 2}[n, 'bc']", "the dict has no key (3, 'bc')"),
        ("del {}[n]", "the dict has no key 3"),
        ("d = {1: 2}\nmax([1, n], key=d.get)", "uses `None` where a value is due"),
        ("d = {1: 2}\nfor k in d:\n    d[n] = 0", "changed size during a loop"),
        ("d = {1: 2}\nfor k in d:\n    d[n] = d.pop(k)", "keys changed during a loop"),
        ("MEMO[n] = 1", "changes a constant"),
        ("put(MEMO)", "changes a constant"),
        ("ROWS[1].append(n)", "changes a constant"),
        ("{[n]: 1}", "a list[int] cannot be a key"),
        ("(1, {n}) in {}", "cannot be a key"),
        ("{{1: n}}", "a set cannot hold a dict[int, int]"),
        ("{1: 2, 'a': 3}", "mixes an int and a str in the keys"),
        ("d = {1: 2}\nd[2] = [n]", "mixes an int and a list[int] in the values"),
        ("d = {}\nd[1] = d", "would hold itself"),
        ("{1: 2}.get(n, 'a')", "on one path"),
        ("{1: 2}.get(n, default=0)", "no keyword arguments"),
        ("{**[(1, n)]}", "`**` unpacks a dict"),
        ("{1: n} < {1: 2}", "has no order"),
        ("{1: n}.values() == {1: n}.values()", "a view of a dict's values"),
        ("{1: n}.keys()[0]", "has no indices"),
        ("{1: n}[:1]", "has no indices"),
        ("{1: n} + {1: n}", "`+` does not apply"),
        ("yield {1: n}", "not a dict[int, int]"),
        ("d = {1: n}\nyield say(f'{d[1]}', 0)", "cannot look up a key"),
    ] {
        assert_stops(&game(constants, lines), cause);
    }
}

#[test]
fn a_message_shows_a_dict_as_python_does() {
    let lines =
        "d = {'a': [n], 'b': [], 'cd': [1]}\ndel d['b']\nfor e, v in [(d, d.items())]:\n    e['x']";
    let rules = compile(&game("", lines)).unwrap();
    let reading = read(&rules, vec![vec![3u64.into()]]).unwrap().remove(0);
    for error in [reading.native, reading.exact].map(|run| run.unwrap_err().to_string()) {
        assert!(
            error.contains("e = {'a': [3], 'cd': [1]} and v = dict_items([('a', [3]), "),
            "{error}"
        );
    }
}

#[test]
fn a_declared_encoding_must_not_change_the_meaning() {
    let (plain, accented) = (game("# é", "'''é'''"), game("", "len('é')"));
    for head in ["# coding: latin-1\n", "#!/bin/python\n# vim: set fileencoding=cp1252 :\n"] {
        assert_stops(&format!("{head}{accented}"), "the file declares the encoding");
        compile(&format!("{head}{plain}")).unwrap();
    }
    assert_stops(&format!("# coding=unicode_escape\n{plain}"), "`unicode_escape`");
    for head in ["# -*- coding: UTF-8 -*-\n", "\n\n# coding: latin-1\n", "K = 1\n# coding: gbk\n"] {
        compile(&format!("{head}{accented}")).unwrap();
    }
}

#[test]
fn every_end_of_a_line_is_one_character() {
    for end in ["\r\n", "\r"] {
        let rules = compile(&"def moves(n):\n    yield '''a\nb'''.index('b')\n".replace('\n', end));
        let moves = read(&rules.unwrap(), vec![vec![3u64.into()]]).unwrap().remove(0).native;
        assert_eq!(moves.unwrap()[0].parts[0].to_string(), "[2]");
    }
}

#[test]
fn what_pasting_brings_is_named() {
    for (text, cause) in [
        ("def moves(n):\n\u{a0}\u{a0}yield 0\n", "U+00A0 (no-break space)"),
        ("def moves(n):\n    yield n \u{2212} 1\n", "U+2212 (minus sign)"),
        ("def moves(n):\n    yield n\u{200b}\n", "U+200B (zero width space)"),
        ("def moves(n):\n    yield n\u{200d}\n", "U+200D (zero width joiner)"),
        ("def moves(n)：\n    yield 0\n", "U+FF1A (fullwidth colon)"),
        ("def moves(n):\n    yield len(“ab”)\n", "U+201C (left double quotation mark)"),
        ("def moves(n):\n    yield len('é’)\n", "U+2019 (right single quotation mark)"),
        ("def moves(n):\n    yield 0\n\u{1a}", "U+001A"),
        ("Try this:\n```py\ndef moves(n):\n    yield 0\n```\n", "a Markdown fence"),
        ("~~~\ndef moves(n):\n    yield 0\n~~~\n", "a Markdown fence"),
        (">>> def moves(n):\n...     yield 0\n", "the prompt `>>>`"),
        ("In [7]: def moves(n):\n   ...:     yield 0\n", "IPython"),
        ("def moves(n):\n    if 0 &lt; n:\n        yield 0\n", "an HTML entity"),
        ("def moves(n):\n\tif n:\n    yield 0\n", "mix tabs and spaces"),
        ("def moves(n):\n        k = 0\n\tyield k\n", "mix tabs and spaces"),
    ] {
        assert_stops(text, cause);
    }
    compile("def moves(n):\n\t# “a”\u{a0}\n\tif (n +\n  len('\u{a0}```')):\n\t    yield ~~~-1\n")
        .unwrap();
}

#[test]
fn a_number_is_called_prime_only_where_that_is_certain() {
    let exact = |lines: &str| {
        let rules = compile(&game("", lines)).unwrap();
        read(&rules, vec![vec![3u64.into()]]).unwrap().remove(0).exact
    };
    // The first passes Miller's test to the first 13 primes.
    exact("assert not is_prime(3317044064679887385961981) and is_prime(3317044064679887385961813)")
        .unwrap();
    let error = exact("is_prime(2**89 - 1)").unwrap_err();
    assert!(error.to_string().contains("too large to be proved prime"), "{error}");
}
