//! `grundy._native`: the library as the Python package calls it. `python/grundy/_native.pyi` has its
//! types, and the package has all that is public.

mod answers;
mod batch;
mod budget;
mod callbacks;
mod data;
mod failure;
mod game;
mod question;
mod records;

use std::ffi::OsString;
use std::path::PathBuf;

use grundy::internal;
use pyo3::prelude::*;

use crate::failure::Answer;

/// Whether `game` plainly names a built-in game.
#[pyfunction]
fn is_built_in(game: &str) -> bool {
    let name = game.split_once(':').map_or(game, |(name, _)| name);
    grundy::games().any(|each| each.name == name)
}

/// The text of the rule file that `game` names, if it names one.
#[pyfunction]
fn rule_text(py: Python<'_>, game: &str) -> Answer<Option<String>> {
    Ok(py.detach(|| internal::rule_text(game, &internal::inner_budget(grundy::Budget::new())))?)
}

#[pyfunction]
fn verify(py: Python<'_>, path: PathBuf, budget: &budget::Budget) -> Answer<Py<PyAny>> {
    let budget = internal::public_budget(budget.inner.clone());
    let verification = py.detach(|| -> Answer<_> {
        let file = internal::open_certificate(&path)?;
        Ok(grundy::verify(file, &path.to_string_lossy(), &budget)?)
    })?;
    Ok(answers::verification(py, verification)?.unbind())
}

/// Refuses a path at which a certificate must not be written.
#[pyfunction]
fn check_certificate_path(path: PathBuf, game: &str, checkpoint: Option<PathBuf>) -> Answer<()> {
    Ok(internal::check_certificate_path(&path, game, checkpoint.as_deref())?)
}

/// Refuses a path that cannot be a picture's.
#[pyfunction]
fn check_picture_path(path: PathBuf) -> Answer<()> {
    Ok(grundy_plot::is_png(&path).map(drop)?)
}

/// Runs the `grundy` command, and gives its exit status.
#[pyfunction]
fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| grundy_cli::main(words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        check_certificate_path, check_picture_path, command, is_built_in, rule_text, verify,
    };
    #[pymodule_export]
    use crate::{
        batch::ask_each, budget::Budget, game::Game, question::Question, records::Picture,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const LAW_SECONDS: f64 = grundy::internal::LAW_TIME.as_secs_f64();
}
