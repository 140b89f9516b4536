//! Writes one term as an expression.

mod comprehensions;
mod locals;

use grundy_terms::bound::MAX_I128;
use grundy_terms::syntax::{
    ATOM, BITS, CHOICE, COMPARISON, Level, NOT, OR, PRODUCT, SIGN, SUM, Syntax,
};
use grundy_terms::{MAX_ITEMS, Op, ResultKind, Term};

use self::locals::Locals;
use super::Language;
use super::bounds::Bounds;
use super::declarations::is_printable;

pub(super) struct Text {
    pub(super) text: String,
    level: Level,
}

impl Text {
    fn atom(text: String) -> Self {
        Self { text, level: ATOM }
    }

    fn within(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }
}

pub(super) struct Writer<'a> {
    language: Language,
    arguments: Vec<String>,
    items: [String; MAX_ITEMS],
    bounds: Bounds<'a>,
    /// In a function, the lines that must come before the expression.
    locals: Option<Locals>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(language: Language, arguments: Vec<String>, bounds: Bounds<'a>) -> Self {
        Self { language, arguments, items: Default::default(), bounds, locals: None }
    }

    /// The first of these names, or else of some numbered ones, that is not in use.
    fn fresh(&self, wishes: &str, besides: &str) -> String {
        let names =
            wishes.chars().map(String::from).chain((1..).map(|number| format!("x{number}")));
        let mut free = names.filter(|name| {
            !self.arguments.contains(name) && !self.items.contains(name) && name != besides
        });
        free.next().unwrap_or_default()
    }

    pub(super) fn write(&mut self, term: &Term) -> Text {
        self.local(term).unwrap_or_else(|| self.in_full(term))
    }

    fn in_full(&mut self, term: &Term) -> Text {
        let is_python = self.language == Language::Python;
        match term {
            Term::Int(number) => {
                Text { text: number.to_string(), level: if *number < 0 { SIGN } else { ATOM } }
            }
            Term::Bool(truth) if is_python => {
                Text::atom(if *truth { "True" } else { "False" }.into())
            }
            Term::Bool(truth) => Text::atom(truth.to_string()),
            Term::Character(c) => Text::atom(self.character(*c)),
            Term::Argument(place) => Text::atom(self.arguments[*place].clone()),
            Term::Item(number) => Text::atom(self.items[*number].clone()),
            Term::Each(each) => self.each(each),
            Term::Apply(op, operands) => {
                if let Some(simpler) = self.simplified(*op, operands) {
                    return self.write(&simpler);
                }
                if let Some(text) =
                    self.faster(*op, operands).or_else(|| self.plainer(*op, operands))
                {
                    return text;
                }
                let definition = op.definition();
                let syntax = match self.language {
                    Language::Python => definition.syntax.python,
                    Language::Cpp => definition.syntax.cpp,
                    Language::Rust => definition.syntax.rust,
                };
                let text = self.applied(*op, syntax, operands);
                let is_a_list = matches!(definition.result, ResultKind::Row | ResultKind::Table);
                if is_a_list { self.borrowed(text.text) } else { text }
            }
        }
    }

    fn character(&self, c: char) -> String {
        let is_plain = is_printable(c) && !"'\\".contains(c);
        match self.language {
            Language::Python if is_plain => format!("'{c}'"),
            Language::Python => format!("'\\U{:08x}'", c as u32),
            Language::Cpp if is_plain && c.is_ascii() => format!("'{c}'"),
            Language::Rust if is_plain && c.is_ascii() => format!("Int::from(b'{c}')"),
            _ => (c as u32).to_string(),
        }
    }

    /// A row that is worked out, as an operand.
    fn borrowed(&self, text: String) -> Text {
        match self.language {
            Language::Rust => Text { text: format!("&{text}"), level: SIGN },
            _ => Text::atom(text),
        }
    }

    /// A term where a number is due.
    pub(super) fn number(&mut self, term: &Term) -> Text {
        let text = self.write(term);
        match self.language {
            Language::Rust if term.is_truth() => Text::atom(format!("Int::from({})", text.text)),
            Language::Cpp if term.is_truth() => Text::atom(format!("Int({})", text.text)),
            _ => text,
        }
    }

    /// A term where a truth is due.
    fn truth(&mut self, term: &Term) -> Text {
        if term.is_truth() || self.language == Language::Python {
            return self.write(term);
        }
        self.write(&term.clone().with(Op::NotEqual, 0))
    }

    fn list(&mut self, terms: &[Term]) -> String {
        terms.iter().map(|term| self.number(term).text).collect::<Vec<_>>().join(", ")
    }

    /// A root in a shorter or a cheaper form, if it has one.
    fn simplified(&mut self, op: Op, operands: &[Term]) -> Option<Term> {
        let (Op::Root, [radicand, x]) = (op, operands) else { return None };
        if let Term::Apply(Op::Abs, inner) = x {
            return Some(op.of([radicand.clone(), inner[0].clone()]));
        }
        let fits = self.language != Language::Python
            && self.bounds.of(radicand).size * self.bounds.of(x).size.powi(2) < MAX_I128;
        let product =
            || radicand.clone().with(Op::Multiply, x.clone()).with(Op::Multiply, x.clone());
        fits.then(|| product().then(Op::Isqrt))
    }

    /// What Python can say more briefly than the operation's own syntax does.
    fn plainer(&mut self, op: Op, operands: &[Term]) -> Option<Text> {
        match (op, operands) {
            _ if self.language != Language::Python => None,
            (Op::Index, [Term::Each(each), Term::Int(index)]) => self.one_of_each(each, *index),
            (Op::In | Op::NotIn, [wanted, listed]) => {
                let letter = |term: &Term| match *term {
                    Term::Character(c) if c.is_ascii_alphanumeric() => Some(c),
                    _ => None,
                };
                let letters: String = listed.inner().map(letter).collect::<Option<_>>()?;
                let (wanted, not) = (self.write(wanted), if op == Op::In { "" } else { "not " });
                let text = format!("{} {not}in '{letters}'", wanted.within(SUM));
                Some(Text { text, level: COMPARISON })
            }
            _ => None,
        }
    }

    fn call(&mut self, name: &str, operands: &[Term]) -> Text {
        Text::atom(format!("{name}({})", self.list(operands)))
    }

    fn applied(&mut self, op: Op, syntax: Syntax, operands: &[Term]) -> Text {
        let is_python = self.language == Language::Python;
        match syntax {
            Syntax::Template(template, level) => self.filled(op, template, level, operands),
            Syntax::Call(name) => self.call(name, operands),
            Syntax::GeneratorCall(name) => {
                let row = self.list(operands);
                let is_bare = matches!(operands, [Term::Each(_)]) && row.starts_with('[');
                Text::atom(format!(
                    "{name}({})",
                    if is_bare { &row[1..row.len() - 1] } else { &row }
                ))
            }
            Syntax::Fold(name) => {
                let first = self.number(&operands[0]).text;
                Text::atom(operands[1..].iter().fold(first, |total, next| {
                    format!("{name}({total}, {})", self.number(next).text)
                }))
            }
            Syntax::Connective(word, level) => {
                let parts: Vec<String> =
                    operands.iter().map(|operand| self.truth(operand).within(NOT)).collect();
                Text { text: parts.join(word), level }
            }
            Syntax::Bitwise(sign) => {
                let part = |operand: &Term| {
                    let is_same = matches!(operand, Term::Apply(inner, _) if *inner == op);
                    self.number(operand).within(if is_same { BITS } else { ATOM })
                };
                Text { text: operands.iter().map(part).collect::<Vec<_>>().join(sign), level: BITS }
            }
            Syntax::Division { natural, signed } => match self.bounds.of(&operands[0]).is_signed {
                true => self.call(signed, operands),
                false => self.filled(op, natural, PRODUCT, operands),
            },
            Syntax::Tuple => {
                let items = self.list(operands);
                Text::atom(match self.language {
                    Language::Python if operands.len() == 1 => format!("({items},)"),
                    Language::Python => format!("({items})"),
                    Language::Cpp => format!("Row{{{items}}}"),
                    Language::Rust => format!("[{items}]"),
                })
            }
            Syntax::Clause => unreachable!("only a comprehension has clauses"),
            Syntax::Subscript => self.subscript(&operands[0], &operands[1]),
            Syntax::Conditional => self.choice(&operands[0], [&operands[1], &operands[2]]),
            Syntax::Membership { is_negated } => {
                self.membership(is_negated, &operands[0], &operands[1])
            }
            Syntax::Slice { skip, step } => {
                let row = self.write(&operands[0]);
                let start = if step < 0 { -1 - i16::from(skip) } else { skip.into() };
                Text::atom(match is_python {
                    true if skip == 0 => format!("{}[::{step}]", row.within(ATOM)),
                    true => format!("{}[{start}::{step}]", row.within(ATOM)),
                    false => format!("stride({}, {start}, {step})", row.text),
                })
            }
            Syntax::ItemOrZero(index) => {
                let row = self.write(&operands[0]);
                let end = |end: i8| if end == 0 { String::new() } else { end.to_string() };
                Text::atom(match is_python {
                    true => format!("sum({}[{}:{}])", row.within(ATOM), end(index), end(index + 1)),
                    false => format!("nth_or_zero({}, {index})", row.text),
                })
            }
        }
    }

    /// An item of a row in C++ or Rust.
    fn subscript(&mut self, row: &Term, index: &Term) -> Text {
        let (items, place) = (self.write(row), self.number(index));
        Text::atom(if matches!(row, Term::Apply(Op::Tuple, _)) {
            format!("entry({}, {})", items.text, place.text)
        } else if matches!(index, Term::Int(..0)) {
            format!("nth_or_zero({}, {})", items.text, place.text)
        } else if self.language == Language::Cpp {
            format!("{}[{}]", items.within(ATOM), place.text)
        } else {
            let is_literal = matches!(index, Term::Int(_));
            let place = if is_literal { place.text } else { place.within(ATOM) + " as usize" };
            format!("{}[{place}]", items.text.trim_start_matches('&'))
        })
    }

    fn membership(&mut self, is_negated: bool, wanted: &Term, listed: &Term) -> Text {
        let not = if is_negated { "!" } else { "" };
        let is_rust = self.language == Language::Rust;
        let mut entry = |term: &Term| match term {
            Term::Apply(Op::Tuple, fields) if is_rust => format!("[{}]", self.list(fields)),
            Term::Apply(Op::Tuple, fields) => format!("{{{}}}", self.list(fields)),
            Term::Character(c) if is_rust => (*c as u32).to_string(),
            _ => self.number(term).text,
        };
        let (item, listed) = (entry(wanted), listed.inner().map(entry).collect::<Vec<_>>());
        let text = if is_rust {
            format!("{not}matches!({item}, {})", listed.join(" | "))
        } else {
            let ty = if matches!(wanted, Term::Apply(Op::Tuple, _)) { "Row" } else { "Int" };
            format!("{not}is_among<{ty}>({item}, {{{}}})", listed.join(", "))
        };
        Text { text, level: if not.is_empty() { ATOM } else { SIGN } }
    }

    /// A case split in C++ or Rust.
    fn choice(&mut self, test: &Term, cases: [&Term; 2]) -> Text {
        let (test, is_truth) = (self.truth(test), cases.iter().all(|case| case.is_truth()));
        let [mut yes, no] =
            cases.map(|case| if is_truth { self.write(case) } else { self.number(case) });
        let is_rust = self.language == Language::Rust;
        // Two bare literals would make it a number of 32 bits.
        if matches!(cases, [Term::Int(_), Term::Int(_)]) {
            yes = Text::atom(match is_rust {
                true => format!("{} as Int", yes.text),
                false => format!("Int({})", yes.text),
            });
        }
        let test = test.within(OR);
        let text = match no.level {
            _ if !is_rust => format!("{test} ? {} : {}", yes.within(OR), no.text),
            CHOICE => format!("if {test} {{ {} }} else {}", yes.text, no.text),
            _ => format!("if {test} {{ {} }} else {{ {} }}", yes.text, no.text),
        };
        Text { text, level: CHOICE }
    }

    fn filled(&mut self, op: Op, template: &str, level: Level, operands: &[Term]) -> Text {
        let operand = |term| if op == Op::Not { self.truth(term) } else { self.number(term) };
        let texts: Vec<Text> = operands.iter().map(operand).collect();
        let (mut rest, mut text) = (template, String::new());
        let first = self.fresh("xvd", "");
        while let Some((before, after)) = rest.split_once('{') {
            text += before;
            let (filling, length) = match after.as_bytes() {
                [b'v', b'}', ..] => (first.clone(), 2),
                [b'w', b'}', ..] => (self.fresh("ywe", &first), 2),
                [place @ b'0'..=b'2', b'}', ..] => {
                    (texts[usize::from(place - b'0')].text.clone(), 2)
                }
                [place @ b'0'..=b'2', b':', level, ..] => {
                    (texts[usize::from(place - b'0')].within(level - b'0'), 4)
                }
                _ => ("{".into(), 0),
            };
            text += &filling;
            rest = &after[length..];
        }
        Text { text: text + rest, level }
    }
}
