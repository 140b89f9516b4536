//! Python's values as the library's data and words, and back.

use grundy::internal::{DEEPEST, LONGEST_LIST};
use grundy::{BigInt, Datum};
use grundy_core::Error;
use grundy_core::number::{MOST_BITS, MOST_DIGITS};
use grundy_core::wording::{abridged, grouped};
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

/// What the library would refuse to read is refused here, which spares writing it out.
pub fn from_python(value: &Bound<'_, PyAny>) -> Answer<Datum> {
    nested(value, 0)
}

/// The same, except that a `range` is written as on the command line.
pub fn range_from_python(value: &Bound<'_, PyAny>) -> Answer<Datum> {
    if !value.is_instance_of::<PyRange>() {
        return from_python(value);
    } else if value.getattr("step")?.ne(1)? || !value.is_truthy()? {
        let help = "give a range that has a step of 1 and at least one number";
        return Err(Error::input("this range is empty, or skips numbers").with_help(help).into());
    }
    let (first, last) = (from_python(&value.get_item(0)?)?, from_python(&value.get_item(-1)?)?);
    Ok(Datum::Str(format!("{first}..{last}")))
}

fn nested(value: &Bound<'_, PyAny>, depth: usize) -> Answer<Datum> {
    if let Ok(truth) = value.cast::<PyBool>() {
        return Ok(Datum::Bool(truth.is_true()));
    } else if let Ok(text) = value.cast::<PyString>() {
        return Ok(Datum::Str(text.to_str()?.into()));
    }
    let is_collection = value.is_instance_of::<PyTuple>()
        || value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyFrozenSet>()
        || value.is_instance_of::<PySet>()
        || value.is_instance_of::<PyRange>();
    if !is_collection {
        return other(value, depth);
    } else if depth >= DEEPEST || value.len().ok().is_none_or(|length| length > LONGEST_LIST) {
        let help = format!("the limits are {DEEPEST} levels and {} items", grouped(LONGEST_LIST));
        return Err(Error::input("this list is too long or too deep").with_help(help).into());
    }
    let mut items =
        value.try_iter()?.map(|item| nested(&item?, depth + 1)).collect::<Answer<Vec<_>>>()?;
    if value.is_instance_of::<PyFrozenSet>() || value.is_instance_of::<PySet>() {
        items.sort_unstable();
    }
    Ok(Datum::List(items))
}

/// An integer, an array or a path.
fn other(value: &Bound<'_, PyAny>, depth: usize) -> Answer<Datum> {
    if let Ok(small) = value.extract::<i64>() {
        return Ok(small.into());
    } else if depth < DEEPEST && value.hasattr("tolist")? {
        return nested(&value.call_method0("tolist")?, depth + 1);
    } else if let Ok(number) = value.extract::<BigInt>() {
        if number.bits() > MOST_BITS {
            let help = format!("the limit is {} digits", grouped(MOST_DIGITS));
            return Err(Error::input("this number is too large").with_help(help).into());
        }
        return Ok(number.into());
    } else if value.hasattr("__fspath__")? {
        let word = format!("@{}", value.extract::<std::path::PathBuf>()?.display());
        return Ok(Datum::Str(grundy_core::words::as_one_word(&word)));
    }
    let (shown, kind) = (abridged(value.repr()?), value.get_type().name()?);
    let help = match value.is_callable() {
        true => "only the first game of a sum may be a function; name a rule file for any other",
        false => "use int, bool, str, or a list, tuple or set of those; write 10**6, not 1e6",
    };
    let cause = format!("{shown} is a {kind}, which this game cannot take");
    Err(Error::input(cause).with_help(help).into())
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
