//! An open game, and the verbs.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use grundy::internal::{self, public_budget};
use grundy::{
    CheckOptions, CountOptions, Datum, Language, LawOptions, SolveOptions, Solver, Status,
    TableOptions,
};
use grundy_core::Error;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::answers;
use crate::budget::Budget;
use crate::callbacks::Functions;
use crate::data::{from_python, to_python, words};
use crate::failure::Answer;
use crate::records::Records;

type Made<'py> = Answer<Bound<'py, PyAny>>;

/// Whether Python may run other threads during a question that calls back into it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// It calls back all the time, which lets them run. Taking the GIL anew for each call would mean
    /// a wait of milliseconds beside a busy thread.
    Steady,
    /// It also thinks for long stretches by itself.
    InBursts,
}

#[pyclass(module = "grundy._native")]
pub struct Game {
    /// `None` once it is closed. The lock is only there to make the class `Sync`.
    solver: Mutex<Option<Solver>>,
    functions: Option<Arc<Functions>>,
    /// Every question draws on this budget's memory, so it tells what the solver holds.
    account: grundy_core::Budget,
}

fn data(values: &Bound<'_, PyTuple>) -> Answer<Vec<Datum>> {
    values.iter().map(|value| from_python(&value)).collect()
}

impl Game {
    fn ask<T: Send>(
        &mut self,
        py: Python<'_>,
        (budget, pace): (&Budget, Pace),
        question: impl FnOnce(&mut Solver, &grundy::Budget) -> Answer<T> + Send,
    ) -> Answer<T> {
        let solver = self.solver.get_mut().unwrap_or_else(PoisonError::into_inner);
        let solver = solver.as_mut().ok_or_else(|| Error::input("this game is closed"))?;
        let own = budget.0.clone().with_memory_of(&self.account);
        // No other thread may wait for the GIL while this one holds it.
        let own = public_budget(if self.functions.is_some() { own.with_threads(1) } else { own });
        let answer = match &self.functions {
            Some(_) if pace == Pace::Steady => question(solver, &own),
            _ => py.detach(|| question(solver, &own)),
        };
        self.functions.as_ref().map_or(Ok(()), |functions| functions.reraise())?;
        // An interrupt may have cut an optional part out of the answer.
        if budget.0.is_interrupted() {
            budget.0.check()?;
        }
        answer
    }

    fn shown<'py>(&self, py: Python<'py>, to: &Datum) -> PyResult<Bound<'py, PyAny>> {
        self.functions.as_ref().map_or_else(|| to_python(py, to), |rules| rules.shown(py, to))
    }
}

fn save(path: Option<PathBuf>, certificate: Option<&str>) -> Answer<()> {
    Ok(path
        .zip(certificate)
        .map_or(Ok(()), |(path, text)| internal::save_certificate(&path, text))?)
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
        let builder = Solver::builder(name).misere(misere).budget(&public_budget(budget.0.clone()));
        let builder = rules.into_iter().fold(builder, |builder, text| builder.rules(text));
        let builder =
            constants.iter().fold(builder, |builder, (name, value)| builder.constant(name, value));
        let solver = Mutex::new(Some(py.detach(|| builder.build())?));
        // A thread pool would be left running, and would not survive a fork.
        Ok(Self { solver, functions: None, account: budget.0.clone().with_threads(1) })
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
        let solver = Mutex::new(Some(internal::open_callbacks(functions.clone(), name, outline)));
        Ok(Self { solver, functions: Some(functions), account: budget.0.clone() })
    }

    /// A value as an override is written on the command line.
    #[staticmethod]
    fn word(value: &Bound<'_, PyAny>) -> Answer<String> {
        words(&[from_python(value)?], |_| false)
    }

    /// The bytes that its tables take up.
    #[getter]
    fn held(&self) -> usize {
        self.account.used_memory()
    }

    /// Frees its tables, which may take seconds.
    fn close(&mut self, py: Python<'_>) {
        let solver = self.solver.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        py.detach(|| drop(solver));
    }

    fn checkpoint(&mut self, py: Python<'_>, path: PathBuf, budget: &Budget) -> Answer<()> {
        self.ask(py, (budget, Pace::Steady), |solver, budget| Ok(solver.checkpoint(path, budget)?))
    }

    fn save(&mut self, py: Python<'_>) -> Answer<()> {
        let solver = self.solver.get_mut().unwrap_or_else(PoisonError::into_inner);
        Ok(py.detach(|| solver.as_mut().map_or(Ok(()), Solver::save))?)
    }

    fn solve<'py>(
        &mut self,
        position: &Bound<'py, PyTuple>,
        switches: (bool, bool, bool, bool),
        budget: &Budget,
    ) -> Made<'py> {
        let (value, all, explain, trust_law) = switches;
        let (py, position) = (position.py(), data(position)?);
        let options =
            SolveOptions::new().value(value).all(all).explain(explain).trust_law(trust_law);
        let solution = self.ask(py, (budget, Pace::Steady), |solver, budget| {
            let text = words(&position, |place| internal::is_text_due(solver, place))?;
            Ok(solver.solve(&text, options, budget)?)
        })?;
        Ok(answers::solution(py, solution, &|to| self.shown(py, to))?)
    }

    fn table<'py>(
        &mut self,
        ranges: &Bound<'py, PyTuple>,
        switches: (bool, bool, bool),
        budget: &Budget,
    ) -> Answer<Bound<'py, PyDict>> {
        let (values, losing, trust_law) = switches;
        let (py, ranges) = (ranges.py(), words(&data(ranges)?, |_| false)?);
        let options = TableOptions::new().values(values).losing(losing).trust_law(trust_law);
        let records = self.ask(py, (budget, Pace::Steady), |solver, budget| {
            let columns = solver.columns(&ranges, budget)?.into_iter().map(Into::into).collect();
            let (mut records, mut added) = (Records::new(columns, values), Ok(()));
            let inner = internal::inner_budget(budget.clone());
            solver.table(&ranges, options, budget, |row| {
                added = records.add(row, &inner);
                if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            Ok(added.map(|()| records)?)
        })?;
        Ok(records.into_python(py)?)
    }

    fn count<'py>(
        &mut self,
        ranges: &Bound<'py, PyTuple>,
        switches: (bool, bool),
        budget: &Budget,
    ) -> Made<'py> {
        let (values, trust_law) = switches;
        let (py, ranges) = (ranges.py(), words(&data(ranges)?, |_| false)?);
        let options = CountOptions::new().values(values).trust_law(trust_law);
        let count = |solver: &mut Solver, budget: &_| Ok(solver.count(&ranges, options, budget)?);
        Ok(answers::count(py, self.ask(py, (budget, Pace::Steady), count)?)?)
    }

    fn law<'py>(
        &mut self,
        py: Python<'py>,
        values: bool,
        emit: Option<&str>,
        certificate: Option<PathBuf>,
        budget: &Budget,
    ) -> Made<'py> {
        let language = emit.map(|name| match name {
            "python" => Ok(Language::Python),
            "cpp" => Ok(Language::Cpp),
            "rust" => Ok(Language::Rust),
            _ => Err(Error::input(format!("`emit` cannot be {name:?}"))
                .with_help("choose \"python\", \"cpp\" or \"rust\"")),
        });
        let language = language.transpose()?;
        let (law, code) = self.ask(py, (budget, Pace::InBursts), |solver, budget| {
            let law = solver.law(LawOptions::new().values(values), budget)?;
            save(certificate, law.certificate())?;
            let code = language.filter(|_| law.status != Status::None).map(|each| law.emit(each));
            Ok((law, code.transpose()?))
        })?;
        Ok(answers::law(py, law, code)?)
    }

    fn check<'py>(
        &mut self,
        py: Python<'py>,
        formula: &str,
        values: bool,
        certificate: Option<PathBuf>,
        budget: &Budget,
    ) -> Made<'py> {
        let check = self.ask(py, (budget, Pace::InBursts), |solver, budget| {
            let check = solver.check(formula, CheckOptions::new().values(values), budget)?;
            save(certificate, check.certificate()).map(|()| check)
        })?;
        Ok(answers::check(py, check, &|to| self.shown(py, to))?)
    }
}
