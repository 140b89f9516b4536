//! What the command line, the page and the Python package need beyond the public API.
//!
//! Nothing here is part of that API, and all of it changes without notice.

use std::sync::Arc;

use grundy_core::{Datum, Result};
use grundy_rules::MAX_BYTES;
pub use grundy_search::{Features, MoveSink, PackedMove};

pub use crate::certificate::disk::open_certificate;
pub use crate::destination::{Destination, FileKind, is_also_output};
pub use crate::input::{DEEPEST, LONGEST_LIST};
pub use crate::judge::Judge;
pub use crate::laws::LAW_TIME;
use crate::open_game::OpenGame;
pub use crate::play::{Play, Played, Turn};
pub use crate::portfolio::Theories;
pub use crate::rule_game::{Callbacks, NamedMoveSink, Outline};
use crate::{Budget, Error, Solution, Solver, catalogue, input};

/// The public form of a budget.
pub fn public_budget(budget: grundy_core::Budget) -> Budget {
    Budget(budget)
}

/// What is behind that form.
pub fn inner_budget(budget: Budget) -> grundy_core::Budget {
    budget.0
}

/// What is behind the public form of an error.
pub fn inner_error(error: Error) -> grundy_core::Error {
    error.0
}

/// A small board as lines of text for people, with `o` where the first of the moves is made.
pub fn picture(solution: &Solution) -> Option<&str> {
    solution.picture.as_deref()
}

/// Whether play is misère, by request or because the rules say so.
pub fn is_misere(solver: &Solver) -> bool {
    solver.portfolio.opened.is_misere()
}

/// Lets a solver use and add to what other solvers of the very same game have proved.
pub fn share_theories(solver: &mut Solver, theories: Theories) {
    solver.portfolio.proofs.theories = theories;
}

/// Ranges whose table shows the game at a glance.
pub fn small_ranges(solver: &mut Solver) -> String {
    match solver.portfolio.opened.game.notation() {
        Some(notation) => notation.small_ranges().into(),
        None => input::small_ranges(solver.portfolio.opened.game.signature()),
    }
}

/// The arguments of a table's row, as `solve` and `play` take them.
pub fn position_of(solver: &mut Solver, arguments: &[Datum]) -> String {
    let separator =
        solver.portfolio.opened.game.notation().map_or(" ", |notation| notation.separator());
    arguments.iter().map(Datum::to_string).collect::<Vec<_>>().join(separator)
}

/// Whether text is due as the word at `place` of a position, and so should be in quotes.
pub fn is_text_due(solver: &Solver, place: usize) -> bool {
    let signature = solver.portfolio.opened.game.signature();
    let parameter = match &signature.parameters[..] {
        // The items of a lone collection need no brackets.
        [only] if only.kind != grundy_core::Kind::Str => Some(only),
        all => all.get(place),
    };
    !signature.has_notation && parameter.is_some_and(|each| each.kind.has_text())
}

/// The text of the rule file that `game` names, or `None` if it names none.
pub fn rule_text(game: &str, budget: &grundy_core::Budget) -> Result<Option<String>> {
    let read = || Ok(input::read_file(game, MAX_BYTES, budget)?.text().into());
    catalogue::is_path(game, budget).then(read).transpose()
}

/// Opens a game whose rules run outside grundy.
pub fn open_callbacks(callbacks: Arc<dyn Callbacks>, name: &str, outline: Outline) -> Solver {
    Solver::of(OpenGame::callbacks(callbacks, name, outline))
}
