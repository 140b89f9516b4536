//! Lets the engine call a `grundy._callbacks.Callbacks`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use grundy::internal::{Callbacks, Features, MoveSink, NamedMoveSink, Outline, PackedMove};
use grundy_core::{Convention, Datum, Error, ErrorKind, Kind, Outcome, Parameter, Result};
use pyo3::exceptions::PyException;
use pyo3::intern;
use pyo3::prelude::*;

use crate::answers::to_python;
use crate::data::Reader;
use crate::failure::Answer;

pub struct Functions {
    pub rules: Py<PyAny>,
    /// The exception that stopped the engine.
    raised: Mutex<Option<PyErr>>,
    bytes: AtomicUsize,
}

/// Reads a `grundy._kinds.Kind`.
fn kind(given: &Bound<'_, PyAny>) -> PyResult<Kind> {
    let items = || -> PyResult<Vec<Kind>> {
        given.getattr("items")?.try_iter()?.map(|item| kind(&item?)).collect()
    };
    let item = || kind(&given.getattr("items")?.get_item(0)?).map(Box::new);
    Ok(match given.getattr("name")?.extract()? {
        "Signed" => Kind::Signed,
        "bool" => Kind::Bool,
        "str" => Kind::Str,
        "Bag" => Kind::Bag,
        "row" => Kind::Row(item()?),
        "set" => Kind::Set(item()?),
        "record" => Kind::Record(items()?),
        _ => Kind::Natural,
    })
}

impl Functions {
    pub fn new(rules: &Bound<'_, PyAny>, misere: bool) -> PyResult<(Self, Outline)> {
        let parameter = |each: PyResult<Bound<'_, PyAny>>| {
            let (name, given): (String, Bound<'_, PyAny>) = each?.extract()?;
            Ok(Parameter::new(&name, &format!("`{name}`"), kind(&given)?))
        };
        let features = Features {
            convention: if misere { Convention::Misere } else { Convention::Normal },
            has_end: rules.getattr("has_end")?.extract()?,
            has_sums: rules.getattr("has_sums")?.extract()?,
            dimensions: None,
        };
        let constants: Vec<u64> = rules.getattr("constants")?.extract()?;
        let outline = Outline {
            features,
            position: Vec::new(),
            arguments: rules
                .getattr("arguments")?
                .try_iter()?
                .map(parameter)
                .collect::<PyResult<_>>()?,
            alphabet: rules.getattr("alphabet")?.extract::<&str>()?.chars().collect(),
            scale: constants.iter().copied().max().unwrap_or(0),
            constants,
            starts_with_sum: false,
        };
        let (rules, raised) = (rules.clone().unbind(), Mutex::new(None));
        Ok((Self { rules, raised, bytes: AtomicUsize::new(0) }, outline))
    }

    /// Fails with the exception that a function raised, if one did.
    pub fn reraise(&self) -> PyResult<()> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }

    /// An exception is kept for the caller. The engine sees an interrupt, which nothing recovers from.
    fn call<T>(&self, work: impl FnOnce(&Bound<'_, PyAny>) -> Answer<T>) -> Result<T> {
        Python::attach(|py| work(self.rules.bind(py))).map_err(|failure| match failure {
            crate::failure::Failure::Ours(error) => error,
            crate::failure::Failure::Python(error) => {
                self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                Error::new(ErrorKind::Interrupted, "a function raised an exception")
            }
        })
    }

    fn ask<T>(&self, method: &str, arguments: &[Datum]) -> Result<T>
    where
        T: for<'a, 'py> FromPyObject<'a, 'py, Error = PyErr>,
    {
        self.call(|rules| {
            Ok(rules.call_method1(method, (to_python(rules.py(), arguments)?,))?.extract()?)
        })
    }
}

impl Callbacks for Functions {
    fn is_valid(&self, arguments: &[Datum]) -> Result<bool> {
        self.ask("is_valid", arguments)
    }

    fn invalid(&self, arguments: &[Datum]) -> Error {
        self.ask::<String>("invalid", arguments).map_or_else(
            |error| error,
            |cause| Error::input(cause).with_help("choose one that `valid` accepts"),
        )
    }

    fn start(&self, arguments: &[Datum]) -> Result<Vec<i64>> {
        self.ask("start", arguments)
    }

    fn verdict(&self, part: i64) -> Result<Option<Outcome>> {
        self.call(|rules| {
            let tag = rules.getattr(intern!(rules.py(), "verdicts"))?.get_item(part)?;
            Ok(PackedMove::verdict_of(tag.extract()?))
        })
    }

    fn moves(&self, part: i64, sink: &mut MoveSink<'_>) -> Result<()> {
        self.call(|rules| {
            let py = rules.py();
            for moves in rules.call_method1(intern!(py, "moves"), (part,))?.try_iter()? {
                let moves: Vec<i64> = moves?.extract()?;
                self.bytes.store(rules.getattr(intern!(py, "bytes"))?.extract()?, Relaxed);
                if sink(&moves)?.is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn named_moves(&self, part: i64, sink: &mut NamedMoveSink<'_>) -> Result<()> {
        self.call(|rules| {
            for option in rules.call_method1("named_moves", (part,))?.try_iter()? {
                let (option, words): (Vec<i64>, Option<String>) = option?.extract()?;
                self.bytes.store(rules.getattr(intern!(rules.py(), "bytes"))?.extract()?, Relaxed);
                if sink(&option, words.as_deref())?.is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn dismiss_exception(&self) -> bool {
        Python::attach(|py| {
            let mut raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner);
            raised.take_if(|error| error.is_instance_of::<PyException>(py)).is_some()
        })
    }

    fn samples(&self, most: usize) -> Result<Option<Vec<Vec<Datum>>>> {
        self.call(|rules| {
            let samples: Option<Vec<Vec<Bound<'_, PyAny>>>> =
                rules.call_method1("samples", (most,))?.extract()?;
            let mut reader = Reader::default();
            let arguments =
                |sample: &Vec<_>| sample.iter().map(|each| reader.datum(each)).collect();
            samples.map(|samples| samples.iter().map(arguments).collect()).transpose()
        })
    }

    fn fields(&self, part: i64) -> Vec<String> {
        // A failure is raised once the question ends.
        self.call(|rules| Ok(rules.call_method1("fields", (part,))?.extract()?)).unwrap_or_default()
    }

    fn values(&self, part: i64) -> Vec<String> {
        self.call(|rules| Ok(rules.call_method1("values", (part,))?.extract()?)).unwrap_or_default()
    }

    fn is_blank(&self, part: i64) -> bool {
        self.call(|rules| Ok(rules.call_method1("is_blank", (part,))?.extract()?))
            .unwrap_or_default()
    }

    fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }
}
