//! An expression of a proof as Python, for people to read.

use grundy_core::Kind;
use grundy_rules::Shape;
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::syntax::Expression::{self, Apply, Int};

/// How tightly a text binds, from `a if b else c` up.
const CHOICE: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const COMPARISON: u8 = 4;
const BITS: u8 = 5;
const SUM: u8 = 6;
const PRODUCT: u8 = 7;
const ATOM: u8 = 9;

/// The text of each variable, and of each column's row with what follows an index.
#[derive(Default)]
struct Names {
    variables: Vec<String>,
    columns: Vec<(String, String)>,
    parameters: Vec<String>,
}

/// What follows an item to name each number in it.
fn fields(kind: &Kind) -> Vec<(String, &Kind)> {
    let Kind::Record(kinds) = kind else { return vec![(String::new(), kind)] };
    let within = |(place, own)| {
        fields(own).into_iter().map(move |(rest, kind)| (format!("[{place}]{rest}"), kind))
    };
    kinds.iter().enumerate().flat_map(within).collect()
}

impl Names {
    fn of(shape: &Shape) -> Self {
        let mut names = Self::default();
        for parameter in &shape.parameters {
            names.parameters.push(parameter.name.clone());
            for (path, kind) in fields(&parameter.kind) {
                let name = format!("{}{path}", parameter.name);
                let of_items = kind.item().map(fields).into_iter().flatten();
                names.columns.extend(of_items.map(|(field, _)| (name.clone(), field)));
                names.variables.push(if kind.item().is_some() {
                    format!("len({name})")
                } else {
                    name
                });
            }
        }
        names
    }

    fn index(&self, depth: usize) -> String {
        let all =
            ["i", "j", "k"].map(String::from).into_iter().chain((1..).map(|own| format!("i{own}")));
        all.filter(|own| !self.parameters.contains(own)).nth(depth).unwrap_or_default()
    }

    fn within(&self, expression: &Expression, depth: usize, level: u8) -> String {
        let (text, own) = self.text(expression, depth);
        if own < level { format!("({text})") } else { text }
    }

    fn sum(&self, parts: &[Expression], depth: usize) -> String {
        let signed = |part: &Expression| match part {
            Int(number) => (number.is_negative(), number.abs().to_string()),
            Apply(name, of)
                if name == "*"
                    && let [Int(factor), rest] = &of[..] =>
            {
                let times = if factor.abs().is_one() {
                    String::new()
                } else {
                    format!("{} * ", factor.abs())
                };
                let level = if times.is_empty() { PRODUCT } else { PRODUCT + 1 };
                (factor.is_negative(), times + &self.within(rest, depth, level))
            }
            _ => (false, self.within(part, depth, PRODUCT)),
        };
        let mut parts = parts.iter().map(signed).sorted_by_key(|own| own.0);
        let first = parts
            .next()
            .map(|(is_negative, text)| if is_negative { format!("-({text})") } else { text });
        parts.fold(first.unwrap_or_default(), |all, (is_negative, text)| {
            format!("{all} {} {text}", if is_negative { '-' } else { '+' })
        })
    }

    fn fold(&self, name: &str, [span, test, body]: [&Expression; 3], depth: usize) -> String {
        let (index, span) = (self.index(depth), self.within(span, depth, CHOICE));
        let [test, body] =
            [(test, OR), (body, CHOICE)].map(|(own, level)| self.within(own, depth + 1, level));
        let over = format!("for {index} in range({span})")
            + &if test == "True" { String::new() } else { format!(" if {test}") };
        let row = self.columns.iter().find(|(row, field)| {
            field.is_empty() && span == format!("len({row})") && body == format!("{row}[{index}]")
        });
        match (name, row.filter(|_| test == "True")) {
            ("first", _) => format!("next(({index} {over}), {span})"),
            (_, Some((row, _))) => format!("{name}({row})"),
            _ => format!("{name}({body} {over})"),
        }
    }

    fn text(&self, expression: &Expression, depth: usize) -> (String, u8) {
        let (name, operands) = match expression {
            Int(number) => {
                return (number.to_string(), if number.is_negative() { SUM } else { ATOM });
            }
            Apply(name, operands) => (&**name, &operands[..]),
        };
        let of = |own: &Expression, level| self.within(own, depth, level);
        let infix = |sign: &str, level, inner| {
            (operands.iter().map(|own| of(own, inner)).join(&format!(" {sign} ")), level)
        };
        let place = || name.get(1..)?.parse::<usize>().ok();
        let atom = match (name, operands) {
            ("true", []) => "True".into(),
            ("false", []) => "False".into(),
            (_, []) if name.starts_with('v') => {
                place().and_then(|own| self.variables.get(own).cloned()).unwrap_or_default()
            }
            (_, []) => place().map_or(name.into(), |depth| self.index(depth)),
            ("+", _) => return (self.sum(operands, depth), SUM),
            ("*" | "//" | "%", [a, b]) => {
                return (format!("{} {name} {}", of(a, PRODUCT), of(b, ATOM)), PRODUCT);
            }
            ("&" | "|" | "^", _) => return infix(name, BITS, ATOM),
            ("==" | "<=", _) => return infix(name, COMPARISON, SUM),
            ("and", _) => return infix(name, AND, AND),
            ("or", _) => return infix(name, OR, COMPARISON),
            ("not", [Apply(inner, sides)]) if inner == "==" => {
                return (sides.iter().map(|own| of(own, SUM)).join(" != "), COMPARISON);
            }
            ("not", [inner]) => return (format!("not {}", of(inner, ATOM)), AND),
            ("if", [test, Int(yes), Int(no)]) if yes.is_one() && *no == BigInt::ZERO => {
                return self.text(test, depth);
            }
            ("if", [test, yes, no]) => {
                return (
                    format!("{} if {} else {}", of(yes, OR), of(test, OR), of(no, CHOICE)),
                    CHOICE,
                );
            }
            ("item", [index, Int(column)]) => {
                let named = usize::try_from(column).ok().and_then(|own| self.columns.get(own));
                named
                    .map(|(row, field)| format!("{row}[{}]{field}", of(index, CHOICE)))
                    .unwrap_or_default()
            }
            ("bit_length" | "bit_count", [number]) => format!("{}.{name}()", of(number, ATOM)),
            (_, [span, test, body]) => self.fold(name, [span, test, body], depth),
            _ => format!("{name}({})", operands.iter().map(|own| of(own, CHOICE)).join(", ")),
        };
        (atom, ATOM)
    }
}

/// An expression about a position of this shape, in the names of its parameters.
pub fn in_python(expression: &Expression, shape: &Shape) -> String {
    Names::of(shape).within(expression, 0, CHOICE)
}
