//! The budget of one call.

use std::time::Duration;

use grundy::internal::inner_budget;
use grundy_core::Error;
use grundy_core::units::{self, Amount};
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::failure::Answer;

#[pyclass(frozen, module = "grundy._native")]
pub struct Budget {
    pub inner: grundy_core::Budget,
    time: Option<Duration>,
}

impl Budget {
    /// The same limits for another job. It is cancelled with this one.
    pub fn renewed(&self) -> grundy_core::Budget {
        let fresh = self.inner.clone().with_memory(self.memory());
        self.time.into_iter().fold(fresh, grundy_core::Budget::with_time)
    }

    /// An interrupt may have cut an optional part out of an answer, so none is given after one.
    pub fn refuse_if_interrupted(&self) -> Answer<()> {
        if self.inner.is_interrupted() { self.check() } else { Ok(()) }
    }
}

/// Reads a number, or text with a unit, as the command line reads its flag.
pub fn read<T>(
    given: Option<Bound<'_, PyAny>>,
    name: &str,
    parse: fn(Amount) -> Result<T, &'static str>,
) -> Answer<Option<T>> {
    let Some(given) = given else { return Ok(None) };
    let amount = match given.extract::<f64>() {
        Ok(number) if !given.is_instance_of::<PyBool>() => number.into(),
        // A sweep writes an endless time so, since JSON has no such number.
        _ if given.eq("inf")? => f64::INFINITY.into(),
        _ => given.str()?.to_str()?.into(),
    };
    let refuse = |help| Error::input(format!("`{name}` cannot be {given}")).with_help(help);
    Ok(Some(parse(amount).map_err(refuse)?))
}

#[pymethods]
impl Budget {
    /// Its clock starts now.
    #[new]
    fn new(
        time: Option<Bound<'_, PyAny>>,
        memory: Option<Bound<'_, PyAny>>,
        threads: Option<Bound<'_, PyAny>>,
    ) -> Answer<Self> {
        // A limit that no clock reaches would read as none, for which `law` has a default.
        let time =
            read(time, "time", units::time)?.map(|time| time.min(Duration::from_secs(1 << 32)));
        let budget = time.into_iter().fold(grundy::Budget::new(), grundy::Budget::time);
        let budget =
            read(memory, "memory", units::size)?.into_iter().fold(budget, grundy::Budget::memory);
        let threads = read(threads, "threads", units::threads)?;
        Ok(Self {
            inner: inner_budget(threads.into_iter().fold(budget, grundy::Budget::threads)),
            time,
        })
    }

    /// The same budget, for work that is interrupted after so many seconds.
    fn hasty(&self, seconds: f64) -> Self {
        Self {
            inner: self.inner.clone().interrupted_after(Duration::from_secs_f64(seconds)),
            time: self.time,
        }
    }

    #[getter]
    fn memory(&self) -> usize {
        self.inner.free_memory() + self.inner.used_memory()
    }

    #[getter]
    fn threads(&self) -> usize {
        self.inner.threads()
    }

    /// Raises if the time is up or the work is cancelled.
    fn check(&self) -> Answer<()> {
        Ok(self.inner.check()?)
    }

    fn cancel(&self) {
        self.inner.cancel();
    }

    /// How far the work is, in words, and as a share where the total is known.
    fn progress(&self) -> (String, Option<f64>) {
        self.inner.progress().map_or(("working".into(), None), |progress| {
            let share = progress.total.map(|total| progress.done as f64 / total.max(1) as f64);
            (progress.to_string(), share)
        })
    }
}
