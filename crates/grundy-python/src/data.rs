//! Python's values as the library's data.

use grundy::internal::{DEEPEST, LONGEST_LIST, Piece, inner_budget};
use grundy::{BigInt, Datum};
use grundy_core::number::{MAX_DIGITS, is_too_large};
use grundy_core::wording::{abridged, grouped};
use grundy_core::{Budget, Error, Reservation};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFrozenSet, PyList, PyRange, PySet, PyString, PyTuple};

use crate::failure::Answer;

/// Reads Python's values within a budget, since a `range`, or one list many times over, is far
/// larger as data than it is in Python.
pub struct Reader {
    budget: Budget,
    held: Reservation,
}

impl Default for Reader {
    fn default() -> Self {
        Self::new(&inner_budget(grundy::Budget::new()))
    }
}

impl Reader {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), held: Reservation::default() }
    }

    fn charge(&mut self, bytes: usize) -> Answer<()> {
        Ok(self.held.grow(bytes, &self.budget)?)
    }

    pub fn datum(&mut self, value: &Bound<'_, PyAny>) -> Answer<Datum> {
        self.nested(value, 0)
    }

    pub fn position(&mut self, values: &Bound<'_, PyTuple>) -> Answer<Vec<Datum>> {
        values.iter().map(|each| self.datum(&each)).collect()
    }

    /// One of a table's ranges: a `range`, one value, or text as on the command line.
    pub fn range(&mut self, value: &Bound<'_, PyAny>) -> Answer<Piece> {
        if !value.is_instance_of::<PyRange>() {
            return Ok(match self.datum(value)? {
                Datum::Str(words) => Piece::Typed(words),
                other => Piece::Value(other),
            });
        } else if value.getattr("step")?.ne(1)? || !value.is_truthy()? {
            let help = "give a range that has a step of 1 and at least one number";
            return Err(Error::input("this range is empty, or skips numbers")
                .with_help(help)
                .into());
        }
        let mut end = |place: isize| self.integer(value.get_item(place)?.extract()?);
        Ok(Piece::Span(end(0)?, end(-1)?))
    }

    fn integer(&mut self, number: BigInt) -> Answer<BigInt> {
        if is_too_large(&number) {
            let help = format!("the limit is {} digits", grouped(MAX_DIGITS));
            return Err(Error::input("this number is too large").with_help(help).into());
        }
        self.charge(number.bits() as usize / 8).map(|()| number)
    }

    fn nested(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> Answer<Datum> {
        if let Ok(truth) = value.cast::<PyBool>() {
            return Ok(Datum::Bool(truth.is_true()));
        } else if let Ok(text) = value.cast::<PyString>() {
            let text = text.to_str()?;
            self.charge(text.len())?;
            return Ok(Datum::Str(text.into()));
        }
        let is_collection = value.is_instance_of::<PyTuple>()
            || value.is_instance_of::<PyList>()
            || value.is_instance_of::<PyFrozenSet>()
            || value.is_instance_of::<PySet>()
            || value.is_instance_of::<PyRange>();
        if !is_collection {
            return self.other(value, depth);
        } else if depth >= DEEPEST || value.len().ok().is_none_or(|length| length > LONGEST_LIST) {
            let help =
                format!("the limits are {DEEPEST} levels and {} items", grouped(LONGEST_LIST));
            return Err(Error::input("this list is too long or too deep").with_help(help).into());
        }
        let length = value.len()?;
        self.charge(length * size_of::<Datum>())?;
        let mut items = Vec::with_capacity(length);
        for item in value.try_iter()? {
            items.push(self.nested(&item?, depth + 1)?);
        }
        if value.is_instance_of::<PyFrozenSet>() || value.is_instance_of::<PySet>() {
            items.sort_unstable();
        }
        Ok(Datum::List(items))
    }

    /// An integer, an array or a path.
    fn other(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> Answer<Datum> {
        if let Ok(small) = value.extract::<i64>() {
            return Ok(small.into());
        } else if depth < DEEPEST && value.hasattr("tolist")? {
            return self.nested(&value.call_method0("tolist")?, depth + 1);
        } else if let Ok(number) = value.extract::<BigInt>() {
            return self.integer(number).map(Datum::Int);
        } else if value.hasattr("__fspath__")? {
            let word = format!("@{}", value.extract::<std::path::PathBuf>()?.display());
            return Ok(Datum::Str(grundy_core::words::as_one_word(&word)));
        }
        let (shown, kind) = (abridged(value.repr()?), value.get_type().name()?);
        let help = match value.is_callable() {
            true => {
                "only the first game of a sum may be a function; name a rule file for any other"
            }
            false => "use int, bool, str, or a list, tuple or set of those; write 10**6, not 1e6",
        };
        let cause = format!("{shown} is a {kind}, which this game cannot take");
        Err(Error::input(cause).with_help(help).into())
    }
}

/// A constant's value as on the command line, which is how titles and certificates hold it.
pub fn word(value: Datum) -> Answer<String> {
    fn has_both_quotes(value: &Datum) -> bool {
        match value {
            Datum::Str(text) => text.contains('\'') && text.contains('"'),
            other => other.as_list().unwrap_or_default().iter().any(has_both_quotes),
        }
    }
    match value {
        Datum::Str(text) => Ok(text),
        _ if has_both_quotes(&value) => Err(Error::input("text cannot hold both kinds of quote")
            .with_help("use another character for one of them")
            .into()),
        _ => Ok(value.to_string()),
    }
}
