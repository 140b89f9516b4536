//! Exported code with awkward names, comments and arguments.

use std::process::Command;

use grundy_core::{Kind, Parameter};
use grundy_terms::{Op, Term, Value};

use super::{Cases, LANGUAGES, assert_exports_agree, programs};
use crate::names::PLAIN_WORDS;
use crate::{Language, emit};

#[test]
fn a_parameter_may_have_any_name() {
    let awkward = "NULL EOF linux unix Some None_ Ok errno stdin self Self crate int Int Row f sum len \
        tuple n N _ __ _n n_ __linux_ _GNU_SOURCE a__b given_row α β i64 u8 x1 co_await length";
    let kinds = [Kind::Natural, Kind::Bag].into_iter().cycle();
    let parameter = |(name, kind)| Parameter::new(name, "", kind);
    let all = awkward.split(' ').chain(PLAIN_WORDS.split(' '));
    let parameters: Vec<Parameter> = all.zip(kinds).map(parameter).collect();
    let number = |place: usize| match place % 2 {
        0 => Term::Argument(place),
        _ => Term::Argument(place)
            .then(Op::Nth(0))
            .with(Op::Add, Term::Argument(place).then(Op::Length)),
    };
    let bit = |place| number(place).with(Op::Modulo, 1000);
    let value = |place: usize| match place % 2 {
        0 => Value::Int(place as i64),
        _ => Value::List([Value::Int(place as i64 - 1)].into()),
    };
    let places = || 0..parameters.len();
    let cases = Cases {
        terms: vec![places().map(bit).reduce(|a, b| a.with(Op::Add, b)).unwrap(), number(2)],
        positions: vec![places().map(value).collect()],
        due: vec![vec![places().sum::<usize>().into(), 2.into()]],
        parameters,
    };
    LANGUAGES.into_iter().for_each(|language| assert_exports_agree(&cases, language));
}

#[test]
fn ordinary_names_stay_readable() {
    let parameters = ["n", "heaps", "MAX_TAKE"].map(|name| Parameter::new(name, "", Kind::Natural));
    let term = Term::Argument(0).with(Op::Min, Term::Argument(1)).with(Op::Less, Term::Argument(2));
    let heads = [
        "n: int, heaps: int, MAX_TAKE: int",
        "Int n, Int heaps, Int max_take_",
        "n: i64, heaps: i64, max_take_: i64",
    ];
    for (language, head) in LANGUAGES.into_iter().zip(heads) {
        let code = emit(&[("f", &term)], &parameters, "", language).unwrap();
        assert!(code.contains(head), "{code}");
    }
}

#[test]
fn any_text_stays_a_comment() {
    let about = "coding:utf-7 +AAo-bad\nvim: fileencoding=rot13\rbad \0 \u{202e} \u{2028} */\nend ??/\nend \\ ";
    let parameters = [Parameter::new("n", "", Kind::Natural)];
    for (language, (name, command)) in LANGUAGES.into_iter().zip([
        ("law.py", "python3 -I"),
        ("law.cpp", "g++ -std=c++17 -Wall -Werror -fsyntax-only"),
        ("law.rs", "rustc -D warnings --crate-type lib --emit metadata"),
    ]) {
        let code = emit(&[("f", &Term::Argument(0))], &parameters, about, language).unwrap();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), &code).unwrap();
        let words: Vec<&str> = command.split(' ').collect();
        let ran = Command::new(words[0]).args(&words[1..]).arg(name).current_dir(&folder).output();
        assert!(ran.as_ref().unwrap().status.success(), "{code}\n{ran:?}");
    }
}

fn run(term: &Term, kind: Kind, at: Value, language: Language) -> Result<String, String> {
    let parameters = [Parameter::new("n", "", kind)];
    let source = emit(&[("f", term)], &parameters, "", language).unwrap();
    programs::try_sources(&[source], &parameters, &[vec![at]], language)
}

#[test]
fn python_calls_a_number_prime_only_where_that_is_certain() {
    let is_prime = |quotient: i64, remainder: i64| {
        let n = Term::Argument(0).with(Op::Multiply, 10i64.pow(12)).with(Op::Add, remainder);
        run(&n.then(Op::IsPrime), Kind::Natural, Value::Int(quotient), Language::Python)
    };
    // The first passes Miller's test to the first 13 primes, and the last is 2^89 - 1.
    assert_eq!(is_prime(3_317_044_064_679, 887_385_961_981).unwrap(), "0\n");
    assert_eq!(is_prime(3_317_044_064_679, 887_385_961_813).unwrap(), "1\n");
    let refusal = is_prime(618_970_019_642_690, 137_449_562_111).unwrap_err();
    assert!(refusal.contains("too large to be proved prime"), "{refusal}");
}

#[test]
fn cpp_and_rust_are_exact_or_stop_beyond_their_limits() {
    let (n, most) = (|| Term::Argument(0), || Value::Int(i64::MAX));
    for language in [Language::Cpp, Language::Rust] {
        assert_eq!(run(&n().with(Op::Modulo, 10), Kind::Natural, most(), language).unwrap(), "7\n");
        let gap = n().then(Op::Greatest).with(Op::Multiply, 3);
        let refusal = run(&gap, Kind::Bag, Value::List([most()].into()), language).unwrap_err();
        assert!(
            refusal.contains("exact only up to 10^18") && !refusal.contains("error: "),
            "{refusal}"
        );
    }
    let source = emit(
        &[("f", &n().then(Op::Length))],
        &[Parameter::new("n", "", Kind::Str)],
        "",
        Language::Cpp,
    );
    let caller = format!(
        "namespace inner {{\n{}}}\nlong long f(long long) {{ return inner::f(\"é\"); }}",
        source.unwrap()
    );
    let parameters = [Parameter::new("n", "", Kind::Natural)];
    let refusal = programs::try_sources(&[caller], &parameters, &[vec![most()]], Language::Cpp);
    assert!(refusal.unwrap_err().contains("what():  this law takes only ASCII"));
}
