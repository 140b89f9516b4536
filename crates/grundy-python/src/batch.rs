//! Many small jobs on built-in games. The GIL is let go once for all, so that threads do not queue for it.

use std::time::{Duration, Instant};

use grundy::Solver;
use grundy::internal::public_budget;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::budget::Budget;
use crate::failure::Answer;
use crate::question::{Question, Reply};

/// The result or the exception of each job that ends within `seconds`, and if it `waits` of the first
/// in any case. Each job has a budget like `budget`, and a call to cancel that stops them all.
#[pyfunction]
pub fn ask_each<'py>(
    py: Python<'py>,
    question: &Question,
    jobs: Vec<(String, Bound<'py, PyTuple>)>,
    misere: bool,
    budget: &Budget,
    seconds: f64,
    waits: bool,
) -> Answer<Vec<Bound<'py, PyAny>>> {
    let jobs: Vec<_> =
        jobs.into_iter().map(|(game, given)| (game, question.read(&given, budget))).collect();
    let replies = py.detach(|| {
        let (started, mut replies) = (Instant::now(), Vec::<Answer<Reply>>::new());
        // Jobs in a row may ask about one game.
        let mut last: Option<(String, Solver)> = None;
        for (game, arguments) in jobs {
            let left = Duration::from_secs_f64(seconds.max(0.0)).saturating_sub(started.elapsed());
            let watched = match waits && replies.is_empty() {
                true => budget.renewed(),
                false => budget.renewed().interrupted_after(left),
            };
            let own = public_budget(watched.clone());
            let reply = arguments.and_then(|arguments| {
                let mut solver = match last.take().filter(|(name, _)| *name == game) {
                    Some((_, solver)) => solver,
                    None => Solver::builder(&game).misere(misere).budget(&own).build()?,
                };
                let reply = question.put(&mut solver, arguments, &own)?;
                last = Some((game, solver));
                Ok(reply)
            });
            if watched.is_interrupted() {
                break;
            }
            replies.push(reply);
        }
        replies
    });
    budget.refuse_if_interrupted()?;
    let result = |reply: Answer<Reply>| match reply {
        Ok(reply) => reply.into_python(py, None),
        Err(failure) => Ok(PyErr::from(failure).into_value(py).into_bound(py).into_any()),
    };
    Ok(replies.into_iter().map(result).collect::<PyResult<_>>()?)
}
