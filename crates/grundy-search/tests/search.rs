//! The general engine against recursion straight from the definitions.

use std::ops::ControlFlow;
use std::time::Duration;

use grundy_core::{Budget, Convention, ErrorKind, Game, Nimber, Outcome};
use grundy_search::{Analyser, Analysis, Search};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Position `i` has the options `options[i]`, each a list of smaller positions.
#[derive(Clone, Debug)]
struct Listed {
    options: Vec<Vec<Vec<usize>>>,
    ends: Vec<Option<Outcome>>,
}

impl Game for Listed {
    type Position = usize;

    fn for_each_option(
        &self,
        from: &usize,
        mut visit: impl FnMut(&[usize]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.options[*from].iter().try_for_each(|parts| visit(parts))
    }

    fn has_end(&self) -> bool {
        !self.ends.is_empty()
    }

    fn end(&self, position: &usize) -> Option<Outcome> {
        self.ends.get(*position).copied().flatten()
    }
}

fn options_of(game: &Listed, parts: &[usize]) -> Vec<Vec<usize>> {
    let changed = |i: usize| {
        game.options[parts[i]].iter().map(move |new| [&parts[..i], new, &parts[i + 1..]].concat())
    };
    (0..parts.len()).flat_map(changed).collect()
}

fn outcome_of(game: &Listed, parts: &[usize], convention: Convention) -> Outcome {
    if let Some(verdict) = parts.iter().find_map(|part| game.end(part)) {
        return verdict;
    }
    let results: Vec<_> =
        options_of(game, parts).iter().map(|next| outcome_of(game, next, convention)).collect();
    match () {
        () if results.is_empty() => Outcome::loss_if(!convention.is_misere()),
        () if results.contains(&Outcome::Loss) => Outcome::Win,
        () if results.contains(&Outcome::Draw) => Outcome::Draw,
        () => Outcome::Loss,
    }
}

/// The winner takes the shortest way, and the loser the longest.
fn length_of(game: &Listed, parts: &[usize], convention: Convention) -> u32 {
    let (outcome, mut options) = (outcome_of(game, parts, convention), options_of(game, parts));
    options.retain(|next| outcome_of(game, next, convention) == outcome.opposite());
    let lengths = options.iter().map(|next| 1 + length_of(game, next, convention));
    match outcome {
        _ if parts.iter().any(|part| game.end(part).is_some()) => 0,
        Outcome::Win => lengths.min().unwrap_or(0),
        Outcome::Loss => lengths.max().unwrap_or(0),
        Outcome::Draw => 0,
    }
}

fn value_of(game: &Listed, parts: &[usize]) -> u32 {
    let seen: Vec<_> = options_of(game, parts).iter().map(|next| value_of(game, next)).collect();
    (0..=seen.len() as u32).find(|value| !seen.contains(value)).unwrap()
}

fn games() -> impl Strategy<Value = Listed> {
    let options: Vec<_> =
        (0..4usize).map(|i| vec(vec(0..i.max(1), 0..3), 0..=i.min(1) * 3)).collect();
    let verdicts = [None, None, None, Some(Outcome::Win), Some(Outcome::Loss), Some(Outcome::Draw)];
    let ends = prop_oneof![Just(Vec::new()), vec(prop::sample::select(verdicts.to_vec()), 4)];
    (options, ends).prop_map(|(options, ends)| Listed { options, ends })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sums_agree_with_the_definitions(game in games(), a in 0..4usize, b in 0..3usize, misere: bool) {
        let convention = if misere { Convention::Misere } else { Convention::Normal };
        let (budget, parts) = (Budget::new(1 << 24), [a, b]);
        let mut search = Search::new(game.clone(), convention);
        let outcome = search.outcome(&parts, &budget).unwrap();
        prop_assert_eq!(outcome, outcome_of(&game, &parts, convention));
        prop_assert_eq!(search.best_play(&parts, &budget).unwrap(), (outcome, length_of(&game, &parts, convention)));
        let value = (!misere && !game.has_end()).then(|| Nimber(value_of(&game, &parts)));
        prop_assert_eq!(search.value(&parts, &budget).unwrap(), value);
        let mut winning = options_of(&game, &parts);
        let is_over = parts.iter().any(|part| game.end(part).is_some());
        winning.retain(|next| !is_over && outcome_of(&game, next, convention) == Outcome::Loss);
        prop_assert_eq!(search.winning_options(&parts, &budget).unwrap(), winning);
    }

    #[test]
    fn lengths_of_play_where_it_can_cycle_are_those_of_repeated_rounds(moves in vec(vec(0..9usize, 0..3), 9), misere: bool) {
        let convention = if misere { Convention::Misere } else { Convention::Normal };
        // Round `length` settles the positions whose best play has that length.
        let mut truth = [(Outcome::Draw, 0); 9];
        for length in 0..10 {
            let before = truth;
            for (own, to) in truth.iter_mut().zip(&moves).filter(|(own, _)| own.0 == Outcome::Draw) {
                if to.is_empty() {
                    *own = (Outcome::loss_if(!misere), 0);
                } else if to.iter().any(|&next| before[next].0 == Outcome::Loss) {
                    *own = (Outcome::Win, length);
                } else if to.iter().all(|&next| before[next].0 == Outcome::Win) {
                    *own = (Outcome::Loss, length);
                }
            }
        }
        let options = moves.iter().map(|to| to.iter().map(|&next| vec![next]).collect()).collect();
        let (mut search, budget) = (Search::new(Listed { options, ends: Vec::new() }, convention), Budget::new(1 << 24));
        for (position, ruling) in truth.into_iter().enumerate() {
            prop_assert_eq!(search.best_play(&[position], &budget).unwrap(), ruling);
        }
    }
}

/// A row of coins, from either end of which the players take one in turn.
struct Coins;

impl Game for Coins {
    type Position = Vec<i64>;

    fn for_each_option(
        &self,
        row: &Vec<i64>,
        mut visit: impl FnMut(&[Vec<i64>]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let ends = [row.split_first(), row.split_last()];
        ends.into_iter().flatten().try_for_each(|(_, rest)| visit(&[rest.to_vec()]))
    }
}

/// The most that the mover can collect: all the coins, less what the other player then can.
struct Score;

impl Analysis<Vec<i64>> for Score {
    type Value = i64;
    type Summary = Option<i64>;

    fn include(&self, least: &mut Option<i64>, theirs: i64) -> ControlFlow<()> {
        *least = Some(least.map_or(theirs, |least| least.min(theirs)));
        ControlFlow::Continue(())
    }

    fn conclude(&self, rows: &[Vec<i64>], least: Option<i64>) -> i64 {
        rows.iter().flatten().sum::<i64>() - least.unwrap_or(0)
    }
}

#[test]
fn a_new_quantity_is_one_analysis() {
    let (mut scores, budget) = (Analyser::new(Score), Budget::new(1 << 24));
    let mut score = |rows: &[Vec<i64>]| scores.value(&mut Coins, rows, &budget).unwrap();
    assert_eq!(score(&[vec![8, 15, 3, 7]]), Some(22));
    assert_eq!(score(&[vec![20, 30, 2, 2, 2, 10]]), Some(42));
    // Whoever takes a 1 from the first row loses the 9, so the mover takes the 2.
    assert_eq!(score(&[vec![1, 9, 1], vec![2]]), Some(2 + 9));
}

/// Takes one from a heap.
struct Chain;

impl Game for Chain {
    type Position = u64;

    fn for_each_option(
        &self,
        from: &u64,
        mut visit: impl FnMut(&[u64]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        from.checked_sub(1).map_or(ControlFlow::Continue(()), |next| visit(&[next]))
    }
}

#[test]
fn a_stopped_search_resumes_and_is_not_bounded_by_the_call_stack() {
    for convention in [Convention::Normal, Convention::Misere] {
        let mut search = Search::new(Chain, convention);
        let stop = |search: &mut Search<Chain>, budget| {
            search.outcome(&[300_001], &budget).unwrap_err().kind()
        };
        assert_eq!(stop(&mut search, Budget::new(1 << 20)), ErrorKind::Memory);
        let no_time = Budget::new(1 << 30).with_time(Duration::ZERO);
        assert_eq!(stop(&mut search, no_time), ErrorKind::Time);
        let outcome = search.outcome(&[300_001], &Budget::new(1 << 30));
        assert_eq!(outcome, Ok(Outcome::loss_if(convention.is_misere())));
    }
}
