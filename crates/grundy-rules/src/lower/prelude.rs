//! The built-ins: their source, who may see them, and advice on those that Python has and we lack.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use crate::ir::{Action, Flavour, Ty};
use crate::syntax::{Def, Item, Name, parse};

const SOURCES: [&str; 8] = [
    include_str!("../../prelude/builtins.py"),
    include_str!("../../prelude/collections.py"),
    include_str!("../../prelude/dicts.py"),
    include_str!("../../prelude/grundy.py"),
    include_str!("../../prelude/itertools.py"),
    include_str!("../../prelude/math.py"),
    include_str!("../../prelude/operators.py"),
    include_str!("../../prelude/strings.py"),
];

/// The names that need no import.
pub(super) const BUILTINS: &str = "abs all any bin bool dict divmod enumerate frozenset int len list \
    map max min pow range reversed set sorted str sum tuple zip";

/// Each module that may be imported, with its members.
pub(super) const MODULES: [(&str, &str); 4] = [
    ("math", "comb factorial gcd isqrt lcm prod"),
    ("itertools", "accumulate combinations combinations_with_replacement permutations product"),
    ("functools", "cache lru_cache"),
    (
        "grundy",
        "Bag Signed Sum WIN LOSS DRAW say xor divisors is_prime prime_factors valuation distributions \
        partitions",
    ),
];

pub(super) const COUNTING: &str =
    "use a dict: `d[x] = d.get(x, 0) + 1` counts, and `d.setdefault(x, []).append(y)` groups";

/// The way forward for a value of which only the truth is known.
pub(super) const TRUTH_ONLY: &str = "wrap it in `bool(...)`; for `d.get(key)`, test `key in d`, or \
    give a default of the values' type";

pub(super) fn get(name: &str) -> Option<&'static Arc<Def>> {
    static DEFS: LazyLock<HashMap<Name, Arc<Def>>> = LazyLock::new(|| {
        let items = SOURCES.iter().flat_map(|text| parse(text, true).expect("the prelude parses"));
        let named = |item| match item {
            Item::Def(def) => Some((def.name.clone(), def)),
            _ => None,
        };
        items.filter_map(named).collect()
    });
    DEFS.get(name)
}

/// What a built-in does to its first argument, if it stays visible in the IR as an operation.
pub(super) fn action(def: &Def) -> Option<Action> {
    Some(match &*def.name {
        _ if !def.is_prelude => return None,
        "_include" => Action::Include,
        "_keep_largest" => Action::KeepLargest,
        "_keep_smallest" => Action::KeepSmallest,
        "_sort" => Action::Sort,
        _ => return None,
    })
}

/// The methods of a type, each with the kind that its function is named for.
pub(super) fn methods(
    ty: &Ty,
) -> impl Iterator<Item = (&'static str, &'static str)> + Clone + use<> {
    let kinds = [
        (
            matches!(ty, Ty::Open(Flavour::List, _)),
            "list",
            "append copy extend insert pop remove sort",
        ),
        (ty.is_sequence() && !ty.is_str(), "sequence", "count index"),
        (matches!(ty, Ty::Open(Flavour::Set, _)), "set", "add discard"),
        (
            ty.is(&[Flavour::Dict]),
            "dict",
            "clear copy get items keys pop popitem setdefault update values",
        ),
        (ty.is_str(), "str", "count endswith index isdigit islower join replace split startswith"),
        (ty.is_int(), "int", "bit_count bit_length"),
    ];
    let ours = kinds.into_iter().filter(|&(applies, ..)| applies);
    ours.flat_map(|(_, kind, names)| names.split(' ').map(move |name| (kind, name)))
}

/// What to write in place of a method that `ty` lacks.
pub(super) fn method_advice(ty: &Ty, name: &str) -> Option<&'static str> {
    Some(match name {
        "add" | "discard" if ty.is_set() => "it cannot change; write `s | {x}` or `s - {x}`",
        "union" | "update" => "write `a | b`",
        "intersection" => "write `a & b`",
        "difference" => "write `a - b`",
        "issubset" => "write `a <= b`",
        "isdisjoint" => "write `not a & b`",
        "remove" if ty.is_set() => "use `discard`, or write `s - {x}`",
        "copy" if ty.is_set() => "write `set(s)`",
        "reverse" => "write `items[::-1]`",
        "find" => "test with `in`, and then use `index`",
        "append" | "extend" | "insert" | "pop" | "remove" | "sort" if ty.is_sequence() => {
            "it cannot change; change a copy: `after = list(...)`"
        }
        _ if ty.is_int() && !name.starts_with("bit") => {
            "a parameter with no annotation is an int; for a row, write `row: tuple[int, ...]`"
        }
        _ => return None,
    })
}

/// What to write in place of a name that Python has and the subset lacks.
pub(super) fn name_advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "print" | "input" | "open" | "exit" => {
            "a rule file has no input or output; move this under `if __name__ == \"__main__\":`"
        }
        "float" | "round" | "floor" | "ceil" => {
            "use whole numbers: `a // b` rounds down, and `-(-a // b)` up"
        }
        "sqrt" => "use `isqrt`",
        "log" | "log2" => "use `n.bit_length()` or `valuation`",
        "inf" => "use a large number, such as `10**18`",
        "Counter" | "defaultdict" => COUNTING,
        "filter" => "use a comprehension with `if`",
        "next" | "iter" => "use a `for` loop, and leave it with `break` or `return`",
        "ord" | "chr" => "index an alphabet: `LETTERS.index(c)` and `LETTERS[i]`",
        "isinstance" | "type" => "each value has one type here, so leave the test out",
        "reduce" => "use a loop, or `sum`, `prod` or `xor`",
        "chain" => "use `yield from` twice, or `[*a, *b]`",
        "count" => "use a `while` loop",
        "pairwise" => "use `zip(items, items[1:])`",
        "eval" | "exec" | "getattr" | "hash" | "id" | "repr" | "format" | "hex" | "oct"
        | "slice" => "write out what it would do",
        _ => return None,
    })
}
