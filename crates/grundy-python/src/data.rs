//! Python's values as the library's data and words, and back.

use grundy::internal::{DEEPEST, LONGEST_LIST, inner_budget};
use grundy::{BigInt, Datum};
use grundy_core::number::{MAX_BITS, MAX_DIGITS};
use grundy_core::wording::{abridged, grouped};
use grundy_core::{Budget, Error, Reservation};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFrozenSet, PyList, PyRange, PySet, PyString, PyTuple};

use crate::failure::Answer;

/// Lists stay lists, and a sum is `{"sum": [...]}`, as in JSON.
pub fn to_python<'py>(py: Python<'py>, datum: &Datum) -> PyResult<Bound<'py, PyAny>> {
    match datum {
        Datum::Int(number) => match i64::try_from(number) {
            Ok(small) => small.into_bound_py_any(py),
            Err(_) => number.into_bound_py_any(py),
        },
        Datum::Bool(truth) => truth.into_bound_py_any(py),
        Datum::Str(text) => text.into_bound_py_any(py),
        Datum::Sum(parts) => {
            let sum = PyDict::new(py);
            sum.set_item("sum", list(py, parts)?)?;
            Ok(sum.into_any())
        }
        other => list(py, other.as_list().unwrap_or_default()),
    }
}

pub fn list<'py>(py: Python<'py>, items: &[Datum]) -> PyResult<Bound<'py, PyAny>> {
    items
        .iter()
        .map(|item| to_python(py, item))
        .collect::<PyResult<Vec<_>>>()?
        .into_bound_py_any(py)
}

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

    /// Pays twice, since the data is then written out as words.
    fn charge(&mut self, bytes: usize) -> Answer<()> {
        Ok(self.held.grow(bytes.saturating_mul(2), &self.budget)?)
    }

    /// What the library would refuse to read is refused here, which spares writing it out.
    pub fn datum(&mut self, value: &Bound<'_, PyAny>) -> Answer<Datum> {
        self.nested(value, 0)
    }

    /// The same, except that a `range` is written as on the command line.
    pub fn range(&mut self, value: &Bound<'_, PyAny>) -> Answer<Datum> {
        if !value.is_instance_of::<PyRange>() {
            return self.datum(value);
        } else if value.getattr("step")?.ne(1)? || !value.is_truthy()? {
            let help = "give a range that has a step of 1 and at least one number";
            return Err(Error::input("this range is empty, or skips numbers")
                .with_help(help)
                .into());
        }
        let (first, last) = (self.datum(&value.get_item(0)?)?, self.datum(&value.get_item(-1)?)?);
        Ok(Datum::Str(format!("{first}..{last}")))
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
            if number.bits() > MAX_BITS {
                let help = format!("the limit is {} digits", grouped(MAX_DIGITS));
                return Err(Error::input("this number is too large").with_help(help).into());
            }
            self.charge(number.bits() as usize / 3)?;
            return Ok(number.into());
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

/// Some values as the words of a command line. Text is taken as typed, unless it `is_quoted`.
pub fn words(values: &[Datum], is_quoted: impl Fn(usize) -> bool) -> Answer<String> {
    fn has_both_quotes(value: &Datum) -> bool {
        match value {
            Datum::Str(text) => text.contains('\'') && text.contains('"'),
            other => other.as_list().unwrap_or_default().iter().any(has_both_quotes),
        }
    }
    let word = |(place, value): (usize, &Datum)| match value {
        Datum::Str(text) if !is_quoted(place) => Ok(text.clone()),
        _ if has_both_quotes(value) => Err(Error::input("text cannot hold both kinds of quote")
            .with_help("use another character for one of them")),
        _ => Ok(value.to_string()),
    };
    Ok(values.iter().enumerate().map(word).collect::<Result<Vec<_>, _>>()?.join(" "))
}
