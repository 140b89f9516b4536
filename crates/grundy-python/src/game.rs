//! An open game.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use grundy::internal::{self, Destination, FileKind, public_budget};
use grundy::{Datum, Solver};
use grundy_core::Error;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::budget::Budget;
use crate::callbacks::Functions;
use crate::data::{Reader, to_python, words};
use crate::destination::words_of;
use crate::failure::Answer;
use crate::play::Play;
use crate::question::{Question, position_words};

#[pyclass(module = "grundy._native")]
pub struct Game(Open<Solver>);

/// A solver, or what holds one, with what it needs to be called from Python.
pub struct Open<S> {
    /// `None` once it is closed. The lock is only there to make it `Sync`.
    inner: Mutex<Option<S>>,
    functions: Option<Arc<Functions>>,
    /// Every question draws on this budget's memory, so it tells what the solver holds.
    account: grundy_core::Budget,
}

impl<S: Send> Open<S> {
    fn inner(&mut self) -> &mut Option<S> {
        self.inner.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn work<T: Send>(
        &mut self,
        py: Python<'_>,
        has_pauses: bool,
        budget: &Budget,
        work: impl FnOnce(&mut S, &grundy::Budget) -> Answer<T> + Send,
    ) -> Answer<T> {
        self.work_or_close(py, has_pauses, budget, |inner, budget| {
            work(inner.as_mut().ok_or_else(closed)?, budget)
        })
    }

    fn work_or_close<T: Send>(
        &mut self,
        py: Python<'_>,
        has_pauses: bool,
        budget: &Budget,
        work: impl FnOnce(&mut Option<S>, &grundy::Budget) -> Answer<T> + Send,
    ) -> Answer<T> {
        let calls_back = self.functions.is_some();
        let own = budget.inner.clone().with_memory_of(&self.account);
        // No other thread may wait for the GIL while this one holds it.
        let own = public_budget(if calls_back { own.with_threads(1) } else { own });
        let inner = self.inner();
        // Steady callbacks let other threads run anyway, and to take the GIL anew for each would mean
        // a wait of milliseconds beside a busy thread.
        let answer = match calls_back && !has_pauses {
            true => work(inner, &own),
            false => py.detach(|| work(inner, &own)),
        };
        self.functions.as_ref().map_or(Ok(()), |functions| functions.reraise())?;
        budget.refuse_if_interrupted().and(answer)
    }

    /// Where a move leads, as the user should see it.
    pub fn shown<'py>(&self, py: Python<'py>, to: &Datum) -> PyResult<Bound<'py, PyAny>> {
        match &self.functions {
            Some(functions) => functions.shown(py, to),
            None => to_python(py, to),
        }
    }
}

fn closed() -> Error {
    Error::input("this game is closed")
}

#[pymethods]
impl Game {
    #[new]
    fn new(
        py: Python<'_>,
        name: &str,
        rules: Option<&str>,
        constants: Vec<(String, String)>,
        misere: bool,
        budget: &Budget,
    ) -> Answer<Self> {
        let builder =
            Solver::builder(name).misere(misere).budget(&public_budget(budget.inner.clone()));
        let builder = rules.into_iter().fold(builder, |builder, text| builder.rules(text));
        let builder =
            constants.iter().fold(builder, |builder, (name, value)| builder.constant(name, value));
        let inner = Mutex::new(Some(py.detach(|| builder.build())?));
        // A thread pool would be left running, and would not survive a fork.
        Ok(Self(Open { inner, functions: None, account: budget.inner.clone().with_threads(1) }))
    }

    #[staticmethod]
    fn of_callbacks(
        name: &str,
        rules: &Bound<'_, PyAny>,
        misere: bool,
        budget: &Budget,
    ) -> Answer<Self> {
        let (functions, outline) = Functions::new(rules, misere)?;
        let functions = Arc::new(functions);
        let inner = Mutex::new(Some(internal::open_callbacks(functions.clone(), name, outline)));
        Ok(Self(Open { inner, functions: Some(functions), account: budget.inner.clone() }))
    }

    /// A value as an override is written on the command line.
    #[staticmethod]
    fn word(value: &Bound<'_, PyAny>) -> Answer<String> {
        words(&[Reader::default().datum(value)?], |_| false)
    }

    /// The bytes that its tables take up.
    #[getter]
    fn held(&self) -> usize {
        self.0.account.used_memory()
    }

    #[getter]
    fn is_misere(&mut self) -> bool {
        self.0.inner().as_ref().is_some_and(internal::is_misere)
    }

    /// Frees its tables, which may take seconds.
    fn close(&mut self, py: Python<'_>) {
        let solver = self.0.inner().take();
        py.detach(|| drop(solver));
    }

    fn checkpoint(
        &mut self,
        path: PathBuf,
        question: &Bound<'_, PyTuple>,
        budget: &Budget,
    ) -> Answer<()> {
        let (py, words) = (question.py(), words_of(question));
        Destination::new(FileKind::Checkpoint, &path)?
            .refuse_if_in_use(words.iter().map(String::as_str))?;
        self.0.work(py, false, budget, |solver, budget| Ok(solver.checkpoint(path, budget)?))
    }

    fn save(&mut self, py: Python<'_>) -> Answer<()> {
        let solver = self.0.inner();
        Ok(py.detach(|| solver.as_mut().map_or(Ok(()), Solver::save))?)
    }

    fn ask<'py>(
        &mut self,
        question: &Question,
        arguments: &Bound<'py, PyTuple>,
        budget: &Budget,
    ) -> Answer<Bound<'py, PyAny>> {
        let (py, arguments) = (arguments.py(), question.read(arguments, budget)?);
        let reply = self.0.work(py, question.has_pauses(), budget, |solver, budget| {
            question.put(solver, &arguments, budget)
        })?;
        Ok(reply.into_python(py, &|to| self.0.shown(py, to))?)
    }

    /// Starts play from a position. The solver goes to the result, so this game is then closed.
    fn play(&mut self, position: &Bound<'_, PyTuple>, budget: &Budget) -> Answer<Play> {
        let (py, mut reader) = (position.py(), Reader::new(&budget.inner));
        let position: Vec<_> =
            position.iter().map(|each| reader.datum(&each)).collect::<Answer<_>>()?;
        let play = self.0.work_or_close(py, false, budget, |solver, budget| {
            let solver = solver.take().ok_or_else(closed)?;
            let start = position_words(&solver, &position)?;
            Ok(internal::Play::new(solver, &start, budget)?)
        })?;
        let (functions, account) = (self.0.functions.clone(), self.0.account.clone());
        Ok(Play(Open { inner: Mutex::new(Some(play)), functions, account }))
    }
}
