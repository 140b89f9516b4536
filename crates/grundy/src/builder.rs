//! Opens a game by its name, its path or its text.

use grundy_core::Convention;
use grundy_rules::MAX_BYTES;

use crate::open_game::OpenGame;
use crate::{Budget, Error, Solver, catalogue, input};

/// Opens a [`Solver`] with more than a name.
///
/// ```
/// use grundy::{Budget, Outcome, SolveOptions, Solver};
///
/// let mut solver = Solver::builder("stone-game").misere(true).build()?;
/// let solution = solver.solve("1 1 1", SolveOptions::new(), &Budget::new())?;
/// assert_eq!(solution.outcome, Outcome::Loss);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SolverBuilder {
    game: String,
    convention: Convention,
    budget: Option<Budget>,
    rules: Option<String>,
    pub(crate) origins: Vec<(usize, String, usize)>,
    constants: Vec<(String, String)>,
}

impl SolverBuilder {
    pub(crate) fn new(game: &str) -> Self {
        let (game, convention) = (game.into(), Convention::Normal);
        Self {
            game,
            convention,
            budget: None,
            rules: None,
            origins: Vec::new(),
            constants: Vec::new(),
        }
    }

    /// Plays so that a player with no move wins.
    #[must_use]
    pub fn misere(mut self, on: bool) -> Self {
        self.convention = if on { Convention::Misere } else { Convention::Normal };
        self
    }

    /// Takes this text as the rule file. The game's name then only labels it in messages.
    #[must_use]
    pub fn rules(mut self, text: &str) -> Self {
        self.rules = Some(text.into());
        self
    }

    /// Overrides a constant of a rule file, with a value written as on the command line.
    #[must_use]
    pub fn constant(mut self, name: &str, value: &str) -> Self {
        self.constants.push((name.into(), value.into()));
        self
    }

    /// Limits the work of opening the game, such as reading its file.
    #[must_use]
    pub fn budget(mut self, budget: &Budget) -> Self {
        self.budget = Some(budget.clone());
        self
    }

    /// Opens the game.
    pub fn build(self) -> Result<Solver, Error> {
        self.open().map(Solver::of).map_err(Error)
    }

    pub(crate) fn open(self) -> grundy_core::Result<OpenGame> {
        let (name, budget) = (&self.game, self.budget.unwrap_or_default().0);
        let source = match (self.rules, self.constants.first()) {
            (Some(text), _) => input::read_text(name, text.as_bytes(), MAX_BYTES, &budget)?,
            _ if catalogue::is_path(name, &budget) => input::read_file(name, MAX_BYTES, &budget)?,
            (_, None) => return OpenGame::built_in(name, self.convention, &budget),
            (_, Some((constant, _))) => {
                catalogue::open(name, self.convention, &budget)?;
                return Err(grundy_core::Error::input(format!(
                    "a built-in game has no constant `{constant}`"
                ))
                .with_help(
                    "`NAME=value` is for rule files; `grundy games NAME` prints one to start from",
                ));
            }
        };
        OpenGame::rule_file(
            source.with_origins(self.origins),
            &self.constants,
            self.convention,
            &budget,
        )
    }
}
