//! A count, the end of a range, or a condition: Python over the names that the input has given so far.

use std::sync::{Mutex, PoisonError};

use grundy_core::wording::{abridged, nearest};
use grundy_core::{Budget, Convention, Datum, Error, Kind, Parameter, Quantity, Result, number};
use grundy_rules::{Formula, RuleFile};
use num_bigint::BigInt;

pub(crate) struct Expression {
    /// As it was written.
    pub(crate) text: String,
    /// The places of the names that it reads.
    pub(crate) reads: Vec<usize>,
    form: Form,
}

enum Form {
    Constant(BigInt),
    Name,
    Compiled(Box<Mutex<Formula>>),
}

/// The names that an expression may read, by their places, and those that come too late for it.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) known: &'a [Parameter],
    pub(crate) later: &'a [&'a str],
}

pub(crate) fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_') && words(word).eq([word])
}

/// The names and numbers in a text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Arithmetic as statements write it, in Python.
pub(crate) fn in_python(text: &str) -> String {
    text.replace('^', "**").replace("//", "/").replace('/', "//").replace('\u{2212}', "-")
}

impl Expression {
    /// One for a whole number, in which `^` is a power and `/` rounds down.
    pub(crate) fn number(text: &str, scope: Scope<'_>, budget: &Budget) -> Result<Self> {
        let text = text.trim();
        let is_known = |word: &str| scope.known.iter().any(|each| each.name == word);
        let stranger = words(text)
            .find(|word| is_name(word) && !is_known(word) && !text.contains(&format!("{word}(")));
        if let Some(word) = stranger {
            return Err(unknown(word, scope));
        }
        let constant = number::integer(text);
        if constant.is_ok() || !text.contains(|c: char| c.is_alphabetic() || "(/%".contains(c)) {
            return Ok(Self {
                text: text.into(),
                reads: Vec::new(),
                form: Form::Constant(constant?),
            });
        }
        let is_number = |each: &Parameter| matches!(each.kind, Kind::Natural | Kind::Signed);
        match scope.known.iter().position(|each| each.name == text && is_number(each)) {
            Some(place) => Ok(Self { text: text.into(), reads: vec![place], form: Form::Name }),
            None => Self::compiled(text, &in_python(text), Quantity::Number, scope, budget),
        }
    }

    /// One for a truth, in plain Python.
    pub(crate) fn condition(text: &str, scope: Scope<'_>, budget: &Budget) -> Result<Self> {
        Self::compiled(text.trim(), text, Quantity::Outcome, scope, budget)
    }

    fn compiled(
        text: &str,
        python: &str,
        quantity: Quantity,
        scope: Scope<'_>,
        budget: &Budget,
    ) -> Result<Self> {
        let is_read = |place: &usize| words(text).any(|word| word == scope.known[*place].name);
        let reads: Vec<usize> = (0..scope.known.len()).filter(is_read).collect();
        let parameters: Vec<_> = reads.iter().map(|&place| scope.known[place].clone()).collect();
        let formula =
            RuleFile::empty().formula(python, &parameters, quantity, Convention::Normal, budget)?;
        Ok(Self { text: text.into(), reads, form: Form::Compiled(Box::new(Mutex::new(formula))) })
    }

    /// The place of the name that it consists of.
    pub(crate) fn as_name(&self) -> Option<usize> {
        matches!(self.form, Form::Name).then(|| self.reads[0])
    }

    /// Its value, if it is written as one number.
    pub(crate) fn as_constant(&self) -> Option<&BigInt> {
        if let Form::Constant(value) = &self.form { Some(value) } else { None }
    }

    /// Its value, given that of each name by its place.
    pub(crate) fn at(&self, names: &[Datum], budget: &Budget) -> Result<BigInt> {
        match &self.form {
            Form::Constant(value) => Ok(value.clone()),
            Form::Name => Ok(names[self.reads[0]].as_int().cloned().unwrap_or_default()),
            Form::Compiled(formula) => {
                let arguments: Vec<Datum> =
                    self.reads.iter().map(|&place| names[place].clone()).collect();
                formula.lock().unwrap_or_else(PoisonError::into_inner).at(&arguments, budget)
            }
        }
    }
}

fn unknown(word: &str, scope: Scope<'_>) -> Error {
    if scope.later.contains(&word) {
        return Error::input(format!("`{word}` is not read yet at this point"))
            .with_help("use only names that come earlier in `input`, and put the rest in `where`");
    }
    let orders = ["distinct", "sorted", "increasing"];
    let help = match nearest(word, scope.known.iter().map(|each| each.name.as_str()).chain(orders))
    {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => "use numbers, and names that come earlier in `input`".into(),
    };
    Error::input(format!("`{}` is not a name of the input", abridged(word))).with_help(help)
}
