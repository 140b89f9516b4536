//! The library's answers as the package's result classes, whose attributes are the JSON keys.

use grundy::internal::{Played, Turn};
use grundy::{
    Automaton, Check, Clues, Count, Datum, Explanation, GameInfo, Law, Move, Solution, Status,
    Survey, Verification,
};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

use crate::data::{list, to_python};

type Made<'py> = PyResult<Bound<'py, PyAny>>;

/// Fills in a frozen dataclass as unpickling does, which is far quicker than its `__init__`.
macro_rules! result {
    ($py:expr, $class:literal { $($name:literal: $value:expr),* $(,)? }) => {{
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let class = CLASS.import($py, "grundy._results", $class)?;
        let made = class.call_method1(intern!($py, "__new__"), (class,))?;
        let fields = made.getattr(intern!($py, "__dict__"))?;
        $(fields.set_item(intern!($py, $name), $value)?;)*
        Ok(made)
    }};
}

/// Turns where a move leads into what the user should see.
pub type Show<'a, 'py> = &'a dyn Fn(&Datum) -> Made<'py>;

fn moved<'py>(py: Python<'py>, found: &Move, show: Show<'_, 'py>) -> Made<'py> {
    // The later games of a sum are named, and so are not callbacks.
    let to = if found.part > Some(0) { to_python(py, &found.to) } else { show(&found.to) };
    result!(py, "Move" { "text": &found.text, "to": to?, "part": found.part })
}

fn moves<'py>(
    py: Python<'py>,
    all: &[Move],
    show: Show<'_, 'py>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    all.iter().map(|found| moved(py, found, show)).collect()
}

pub fn solution<'py>(py: Python<'py>, solution: Solution, show: Show<'_, 'py>) -> Made<'py> {
    let explained = solution.explanation.as_ref().map(|found| explanation(py, found, show));
    let value = solution.value.map(|value| to_python(py, &value.into()));
    result!(py, "Solution" {
        "outcome": solution.outcome.as_str(),
        "value": value.transpose()?,
        "moves": moves(py, &solution.moves, show)?,
        "method": solution.method,
        "why": solution.why,
        "distance": solution.distance,
        "explanation": explained.transpose()?,
    })
}

fn explanation<'py>(py: Python<'py>, found: &Explanation, show: Show<'_, 'py>) -> Made<'py> {
    let refutation = |each: &grundy::Refutation| {
        result!(py, "Refutation" {
            "move": moved(py, &each.r#move, show)?,
            "outcome": each.outcome.as_str(),
            "reply": each.reply.as_ref().map(|reply| moved(py, reply, show)).transpose()?,
        })
    };
    result!(py, "Explanation" {
        "refutations": found.refutations.iter().map(refutation).collect::<PyResult<Vec<_>>>()?,
        "refutations_complete": found.refutations_complete,
        "line": moves(py, &found.line, show)?,
        "line_complete": found.line_complete,
    })
}

pub fn count(py: Python<'_>, count: Count) -> Made<'_> {
    result!(py, "Count" {
        "positions": count.positions,
        "losing": count.losing,
        "drawn": count.drawn,
        "max_value": count.max_value,
        "value_sum": count.value_sum,
        "from_checked_law": count.from_checked_law,
    })
}

fn status(status: Status) -> &'static str {
    match status {
        Status::Proved => "proved",
        Status::Checked => "checked",
        Status::Refuted => "refuted",
        _ => "none",
    }
}

pub fn law(py: Python<'_>, law: Law, code: Option<String>) -> Made<'_> {
    let natural = |number: Option<grundy::BigUint>| {
        number.map(|number| to_python(py, &number.into())).transpose()
    };
    result!(py, "Law" {
        "status": status(law.status),
        "formula": law.formula,
        "draw_formula": law.draw_formula,
        "checked": law.checked,
        "why": law.why,
        "period": natural(law.period)?,
        "preperiod": natural(law.preperiod)?,
        "saltus": law.saltus,
        "unproved": law.unproved,
        "automaton": law.automaton.map(|found| automaton(py, found)).transpose()?,
        "clues": law.clues.map(|found| clues(py, found)).transpose()?,
        "survey": law.survey.map(|found| survey(py, found)).transpose()?,
        "code": code,
    })
}

fn automaton(py: Python<'_>, automaton: Automaton) -> Made<'_> {
    result!(py, "Automaton" {
        "recurrence": automaton.recurrence,
        "numbers": automaton.numbers,
        "accepting": automaton.accepting,
        "transitions": automaton.transitions,
    })
}

fn clues(py: Python<'_>, clues: Clues) -> Made<'_> {
    result!(py, "Clues" {
        "first": clues.first.iter().map(|each| list(py, each)).collect::<PyResult<Vec<_>>>()?,
        "values": clues.values,
        "positions": clues.positions,
        "losing": clues.losing,
        "guess": clues.guess,
    })
}

fn survey(py: Python<'_>, survey: Survey) -> Made<'_> {
    let rare = survey.rare.map(|rare| -> Made<'_> {
        result!(py, "RareValues" {
            "mask": rare.mask,
            "with_parity": rare.with_parity,
            "count": rare.count,
            "last": rare.last,
        })
    });
    result!(py, "Survey" {
        "heaps": survey.heaps,
        "max_value": survey.max_value,
        "max_at": survey.max_at,
        "rare": rare.transpose()?,
    })
}

pub fn check<'py>(py: Python<'py>, check: Check, show: Show<'_, 'py>) -> Made<'py> {
    result!(py, "Check" {
        "status": status(check.status),
        "counterexample": check.counterexample.map(|at| list(py, &at)).transpose()?,
        "smallest": check.smallest,
        "move": check.r#move.map(|found| moved(py, &found, show)).transpose()?,
        "checked": check.checked,
        "why": check.why,
        "unproved": check.unproved,
    })
}

pub fn verification(py: Python<'_>, verification: Verification) -> Made<'_> {
    result!(py, "Verification" { "holds": verification.holds, "reason": verification.reason })
}

pub fn turn<'py>(py: Python<'py>, turn: Turn, show: Show<'_, 'py>) -> Made<'py> {
    result!(py, "Turn" {
        "position": turn.position,
        "picture": turn.picture,
        "outcome": turn.outcome.as_str(),
        "moves": moves(py, &turn.moves, show)?,
        "moves_complete": turn.moves_complete,
        "repeats": turn.repeats,
    })
}

pub fn played(py: Python<'_>, played: Played) -> Made<'_> {
    result!(py, "Played" { "text": played.text, "outcome": played.outcome.as_str() })
}

pub fn game_info(py: Python<'_>, game: GameInfo) -> Made<'_> {
    result!(py, "GameInfo" {
        "name": game.name,
        "summary": game.summary,
        "about": game.about,
        "syntax": game.syntax,
        "method": game.method,
        "examples": game.examples,
        "rule_file": game.rule_file,
    })
}
