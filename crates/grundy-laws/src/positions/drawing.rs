//! Filling a table from a [`Sampler`](super::Sampler).

use grundy_core::{Budget, Datum, Kind, Outcome, Result};
use grundy_terms::Value;

use super::table::Share;
use super::{Draw, Reply, Sample, Table};

/// A stage goes on until the table has so many positions, however slow they are.
const MIN_POSITIONS: usize = 32;
/// In how many positions the first letter runs through the alphabet, and the most letters that it takes.
const CONTEXTS: usize = 3;
const MAX_LETTERS: usize = 100;
/// What making up a position counts as, and the longest row or word that one may have.
const STEPS_PER_PROPOSAL: u64 = 200;
const MAX_LENGTH: usize = 100;

impl Table<'_> {
    pub(super) fn add_drawn(&mut self, which: Draw, share: &Share, budget: &Budget) -> Result<()> {
        while (!share.is_spent(self, budget)
            || which == Draw::Smallest && self.samples.len() < MIN_POSITIONS)
            && let Some(sampler) = &mut self.sampler
            && let Some(drawn) = sampler.draw(which, self.oracle.game, budget)?
        {
            for (arguments, label) in drawn {
                let Some(position) =
                    Value::from_datum(&Datum::List(arguments)).filter(|own| !self.has(own))
                else {
                    continue;
                };
                if let Reply::Solved(label) = label.map_or_else(
                    || self.oracle.ask(&position, budget),
                    |own| Ok(Reply::Solved(own)),
                )? {
                    self.from_list.extend((which == Draw::Smallest).then_some(self.samples.len()));
                    self.add(position, label, budget)?;
                }
            }
        }
        Ok(())
    }

    /// A valid position that the table lacks, from the sampler: near one, or any.
    pub(crate) fn propose(
        &mut self,
        near: Option<&Value>,
        budget: &Budget,
    ) -> Result<Option<Value>> {
        let Some(sampler) = &mut self.sampler else { return Ok(None) };
        budget.spend(STEPS_PER_PROPOSAL);
        budget.check()?;
        let near = near.map(|position| position.to_datum(&self.oracle.kind));
        let arguments = sampler.propose(near.as_ref().and_then(Datum::as_list), budget)?;
        let position = arguments.and_then(|arguments| Value::from_datum(&Datum::List(arguments)));
        Ok(position
            .filter(|own| !self.has(own) && own.extent(&self.oracle.kind).length <= MAX_LENGTH))
    }

    /// Solves positions beside those with the rarer outcome, which chance seldom gives.
    pub(super) fn add_beside_the_rare(&mut self, share: &Share, budget: &Budget) -> Result<()> {
        let (mut random, loses) = (
            fastrand::Rng::with_seed(self.stages.into()),
            2 * self.losers.len() < self.samples.len(),
        );
        let is_rare = |sample: &Sample| (sample.label.outcome != Outcome::Win) == loses;
        let mut rare = Vec::from_iter(
            self.samples
                .iter()
                .filter(|sample| is_rare(sample))
                .map(|sample| sample.position.clone()),
        );
        while !share.is_spent(self, budget)
            && let Some(base) = random.choice(&rare)
        {
            if let Some(position) = self.propose(Some(base), budget)?
                && let Reply::Solved(label) = self.oracle.ask(&position, budget)?
            {
                let sample = Sample { position, label };
                rare.extend(is_rare(&sample).then(|| sample.position.clone()));
                self.add(sample.position, label, budget)?;
            }
        }
        Ok(())
    }

    /// Shows which letters behave alike.
    pub(super) fn vary_letters(&mut self, budget: &Budget) -> Result<()> {
        let Some(word) = self.kinds().iter().position(|kind| *kind == Kind::Str) else {
            return Ok(());
        };
        let letters = Vec::from_iter(self.shells.alphabet().iter().copied().take(MAX_LETTERS));
        let mut bases =
            Vec::from_iter(self.samples.iter().map(|sample| sample.position.items().to_vec()));
        bases.retain(|base| !base[word].items().is_empty());
        bases.dedup_by_key(|base| base[word].items().len());
        for (base, letter) in bases
            .iter()
            .take(CONTEXTS)
            .flat_map(|base| letters.iter().map(move |&letter| (base, letter)))
        {
            let mut arguments = base.clone();
            arguments[word] =
                Value::List([&[Value::Int(letter as i64)], &base[word].items()[1..]].concat());
            let position = Value::List(arguments);
            if !self.has(&position)
                && let Reply::Solved(label) = self.oracle.ask(&position, budget)?
            {
                self.add(position, label, budget)?;
            }
        }
        Ok(())
    }
}
