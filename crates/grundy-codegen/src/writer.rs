//! Writes one term as an expression.

use grundy_core::Parameter;
use grundy_terms::{Binding, Each, MOST_ITEMS, Op, Term};

use super::Language;
use super::bounds::{Bounds, WIDE};
use super::declarations::is_printable;
use super::templates::{AND, ATOM, BITS, CHOICE, Level, NOT, OR, SIGN, template};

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
    items: [String; MOST_ITEMS],
    bounds: Bounds<'a>,
}

fn is_row(op: Op) -> bool {
    matches!(op, Op::Range | Op::Sorted | Op::Distinct | Op::Stride { .. } | Op::Gaps | Op::Runs)
}

/// Whether a term reads this variable of a comprehension around it.
fn reads(term: &Term, number: usize) -> bool {
    match term {
        Term::Each(each) if (each.first..each.first + each.binding.width()).contains(&number) => {
            reads(&each.over, number)
        }
        _ => *term == Term::Item(number) || term.inner().any(|inner| reads(inner, number)),
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        language: Language,
        arguments: Vec<String>,
        parameters: &'a [Parameter],
    ) -> Self {
        Self { language, arguments, items: Default::default(), bounds: Bounds::new(parameters) }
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
                let text = self.applied(*op, operands);
                if is_row(*op) { self.borrowed(text.text) } else { text }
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

    fn applied(&mut self, op: Op, operands: &[Term]) -> Text {
        let language = self.language;
        let is_python = language == Language::Python;
        match (op, operands) {
            (Op::And | Op::Or, _) => {
                let words = if op == Op::And { [" and ", " && "] } else { [" or ", " || "] };
                let parts: Vec<String> =
                    operands.iter().map(|operand| self.truth(operand).within(NOT)).collect();
                Text {
                    text: parts.join(words[usize::from(!is_python)]),
                    level: if op == Op::And { AND } else { OR },
                }
            }
            (Op::BitAnd | Op::BitOr | Op::BitXor, _) => {
                let sign = if op == Op::BitAnd {
                    " & "
                } else if op == Op::BitOr {
                    " | "
                } else {
                    " ^ "
                };
                let level = |operand: &Term| {
                    if matches!(operand, Term::Apply(inner, _) if *inner == op) {
                        BITS
                    } else {
                        ATOM
                    }
                };
                let parts: Vec<String> = operands
                    .iter()
                    .map(|operand| self.number(operand).within(level(operand)))
                    .collect();
                Text { text: parts.join(sign), level: BITS }
            }
            (Op::Min | Op::Max | Op::Gcd, [first, rest @ ..]) => {
                let name = if op == Op::Min {
                    "min"
                } else if op == Op::Max {
                    "max"
                } else {
                    "gcd"
                };
                let name = match language {
                    Language::Python => {
                        return Text::atom(format!("{name}({})", self.list(operands)));
                    }
                    _ if op == Op::Gcd => "gcd_of".into(),
                    Language::Cpp => format!("std::{name}<Int>"),
                    Language::Rust => format!("Int::{name}"),
                };
                let first = self.number(first).text;
                Text::atom(rest.iter().fold(first, |total, next| {
                    format!("{name}({total}, {})", self.number(next).text)
                }))
            }
            (Op::Tuple, _) => {
                let items = self.list(operands);
                match language {
                    Language::Python => Text::atom(format!(
                        "({items}{})",
                        if operands.len() == 1 { "," } else { "" }
                    )),
                    Language::Cpp => Text::atom(format!("Row{{{items}}}")),
                    Language::Rust => self.borrowed(format!("[{items}]")),
                }
            }
            (Op::Index, [Term::Apply(Op::Tuple, table), index]) if !is_python => {
                Text::atom(format!(
                    "entry({}, {})",
                    self.applied(Op::Tuple, table).text,
                    self.number(index).text
                ))
            }
            (Op::Index, [row, index]) if language == Language::Rust => {
                let (row, cast) = (self.write(row).text, !matches!(index, Term::Int(_)));
                let index = self.number(index);
                let index = if cast { index.within(ATOM) + " as usize" } else { index.text };
                Text::atom(format!("{}[{index}]", row.trim_start_matches('&')))
            }
            (Op::Choice, [test, yes, no]) if !is_python => self.choice(test, [yes, no]),
            (Op::In | Op::NotIn, [wanted, Term::Apply(_, listed)]) if !is_python => {
                self.membership(op, wanted, listed)
            }
            (Op::Stride { skip, step }, [row]) => {
                let row = self.write(row);
                let start = if step < 0 { -1 - i16::from(skip) } else { skip.into() };
                Text::atom(match language {
                    Language::Python if skip == 0 => format!("{}[::{step}]", row.within(ATOM)),
                    Language::Python => format!("{}[{start}::{step}]", row.within(ATOM)),
                    _ => format!("stride({}, {start}, {step})", row.text),
                })
            }
            (Op::Nth(index), [row]) => {
                let (row, end) =
                    (
                        self.write(row),
                        |end: i8| if end == 0 { String::new() } else { end.to_string() },
                    );
                Text::atom(match language {
                    Language::Python => {
                        format!("sum({}[{}:{}])", row.within(ATOM), end(index), end(index + 1))
                    }
                    _ => format!("nth_or_zero({}, {index})", row.text),
                })
            }
            (Op::Sum | Op::Xor | Op::All | Op::Any, [Term::Each(each)]) if is_python => {
                let list = self.each(each).text;
                Text::atom(template(op, language).0.replace("{0}", &list[1..list.len() - 1]))
            }
            (Op::Root, [radicand, Term::Apply(Op::Abs, inner)]) => {
                self.applied(op, &[radicand.clone(), inner[0].clone()])
            }
            (Op::Root, [radicand, x])
                if !is_python
                    && self.bounds.of(radicand).size * self.bounds.of(x).size.powi(2) < WIDE =>
            {
                self.write(
                    &radicand
                        .clone()
                        .with(Op::Multiply, x.clone())
                        .with(Op::Multiply, x.clone())
                        .then(Op::Isqrt),
                )
            }
            (Op::Divide | Op::Modulo, [dividend, _])
                if !is_python && self.bounds.of(dividend).is_signed =>
            {
                let names = if op == Op::Divide {
                    ["floor_div", "Int::div_euclid"]
                } else {
                    ["floor_mod", "Int::rem_euclid"]
                };
                Text::atom(format!(
                    "{}({})",
                    names[usize::from(language == Language::Rust)],
                    self.list(operands)
                ))
            }
            _ => self.filled(op, operands),
        }
    }

    fn membership(&mut self, op: Op, wanted: &Term, listed: &[Term]) -> Text {
        let not = if op == Op::NotIn { "!" } else { "" };
        let is_rust = self.language == Language::Rust;
        let mut entry = |term: &Term| match term {
            Term::Apply(Op::Tuple, fields) if is_rust => format!("[{}]", self.list(fields)),
            Term::Apply(Op::Tuple, fields) => format!("{{{}}}", self.list(fields)),
            _ => self.number(term).text,
        };
        let (item, listed) = (entry(wanted), listed.iter().map(entry).collect::<Vec<_>>());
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

    fn filled(&mut self, op: Op, operands: &[Term]) -> Text {
        let operand = |term| if op == Op::Not { self.truth(term) } else { self.number(term) };
        let texts: Vec<Text> = operands.iter().map(operand).collect();
        let ((mut rest, level), mut text) = (template(op, self.language), String::new());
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

    fn each(&mut self, each: &Each) -> Text {
        let Each { over, binding, first, body } = each;
        let (row, outer) = (self.write(over), (self.items.clone(), self.bounds.items));
        self.bounds.bind(over, *binding, *first);
        let initial = match over {
            Term::Argument(place) if *binding == Binding::Item => {
                self.arguments[*place].chars().take(1).filter(char::is_ascii_lowercase).collect()
            }
            Term::Apply(Op::Range, _) => "i".into(),
            _ => String::new(),
        };
        let mut names = Vec::new();
        for number in *first..first + binding.width() {
            let is_index = *binding == Binding::Numbered && number > *first;
            self.items[number] = if is_index {
                self.fresh("ij", "")
            } else {
                self.fresh(&format!("{initial}xyzuvw"), "l")
            };
            let is_used = reads(body, number);
            names.push(match self.language {
                Language::Cpp => {
                    format!("Int {}", if is_used { &self.items[number] } else { "" }).trim().into()
                }
                _ if is_used => self.items[number].clone(),
                _ => "_".into(),
            });
        }
        let (body, all) = (self.write(body), names.join(", "));
        (self.items, self.bounds.items) = outer;
        let (body, row) = (body.text, row.text);
        self.borrowed(match (self.language, binding) {
            (Language::Python, Binding::Numbered) => {
                format!("[{body} for {}, {} in enumerate({row})]", names[1], names[0])
            }
            (Language::Python, _) => format!("[{body} for {all} in {row}]"),
            (Language::Rust, Binding::Item) => format!("each({row}, |{all}: Int| {body})"),
            (Language::Rust, Binding::Numbered) => format!("each_numbered({row}, |{all}| {body})"),
            (Language::Rust, _) => format!("each({row}, |[{all}]| {body})"),
            (_, Binding::Item) => format!("each({row}, [&]({all}) {{ return {body}; }})"),
            (_, Binding::Numbered) => {
                format!("each_numbered({row}, [&]({all}) {{ return {body}; }})")
            }
            (_, _) => format!("each_record({row}, [&]({all}) {{ return {body}; }})"),
        })
    }
}
