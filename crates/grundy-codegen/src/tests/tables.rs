//! An exported automaton computes what it was built to mean, in each numeration and language.

use grundy_automata::{Decider, Dfa, Numeration};
use grundy_core::logic::{BitOp, Function, Linear, Prop};
use grundy_core::{Budget, Kind, Parameter};
use grundy_terms::Value;

use super::{LANGUAGES, programs};
use crate::emit_automaton;

const LARGEST: i64 = 10i64.pow(18);

/// An automaton, and its result at some numbers.
type Table = (Dfa, fn(&[i128]) -> i128);

fn automaton((a, b): (u32, u32), prop: &Prop, tracks: usize) -> Dfa {
    let mut decider = Decider::new(Numeration::new(a, b).unwrap(), &Budget::new(1 << 30));
    decider.relation_of(prop, tracks).unwrap()
}

/// Small pairs, and large ones that are equal, close or unrelated.
fn pairs() -> Vec<[i64; 2]> {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut pairs: Vec<_> = (0..36).map(|code| [code / 6, code % 6]).collect();
    pairs.extend([[LARGEST, LARGEST], [0, LARGEST], [LARGEST, 0], [1 << 59, (1 << 59) - 1]]);
    for shift in (0..60).step_by(4) {
        let [a, b] = [(); 2].map(|()| rng.i64(1..LARGEST >> shift | 2));
        pairs.extend([[a, b], [a, a], [a, a + 1], [a + 1, a]]);
    }
    pairs
}

fn assert_exports_agree(tables: &[Table], parameters: &[Parameter], positions: &[Vec<Value>]) {
    fn numbers(value: &Value) -> Vec<i128> {
        match value {
            Value::Int(number) => vec![(*number).into()],
            list => list.items().iter().flat_map(numbers).collect(),
        }
    }
    for language in LANGUAGES {
        let source = |(dfa, _): &Table| {
            let code = emit_automaton(dfa, parameters, "A test.", language).unwrap();
            code.replacen(" losing(", " f(", 1).replacen(" value(", " f(", 1)
        };
        let sources: Vec<String> = tables.iter().map(source).collect();
        let printed = programs::run_sources(&sources, parameters, positions, language);
        let mut printed = printed.lines();
        for position in positions {
            let at: Vec<i128> = position.iter().flat_map(numbers).collect();
            for (place, (_, meaning)) in tables.iter().enumerate() {
                let due = meaning(&at).to_string();
                assert_eq!(printed.next(), Some(&due[..]), "{language:?}: table {place} at {at:?}");
            }
        }
        assert_eq!(printed.next(), None);
    }
}

#[test]
fn sets_and_values_are_exact_in_each_numeration() {
    let [a, b, value] = [0, 1, 2].map(Linear::var);
    let is = |result: Linear| Prop::equal(result, value.clone());
    let mut tables: Vec<Table> = Vec::new();
    for recurrence in [(2, 0), (3, 0), (1, 1), (2, 1), (2, 2)] {
        let follows = Prop::equal(a.clone() + 1.into(), b.clone());
        tables.push((automaton(recurrence, &follows, 2), |at| (at[0] + 1 == at[1]).into()));
        let longer = is(a.clone() + b.clone() + 5.into());
        tables.push((automaton(recurrence, &longer, 3), |at| at[0] + at[1] + 5));
    }
    let xor = is(Function::Bits(BitOp::Xor, a.clone(), b.clone()).value());
    tables.push((automaton((2, 0), &xor, 3), |at| at[0] ^ at[1]));
    // This one passes 64 bits.
    tables.push((automaton((2, 0), &is(a.times(37)), 3), |at| 37 * at[0]));
    tables.push((automaton((10, 0), &Prop::less(a, b), 2), |at| (at[0] < at[1]).into()));
    tables.push((automaton((2, 0), &Prop::Const(false), 2), |_| 0));
    let parameters = ["a", "b"].map(|name| Parameter::new(name, "", Kind::Natural));
    let positions: Vec<_> = pairs().into_iter().map(|pair| pair.map(Value::Int).into()).collect();
    assert_exports_agree(&tables, &parameters, &positions);
}

#[test]
fn parameters_may_be_records_and_flags_with_names_that_the_code_uses() {
    let [a, b, flag, c, value] = [0, 1, 2, 3, 4].map(Linear::var);
    let is_less = Prop::less(a + flag.clone(), b.clone());
    let tables: [Table; 2] = [
        (automaton((2, 0), &is_less, 4), |at| (at[0] + at[2] < at[1]).into()),
        (automaton((2, 0), &Prop::equal(b + flag + c, value), 5), |at| at[1] + at[2] + at[3]),
    ];
    let parameters = [
        Parameter::new("places", "", Kind::Record(vec![Kind::Natural; 2])),
        Parameter::new("next", "", Kind::Bool),
        Parameter::new("places_", "", Kind::Natural),
    ];
    let position = |(place, pair): (i64, [i64; 2])| {
        vec![Value::List(pair.map(Value::Int).into()), Value::Int(place % 2), Value::Int(place)]
    };
    let positions: Vec<_> = (0..).zip(pairs()).map(position).collect();
    assert_exports_agree(&tables, &parameters, &positions);
}

#[test]
fn a_value_far_longer_than_its_arguments_is_refused() {
    let far = Prop::equal(Linear::var(0) + (1i64 << 40).into(), Linear::var(1));
    let (dfa, parameters) = (automaton((2, 0), &far, 2), [Parameter::new("n", "", Kind::Natural)]);
    for language in LANGUAGES {
        let refusal = emit_automaton(&dfa, &parameters, "", language).unwrap_err();
        assert_eq!(refusal.help(), Some("`grundy solve --batch` answers from it"));
    }
}
