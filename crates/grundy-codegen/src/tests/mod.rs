//! Every reading of a term agrees with its compiled formula: the interpreter, and each language.

mod hostile;
mod programs;
mod tables;
mod terms;

use std::sync::LazyLock;

use grundy_core::{Budget, Convention, Datum, Kind, Parameter, Quantity};
use grundy_rules::{RuleFile, with_stack};
use grundy_terms::{Interpreter, Op, Term, Value};
use num_bigint::BigInt;

use super::{Language, emit, formula};

const SMALL_POSITIONS: usize = 24;
const LARGE_POSITIONS: usize = 12;
const RANDOM_TERMS: usize = 80;
const LANGUAGES: [Language; 3] = [Language::Python, Language::Cpp, Language::Rust];

/// Terms, and what each must give at each position.
struct Cases {
    parameters: Vec<Parameter>,
    terms: Vec<Term>,
    positions: Vec<Vec<Value>>,
    /// A row for each position.
    due: Vec<Vec<BigInt>>,
}

static CASES: LazyLock<Cases> = LazyLock::new(|| {
    let (parameters, mut rng) = (terms::parameters(), fastrand::Rng::with_seed(1));
    let exports = |term: &Term| emit(&[("f", term)], &parameters, "", Language::Cpp).is_ok();
    let mut terms = terms::listed();
    terms.extend(terms::random(2).filter(exports).take(RANDOM_TERMS));
    let positions: Vec<Vec<Value>> = (0..SMALL_POSITIONS + LARGE_POSITIONS)
        .map(|place| {
            let is_large = place >= SMALL_POSITIONS;
            parameters.iter().map(|each| terms::value(&each.kind, is_large, &mut rng)).collect()
        })
        .collect();
    let (budget, mut due) = (Budget::new(1 << 30), vec![Vec::new(); positions.len()]);
    with_stack(|| {
        for term in &terms {
            let text = formula(term, &parameters);
            let mut compiled = RuleFile::empty()
                .formula(&text, &parameters, Quantity::Value, Convention::Normal, &budget)
                .unwrap_or_else(|error| panic!("{text}: {error}"));
            for (position, row) in positions.iter().zip(&mut due) {
                let pairs = as_seen(position, &parameters).into_iter().zip(&parameters);
                let at: Vec<Datum> = pairs.map(|(value, of)| value.to_datum(&of.kind)).collect();
                let result = compiled.at(&at, &budget);
                row.push(result.unwrap_or_else(|error| panic!("{text} at {at:?}: {error}")));
            }
        }
    });
    Cases { parameters, terms, positions, due }
});

/// A position as a formula sees it. Exported code must put it in that form by itself.
fn as_seen(position: &[Value], parameters: &[Parameter]) -> Vec<Value> {
    let mut position = position.to_vec();
    for (value, parameter) in position.iter_mut().zip(parameters) {
        value.normalise(&parameter.kind);
        if let (Value::List(items), true) = (value, parameter.omits_zeros) {
            items.retain(|item| item.int() != 0);
        }
    }
    position
}

fn assert_exports_agree(cases: &Cases, language: Language) {
    let printed = programs::run(cases, language);
    let mut printed = printed.lines();
    for (position, row) in cases.positions.iter().zip(&cases.due) {
        for (term, due) in cases.terms.iter().zip(row) {
            let (found, due) = (printed.next(), due.to_string());
            let text = || formula(term, &cases.parameters);
            assert_eq!(found, Some(&due[..]), "{language:?}: {} at {position:?}", text());
        }
    }
    assert_eq!(printed.next(), None);
}

#[test]
fn every_operation_has_a_listed_term() {
    let terms = terms::listed();
    for name in Op::NAMES {
        let is_named = |op: &Op| format!("{op:?}").split([' ', '(']).next() == Some(name);
        let uses_it = |term: &Term| matches!(term, Term::Apply(op, _) if is_named(op));
        assert!(terms.iter().any(|term| term.contains(&uses_it)), "add {name} to `listed`");
    }
}

#[test]
fn the_interpreter_agrees_with_the_compiled_formula() {
    let mut interpreter = Interpreter::default();
    for (place, (position, row)) in CASES.positions.iter().zip(&CASES.due).enumerate() {
        let at = as_seen(position, &CASES.parameters);
        for (term, due) in CASES.terms.iter().zip(row) {
            let found = interpreter.at(term, &at).map(BigInt::from);
            // It may give up past 64 bits, but must never be wrong.
            let gives_up = found.is_none() && place >= SMALL_POSITIONS;
            let text = || formula(term, &CASES.parameters);
            assert!(gives_up || found.as_ref() == Some(due), "{} at {at:?}: {found:?}", text());
        }
    }
}

#[test]
fn python_agrees_with_the_compiled_formula() {
    assert_exports_agree(&CASES, Language::Python);
}

#[test]
fn cpp_agrees_with_the_compiled_formula() {
    assert_exports_agree(&CASES, Language::Cpp);
}

#[test]
fn rust_agrees_with_the_compiled_formula() {
    assert_exports_agree(&CASES, Language::Rust);
}

#[test]
fn exported_code_factors_numbers_of_eighteen_digits() {
    let known: [&[i64]; 10] = [
        &[999_999_999_999_999_989],
        &[999_999_929, 999_999_937],
        &[999_999_937, 999_999_937],
        &[999_983, 999_983, 999_983],
        // These two pass Miller's test to every prime base up to 7, and up to 19.
        &[151, 751, 28_351],
        &[10_670_053, 32_010_157],
        &[2; 59],
        &[3; 37],
        &[5, 5],
        &[41, 41],
    ];
    let due = known.map(|primes| {
        let powers = || primes.chunk_by(i64::eq).map(|run| run.len() as i64);
        let (count, divisors) = (primes.len() as i64, powers().map(|power| power + 1).product());
        let results = [(count == 1).into(), count, powers().count() as i64, divisors, primes[0]];
        results.map(BigInt::from).into()
    });
    let cases = Cases {
        parameters: vec![Parameter::new("n", "", Kind::Natural)],
        terms: terms::FACTORING.map(|op| Term::Argument(0).then(op)).into(),
        positions: known.map(|primes| vec![Value::Int(primes.iter().product())]).into(),
        due: due.into(),
    };
    LANGUAGES.into_iter().for_each(|language| assert_exports_agree(&cases, language));
}

#[test]
fn exported_code_counts_characters_and_not_bytes() {
    let text = || Term::Argument(0);
    let others =
        text().then(Op::Length).with(Op::Subtract, text().with(Op::Count, Term::Character('é')));
    let cases = Cases {
        parameters: vec![Parameter::new("row", "", Kind::Str)],
        terms: vec![others],
        positions: vec![vec![Value::from_datum(&Datum::Str("éaéñ".into())).unwrap()]],
        due: vec![vec![2.into()]],
    };
    LANGUAGES.into_iter().for_each(|language| assert_exports_agree(&cases, language));
}

#[test]
fn a_law_past_128_bits_is_exported_only_to_python() {
    let (n, parameters) = (Term::Argument(0), [Parameter::new("n", "", Kind::Natural)]);
    let cube = n.clone().then(Op::Square).with(Op::Multiply, n);
    let [python, cpp, rust] = LANGUAGES.map(|to| emit(&[("value", &cube)], &parameters, "", to));
    assert!(python.unwrap().ends_with("def value(n: int) -> int:\n    return n ** 2 * n\n"));
    for refused in [cpp, rust] {
        assert_eq!(refused.unwrap_err().help(), Some("use --emit python"));
    }
}
