//! The budget of one call.

use std::time::Duration;

use grundy::internal::inner_budget;
use grundy_core::{Error, units};
use pyo3::prelude::*;

use crate::failure::Answer;

#[pyclass(frozen, module = "grundy._native")]
pub struct Budget(pub grundy_core::Budget);

/// Reads a number, or text with a unit, as the command line reads its flag.
fn read<T>(
    given: Option<Bound<'_, PyAny>>,
    name: &str,
    parse: fn(&str) -> Result<T, &'static str>,
) -> Answer<Option<T>> {
    let Some(given) = given else { return Ok(None) };
    let text = given.str()?.to_string();
    let refuse = |help| Error::input(format!("`{name}` cannot be {text}")).with_help(help);
    Ok(Some(parse(&text).map_err(refuse)?))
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
        let endless =
            |text: &str| if text == "inf" { Ok(Duration::MAX) } else { units::time(text) };
        // A limit that no clock reaches would read as none, for which `law` has a default.
        let time = read(time, "time", endless)?.map(|time| time.min(Duration::from_secs(1 << 32)));
        let budget = time.into_iter().fold(grundy::Budget::new(), grundy::Budget::time);
        let budget =
            read(memory, "memory", units::size)?.into_iter().fold(budget, grundy::Budget::memory);
        let threads = read(threads, "threads", units::threads)?;
        Ok(Self(inner_budget(threads.into_iter().fold(budget, grundy::Budget::threads))))
    }

    /// The same budget, for work that is interrupted after so many seconds.
    fn hasty(&self, seconds: f64) -> Self {
        Self(self.0.clone().interrupted_after(Duration::from_secs_f64(seconds)))
    }

    #[getter]
    fn memory(&self) -> usize {
        self.0.free_memory() + self.0.used_memory()
    }

    #[getter]
    fn threads(&self) -> usize {
        self.0.threads()
    }

    /// Raises if the time is up or the work is cancelled.
    fn check(&self) -> Answer<()> {
        Ok(self.0.check()?)
    }

    fn cancel(&self) {
        self.0.cancel();
    }

    /// How far the work is, in words, and as a share where the total is known.
    fn progress(&self) -> (String, Option<f64>) {
        self.0.progress().map_or(("working".into(), None), |progress| {
            let share = progress.total.map(|total| progress.done as f64 / total.max(1) as f64);
            (progress.to_string(), share)
        })
    }
}
