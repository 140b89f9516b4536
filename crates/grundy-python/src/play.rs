//! A game in progress.

use grundy::internal;
use pyo3::prelude::*;

use crate::answers::{to_python, with_moves};
use crate::budget::Budget;
use crate::failure::Answer;
use crate::open::Open;

#[pyclass(module = "grundy._native")]
pub struct Play(pub Open<internal::Play>);

#[pymethods]
impl Play {
    /// The position, with up to `max_moves` of its moves.
    fn turn<'py>(
        &mut self,
        py: Python<'py>,
        max_moves: usize,
        budget: &Budget,
    ) -> Answer<Bound<'py, PyAny>> {
        let turn =
            self.0.work(py, false, budget, |play, budget| Ok(play.turn(max_moves, budget)?))?;
        Ok(with_moves(py, &turn, self.0.show())?)
    }

    fn best<'py>(&mut self, py: Python<'py>, budget: &Budget) -> Answer<Bound<'py, PyAny>> {
        let best = self.0.work(py, false, budget, |play, budget| Ok(play.best(budget)?))?;
        Ok(to_python(py, &best)?)
    }

    fn make<'py>(
        &mut self,
        py: Python<'py>,
        typed: &str,
        budget: &Budget,
    ) -> Answer<Bound<'py, PyAny>> {
        let played =
            self.0.work(py, false, budget, |play, budget| Ok(play.make(typed, budget)?))?;
        Ok(to_python(py, &played)?)
    }

    fn undo(&mut self, py: Python<'_>, budget: &Budget) -> Answer<bool> {
        self.0.work(py, false, budget, |play, _| Ok(play.undo()))
    }
}
