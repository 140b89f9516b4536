//! The contest problems that need no problem file, in their own input and output formats.

use std::io::Read;
use std::ops::ControlFlow;

use grundy_core::wording::{abridged, counted, listed, nearest};
use grundy_core::{Budget, Convention, Datum, Error, Outcome, Range, Reservation, Result};
use grundy_search::{AnySolver, TableQuery, Want};

use crate::catalogue;
use crate::input::{BYTES_PER_ITEM, Numbers};
use crate::solver::until_break;

/// A contest problem that can be answered from its own input format.
///
/// ```
/// use std::ops::ControlFlow;
/// use grundy::Budget;
/// use grundy::internal::Judge;
///
/// let mut output = String::new();
/// let input = "3\n2 1 3\n2\n1 1\n0\n".as_bytes();
/// Judge::new("stone-game")?.run(input, &Budget::new(), |text| {
///     output.push_str(text);
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(output, "1\n0\n");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Judge {
    problem: Problem,
    convention: Convention,
}

type Problem = fn(&mut Numbers<'_>, Convention, &Budget, &mut Print<'_>) -> Result<()>;
type Print<'a> = dyn FnMut(&str) -> Result<()> + 'a;

const PROBLEMS: [(&str, Problem); 3] =
    [("stone-game", stone_game), ("stick-game", stick_game), ("can-i-win", can_i_win)];

impl Judge {
    /// The problem `stone-game` (POJ 1740), `stick-game` (CSES 1729) or `can-i-win` (LeetCode 464).
    pub fn new(name: &str) -> std::result::Result<Self, crate::Error> {
        let wanted = name.replace('_', "-");
        let found = PROBLEMS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&wanted));
        let &(_, problem) = found.ok_or_else(|| {
            let names = PROBLEMS.map(|(name, _)| name);
            let help = match nearest(name, names) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None => {
                    format!("name a problem file that ends in .toml, or {}", listed(names, "or"))
                }
            };
            let cause = format!("there is no judge `{}`", abridged(name));
            crate::Error(Error::input(cause).with_help(help))
        })?;
        Ok(Self { problem, convention: Convention::Normal })
    }

    /// Answers for misère play.
    #[must_use]
    pub fn misere(mut self, on: bool) -> Self {
        self.convention = if on { Convention::Misere } else { Convention::Normal };
        self
    }

    /// Reads the problem's input, and hands `print` its output piece by piece until it breaks.
    pub fn run(
        self,
        input: impl Read,
        budget: &crate::Budget,
        mut print: impl FnMut(&str) -> ControlFlow<()>,
    ) -> std::result::Result<(), crate::Error> {
        let mut numbers = Numbers::new(input, &budget.0);
        until_break(|pass_on| {
            (self.problem)(&mut numbers, self.convention, &budget.0, &mut |text| {
                pass_on(print(text))
            })
        })
        .map_err(crate::Error)
    }
}

fn wins(game: &mut dyn AnySolver, arguments: &[Datum], budget: &Budget) -> Result<bool> {
    budget.clear_progress();
    let position = game.start(arguments, budget)?;
    Ok(game.decide(&position, Want::Outcome, budget)?.outcome == Outcome::Win)
}

/// Reads the `count` numbers that the input has just announced.
fn read_list(
    numbers: &mut Numbers<'_>,
    count: &Datum,
    noun: &str,
    held: &mut Reservation,
    mut check: impl FnMut(&Datum) -> Result<()>,
) -> Result<Vec<Datum>> {
    let (announced, wanted) = (numbers.place(), count.as_u64());
    let mut items = Vec::new();
    while Some(items.len() as u64) != wanted {
        let item = numbers.next(&[])?.ok_or_else(|| {
            let (found, count) = (counted(items.len(), noun), abridged(count));
            Error::input(format!("the input ends after {found}, where this line announces {count}"))
                .at(&announced)
                .with_help(format!("add the missing {noun}s, or correct the count"))
        })?;
        check(&item).map_err(|error| error.at(numbers.place()))?;
        held.grow(BYTES_PER_ITEM / 2 + 2 * item.heap_bytes(), numbers.budget())?;
        items.push(item);
    }
    Ok(items)
}

fn stone_game(
    numbers: &mut Numbers<'_>,
    convention: Convention,
    budget: &Budget,
    print: &mut Print<'_>,
) -> Result<()> {
    let mut game = catalogue::open("stone-game", convention, budget)?;
    while let Some(count) = numbers.next(&["n"])?.filter(|count| count.as_u64() != Some(0)) {
        let mut held = Reservation::default();
        let heaps = read_list(numbers, &count, "heap", &mut held, |_| Ok(()))?;
        print(if wins(&mut *game, &[Datum::List(heaps)], budget)? { "1\n" } else { "0\n" })?;
    }
    Ok(())
}

fn stick_game(
    numbers: &mut Numbers<'_>,
    convention: Convention,
    budget: &Budget,
    print: &mut Print<'_>,
) -> Result<()> {
    const FORMAT: &str = "the input is one case: `n k`, then k moves of at least 1";
    let flaw = |cause: &str| Error::input(cause).with_help(FORMAT);
    let (Some(Datum::Int(sticks)), Some(count)) = (numbers.next(&["n"])?, numbers.next(&["k"])?)
    else {
        return Err(flaw("the input ends before its `n k`").at(numbers.place()));
    };
    if count.as_u64() == Some(0) {
        return Err(flaw("there are no moves, since k is 0").at(numbers.place()));
    }
    let mut held = Reservation::default();
    let moves = read_list(numbers, &count, "move", &mut held, |take| match take.as_u64() {
        Some(0) => Err(flaw("a move of 0 removes nothing")),
        _ => Ok(()),
    })?;
    if numbers.next(&[])?.is_some() {
        let cause = format!("there are more moves than the {count} announced");
        return Err(flaw(&cause).at(numbers.place()));
    }
    let name = format!("subtraction:{}", Datum::List(moves));
    let mut game = catalogue::open(&name, convention, budget)?;
    if sticks.bits() > 0 {
        game.table(&[Range::integers(1, sticks)], TableQuery::default(), budget, &mut |row| {
            print(if row.outcome == Outcome::Win { "W" } else { "L" })
        })?;
    }
    print("\n")
}

fn can_i_win(
    numbers: &mut Numbers<'_>,
    convention: Convention,
    budget: &Budget,
    print: &mut Print<'_>,
) -> Result<()> {
    let mut game = catalogue::open("can-i-win", convention, budget)?;
    const LARGEST: &[&str] = &["maxChoosableInteger", "largest"];
    const TARGET: &[&str] = &["desiredTotal", "target"];
    loop {
        let is_swapped = numbers.is_next_named(TARGET)?;
        let [one, other] = if is_swapped { [TARGET, LARGEST] } else { [LARGEST, TARGET] };
        let Some(first) = numbers.next(one)? else { return Ok(()) };
        let place = numbers.place();
        let second = numbers.next(other)?.ok_or_else(|| {
            Error::input(format!(
                "the last case has no {}",
                if is_swapped { "largest number" } else { "target" }
            ))
            .at(&place)
            .with_help("each case is a pair: `largest target`")
        })?;
        let (largest, target) = if is_swapped { (second, first) } else { (first, second) };
        let wins = wins(&mut *game, &[largest, target], budget).map_err(|error| error.at(place))?;
        print(if wins { "true\n" } else { "false\n" })?;
    }
}
