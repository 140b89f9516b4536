//! All the members of a relation whose first numbers are given or bounded: listed, or added up.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use grundy_core::{Budget, Reservation, Result};
use num_bigint::BigUint;

use crate::Dfa;
use crate::dfa::Alphabet;

/// What the members of a relation come to within some bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// How many there are.
    pub count: BigUint,
    /// The sum of their numbers on the track after the bounded ones, or 0 if there is none.
    pub sum: BigUint,
    /// The largest of those numbers.
    pub largest: BigUint,
}

impl Totals {
    /// Takes in `other`, each of whose numbers has grown by `gain`.
    fn add(&mut self, other: &Self, gain: &BigUint) {
        self.count += &other.count;
        self.sum += &other.sum + &other.count * gain;
        self.largest = std::mem::take(&mut self.largest).max(&other.largest + gain);
    }
}

impl Dfa {
    /// How many more digits than the numbers on its first `fixed` tracks the others can have, where
    /// each choice of those has finitely many members. Any longer lead could be pumped.
    fn lead(&self, alphabet: &Alphabet, fixed: usize) -> usize {
        let is_blank =
            |&letter: &usize| alphabet.digits(letter)[..fixed].iter().all(|&digit| digit == 0);
        let (letters, dead): (Vec<usize>, _) =
            ((0..alphabet.len()).filter(is_blank).collect(), self.dead());
        let after = |states: &HashSet<u32>, letters: &[usize]| -> HashSet<u32> {
            let next = states
                .iter()
                .flat_map(|&state| letters.iter().map(move |&letter| self.step(state, letter)));
            next.filter(|&state| Some(state) != dead).collect()
        };
        let first = after(&[0].into_iter().collect(), &letters[1..]);
        let layers = std::iter::successors(Some(first), |states| Some(after(states, &letters)));
        layers.take(self.accepting.len()).take_while(|states| !states.is_empty()).count()
    }

    /// Visits each member that starts with the given numbers. There must be finitely many.
    pub fn for_each_completion(
        &self,
        given: &[&BigUint],
        budget: &Budget,
        mut visit: impl FnMut(Vec<BigUint>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (alphabet, radix) =
            (Alphabet::new(self.numeration, self.tracks.len())?, self.numeration.radix());
        let (digits, length) =
            self.spelled(given.iter().copied(), self.lead(&alphabet, given.len()));
        // The given tracks are the low digits of a letter.
        let letters = |place: usize| {
            let least = digits.iter().rev().fold(0, |letter, own| letter * radix + own[place]);
            (least as usize..alphabet.len()).step_by(radix.pow(given.len() as u32) as usize)
        };
        let _held =
            Reservation::new((length + 1).saturating_mul(self.accepting.len() + 64), budget)?;
        // For each place, the states from which the rest of the word can be accepted.
        let mut is_live = vec![self.accepting.clone()];
        for place in (0..length).rev() {
            budget.check()?;
            let later = &is_live[is_live.len() - 1];
            let leads_on =
                |state| letters(place).any(|letter| later[self.step(state, letter) as usize]);
            is_live.push((0..self.accepting.len() as u32).map(leads_on).collect());
        }
        is_live.reverse();
        let (mut word, mut pending) =
            (Vec::new(), Vec::from_iter(is_live[0][0].then_some((0, 0, None))));
        while let Some((place, state, letter)) = pending.pop() {
            word.truncate(place - usize::from(letter.is_some()));
            word.extend(letter);
            if place < length {
                let next = letters(place)
                    .rev()
                    .map(|letter| (place + 1, self.step(state, letter), Some(letter)));
                pending.extend(next.filter(|&(place, state, _)| is_live[place][state as usize]));
            } else if budget.check().and_then(|()| visit(self.numbers_of(&word)))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The totals of the members that have each of their first numbers between two bounds, both
    /// included. At most one track may be left, with finitely many numbers for each choice of those.
    pub fn totals(&self, ranges: &[(BigUint, BigUint)], budget: &Budget) -> Result<Totals> {
        let (alphabet, dead) = (Alphabet::new(self.numeration, self.tracks.len())?, self.dead());
        let bounds = ranges.iter().flat_map(|(low, high)| [low, high]);
        let (bounds, length) = self.spelled(bounds, self.lead(&alphabet, ranges.len()));
        let is_summed = self.tracks.len() > ranges.len();
        let _places =
            Reservation::new(if is_summed { length * (length / 4 + 64) } else { 0 }, budget)?;
        let mut places: Vec<BigUint> =
            self.numeration.places().take(if is_summed { length } else { 0 }).collect();
        // The totals for each state and each set of bounds that the digits so far still touch.
        let start = Totals { count: 1u32.into(), ..Totals::default() };
        let mut totals: HashMap<(u32, u32), Totals> =
            [((0, (1 << bounds.len()) - 1), start)].into_iter().collect();
        for place in 0..length {
            let worth = places.pop().unwrap_or_default();
            let compared = |letter: usize, test: fn(u32, u32, bool) -> bool| -> u32 {
                let bit = |bound: usize| {
                    test(alphabet.digits(letter)[bound / 2], bounds[bound][place], bound % 2 == 1)
                };
                (0..bounds.len()).map(|bound| u32::from(bit(bound)) << bound).sum()
            };
            let effect = |letter| {
                let touches = compared(letter, |own, bound, _| own == bound);
                let passes = compared(
                    letter,
                    |own, bound, is_high| if is_high { own > bound } else { own < bound },
                );
                (touches, passes, &worth * alphabet.digits(letter).get(ranges.len()).unwrap_or(&0))
            };
            let effects: Vec<(u32, u32, BigUint)> = (0..alphabet.len()).map(effect).collect();
            let _held = Reservation::new(totals.len() * (2 * length + 512), budget)?;
            for ((state, touched), own) in std::mem::take(&mut totals) {
                budget.check()?;
                for (letter, (touches, passes, gain)) in effects.iter().enumerate() {
                    let next = self.step(state, letter);
                    if touched & passes == 0 && Some(next) != dead {
                        totals.entry((next, touched & touches)).or_default().add(&own, gain);
                    }
                }
            }
        }
        let mut all = Totals::default();
        let accepted = totals.iter().filter(|&(&(state, _), _)| self.accepting[state as usize]);
        accepted.for_each(|(_, own)| all.add(own, &BigUint::ZERO));
        Ok(all)
    }
}
