//! Writes a statement and its facts in SMT-LIB.

use std::collections::BTreeSet;
use std::fmt::Write;

use foldhash::HashMap;
use grundy_core::logic::{BitOp, Counted, Fold, Function, Linear, Prop, Symbol, Var};
use grundy_core::{Budget, Result};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::facts::{Detail, SortedRow, facts_about};

#[derive(Default)]
struct Writer {
    is_nonlinear: bool,
    text: String,
    names: HashMap<Symbol, String>,
    declared: BTreeSet<String>,
    /// The name of the function for each form of fold.
    forms: HashMap<String, String>,
    /// The operands and the result of each xor.
    xors: Vec<[String; 3]>,
}

fn integer(number: &BigInt) -> String {
    if number.is_negative() { format!("(- {})", -number) } else { number.to_string() }
}

/// The text of a sum of multiples, perhaps over a divisor.
fn sum(mut parts: Vec<String>, divisor: &BigInt) -> String {
    let total = if parts.len() == 1 { parts.remove(0) } else { format!("(+ {})", parts.join(" ")) };
    if divisor.is_one() { total } else { format!("(div {total} {divisor})") }
}

fn multiple(factor: &BigInt, of: String) -> String {
    if factor.is_one() { of } else { format!("(* {} {of})", integer(factor)) }
}

/// The name of a function that has no meaning for a solver.
fn name_of(function: &Function) -> String {
    match function {
        Function::Bits(op, ..) => format!("bit_{op:?}").to_lowercase(),
        Function::Count(Counted::BitLength, _) => "bit_length".into(),
        Function::Count(Counted::BitCount, _) => "bit_count".into(),
        Function::Count(Counted::Valuation(base), _) => format!("valuation_{base}"),
        Function::PowerAbove(_) => "power_above".into(),
        Function::LowestPower(_, base) => format!("lowest_power_{base}"),
        Function::Root(radicand, _) => format!("root_{radicand}"),
        Function::Product(..) => "product".into(),
        Function::Isqrt(_) => "isqrt".into(),
        Function::Quotient(..) => "quotient".into(),
        Function::Modulo(..) => "remainder".into(),
        Function::Gcd(..) => "gcd_of".into(),
        Function::Power(base, _) => format!("power_of_{base}"),
        Function::Digits(base, _) => format!("digits_{base}"),
        Function::Digit(base, ..) => format!("digit_{base}"),
        Function::Call(..) => unreachable!("a claim has the law in place of each call"),
        Function::Item(column, _) => format!("item_{column}"),
        Function::Choice(..) | Function::Remainder(..) | Function::Fold(_) => {
            unreachable!("these have a text of their own")
        }
    }
}

/// Writes statements and functions, given a way to write numbers.
trait Syntax {
    fn number(&mut self, number: &Linear) -> String;

    fn applied(&mut self, function: &Function) -> String;

    fn zero(&mut self, number: &Linear) -> String {
        format!("(= {} 0)", self.number(number))
    }

    fn prop(&mut self, prop: &Prop) -> String {
        self.prop_in_full(prop)
    }

    fn prop_in_full(&mut self, prop: &Prop) -> String {
        let mut all = |word: &str, parts: &[Prop]| {
            format!("({word} {})", parts.iter().map(|part| self.prop(part)).join(" "))
        };
        match prop {
            Prop::Const(holds) => holds.to_string(),
            Prop::Not(_) => all("not", prop.inner()),
            Prop::And(parts) => all("and", parts),
            Prop::Or(parts) => all("or", parts),
            Prop::Zero(number) => self.zero(number),
            Prop::AtMostZero(number) => format!("(<= {} 0)", self.number(number)),
            Prop::Divisible(number, modulus) => {
                format!("(= (mod {} {modulus}) 0)", self.number(number))
            }
            Prop::Holds(..) | Prop::Exists(..) => unreachable!("only automata are given these"),
        }
    }

    fn function(&mut self, function: &Function) -> String {
        match function {
            Function::Choice(test, yes, no) => {
                format!("(ite {} {} {})", self.prop(test), self.number(yes), self.number(no))
            }
            Function::Remainder(of, modulus) => format!("(mod {} {modulus})", self.number(of)),
            _ => self.applied(function),
        }
    }
}

/// A fold with a gap for all that does not depend on its index. Folds of one form are one function
/// of what fills the gaps, so a solver knows that they are equal where those are.
#[derive(Default)]
struct Form {
    gaps: Vec<Linear>,
    /// The variables of the folds that it is within.
    bound: Vec<Var>,
}

impl Form {
    fn fold(&mut self, fold: &Fold) -> String {
        let (var, test, body) = fold.inside();
        let (kind, span, depth) = (fold.kind(), self.number(fold.span()), self.bound.len());
        self.bound.push(var);
        let (body, test) = (self.number(body), self.prop(test));
        self.bound.pop();
        format!("({kind:?} of {body} for i{depth} below {span} if {test})")
    }

    fn gap(&mut self, number: Linear) -> String {
        self.gaps.push(number);
        format!("?{}", self.gaps.len())
    }
}

impl Syntax for Form {
    fn number(&mut self, number: &Linear) -> String {
        let (mut parts, mut rest) = (Vec::new(), number.numerator());
        for (symbol, factor) in number.terms().iter().filter(|(symbol, _)| !symbol.is_closed()) {
            let own = match symbol {
                Symbol::Var(var) => {
                    let depth = self.bound.iter().rposition(|own| own == var);
                    format!("i{}", depth.expect("any other variable is closed"))
                }
                Symbol::Function(_, function) => self.function(function),
            };
            parts.push(multiple(factor, own));
            rest = rest.replacing(symbol, &0.into());
        }
        parts.push(self.gap(rest));
        sum(parts, number.divisor())
    }

    fn applied(&mut self, function: &Function) -> String {
        match function {
            Function::Fold(fold) => self.fold(fold),
            _ => format!(
                "({} {})",
                name_of(function),
                function.operands().map(|own| self.number(own)).join(" ")
            ),
        }
    }

    fn zero(&mut self, number: &Linear) -> String {
        let first = number.terms().iter().find(|(symbol, _)| !symbol.is_closed());
        let sign = first.map_or(BigInt::one(), |(_, factor)| factor.signum());
        format!("(= {} 0)", self.number(&number.times(sign)))
    }

    fn prop(&mut self, prop: &Prop) -> String {
        let mut symbols = prop.all_numbers().into_iter().flat_map(Linear::terms);
        match symbols.all(|(symbol, _)| symbol.is_closed()) && !matches!(prop, Prop::Const(_)) {
            true => format!("(= {} 1)", self.gap(Linear::truth(prop.clone()))),
            false => self.prop_in_full(prop),
        }
    }
}

impl Syntax for Writer {
    fn number(&mut self, number: &Linear) -> String {
        let terms =
            number.terms().iter().map(|(symbol, factor)| multiple(factor, self.symbol(symbol)));
        let mut parts = terms.collect_vec();
        if !number.constant().is_zero() || parts.is_empty() {
            parts.push(integer(number.constant()));
        }
        sum(parts, number.divisor())
    }

    fn applied(&mut self, function: &Function) -> String {
        let (name, operands, about) = match function {
            Function::Product(a, b) if self.is_nonlinear => {
                return format!("(* {} {})", self.number(a), self.number(b));
            }
            Function::Fold(fold) => {
                let mut form = Form::default();
                let (text, next) = (form.fold(fold), format!("fold_{}", self.forms.len() + 1));
                (
                    self.forms.entry(text.clone()).or_insert(next).clone(),
                    form.gaps,
                    format!(" ; {text}"),
                )
            }
            _ => (name_of(function), function.operands().cloned().collect(), String::new()),
        };
        let operands = operands.iter().map(|own| self.number(own)).collect_vec();
        if self.declared.insert(name.clone()) {
            _ = writeln!(
                self.text,
                "(declare-fun {name} ({}) Int){about}",
                vec!["Int"; operands.len()].join(" ")
            );
        }
        let text = format!("({name} {})", operands.join(" "));
        if let (Function::Bits(BitOp::Xor, ..), [a, b]) = (function, &operands[..]) {
            self.xors.push([a.clone(), b.clone(), text.clone()]);
        }
        text
    }
}

impl Writer {
    fn symbol(&mut self, symbol: &Symbol) -> String {
        if let Some(name) = self.names.get(symbol) {
            return name.clone();
        }
        let (name, line) = match symbol {
            Symbol::Var(var) => (format!("v{var}"), format!("(declare-const v{var} Int)")),
            Symbol::Function(_, function) => {
                let (value, name) = (self.function(function), format!("t{}", self.names.len()));
                let line = format!("(define-fun {name} () Int {value})");
                (name, line)
            }
        };
        _ = writeln!(self.text, "{line}");
        // No fact can say this, since a statement takes it for granted.
        let is_known =
            matches!(symbol.function(), Some(Function::Choice(..) | Function::Remainder(..)));
        if !is_known && Linear::of(symbol.clone()).is_natural() {
            _ = writeln!(self.text, "(assert (>= {name} 0))");
        }
        self.names.insert(symbol.clone(), name.clone());
        name
    }

    /// Some naturals and 0 have distinct codes of `w` bits, such that the code of an xor is the xor of the
    /// codes, if they make fewer than `2^w` pairs: a random linear map over GF(2) gives one pair the same
    /// code with probability `2^-w`.
    fn embed_xors(&mut self) {
        let count = self.xors.iter().flatten().unique().count();
        let Some(width) = (count * (count + 1) / 2).checked_ilog2().map(|below| below + 1) else {
            return;
        };
        let (text, bits) = (&mut self.text, format!("(_ BitVec {width})"));
        _ = writeln!(text, "; Codes that are distinct, and that xor as the numbers do");
        _ = writeln!(text, "(declare-fun code (Int) {bits})\n(declare-fun uncode ({bits}) Int)");
        _ = writeln!(
            text,
            "(assert (= (code 0) (_ bv0 {width})))\n(assert (= (uncode (code 0)) 0))"
        );
        for number in self.xors.iter().flatten().unique() {
            _ = writeln!(
                text,
                "(assert (=> (>= {number} 0) (= (uncode (code {number})) {number})))"
            );
        }
        for [a, b, xor] in &self.xors {
            let equation = format!("(= (code {xor}) (bvxor (code {a}) (code {b})))");
            _ = writeln!(text, "(assert (=> (and (>= {a} 0) (>= {b} 0)) {equation}))");
        }
    }
}

/// A script whose answer is `unsat` only if a statement holds for no naturals and no rows of them.
/// The statement has no quantifier.
pub fn script(
    statement: &Prop,
    sorted: &[SortedRow],
    detail: Detail,
    budget: &Budget,
) -> Result<String> {
    let is_nonlinear = detail == Detail::Products;
    let mut writer = Writer { is_nonlinear, text: "(set-logic ALL)\n".into(), ..Writer::default() };
    let text = writer.prop(statement);
    _ = writeln!(
        writer.text,
        "; That the claim fails\n(assert {text})\n; Facts about the functions above"
    );
    for fact in facts_about(statement, sorted, detail, budget)? {
        budget.check()?;
        let text = writer.prop(&fact);
        _ = writeln!(writer.text, "(assert {text})");
    }
    writer.embed_xors();
    Ok(writer.text + "(check-sat)\n")
}
