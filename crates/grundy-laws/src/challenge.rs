//! Tries to break a law that agrees with the table, by solving positions that are chosen against it.

use foldhash::{HashMap, HashSet};
use grundy_core::{Budget, Outcome, Result};
use grundy_terms::compose::nodes;
use grundy_terms::{Interpreter, Term, Value};

use crate::aim::{Aim, subterms};
use crate::goal::Goal;
use crate::positions::{Reply, Sample, Table, Variants, landmarks, volume};

/// Each round starts from what the rounds before have solved, and so can go further.
const ROUNDS: u64 = 4;
/// How many variants a round looks at.
const VARIANTS: usize = 1000;
/// One variant in so many is followed to where the law's result changes.
const BORDER_ODDS: usize = 12;
/// How many of a sampler's positions a round looks at, for each node of the law up to so many, and how
/// many of those it solves for one mix of conditions.
const PROPOSALS_PER_NODE: usize = 150;
const MAX_NODES: usize = 60;
const MAX_OF_A_MIX: usize = 100;
/// The steps of a round after the third stage. They double with each later one.
const STEPS: u64 = 1 << 20;
/// What a position may take at first. Half of a round finds the cheap ones so, however large they
/// look, and the other half goes to the smallest of the rest that are telling.
const FIRST_ALLOWANCE: u64 = 1 << 12;
/// How far past the largest solved position a round goes, in [`volume`], if the rules cannot be
/// stopped in mid-run.
const MAX_STRIDE: f64 = 2.0;

/// Says whether a solved position refutes one of the claims. It adds all that it solves to `solved`.
/// `can_stop` is whether a budget stops the rules at any size.
pub(crate) fn challenge(
    claims: &[(Goal, &Term)],
    table: &mut Table<'_>,
    solved: &mut Vec<Sample>,
    (stage, can_stop): (u32, bool),
    budget: &Budget,
) -> Result<bool> {
    let mut judge = Judge { claims, interpreter: Interpreter::default() };
    // These were solved for an earlier candidate.
    if solved.iter().any(|sample| judge.is_refuted_by(sample)) {
        return Ok(true);
    }
    let terms: Vec<&Term> = claims.iter().map(|&(_, term)| term).collect();
    let mut chooser = Chooser {
        law: terms[0],
        aim: Aim::new(&terms, table),
        variants: Variants::new(table, landmarks(table, &terms), stage.into()),
        tried: solved.iter().map(|sample| sample.position.fingerprint()).collect(),
    };
    // With one number, further steps are better spent on the table, which leaves no gaps.
    let doublings = if table.is_of_one_number() { 0 } else { stage.saturating_sub(3) };
    let (kind, steps) = (table.oracle.kind.clone(), STEPS << doublings);
    for _ in 0..ROUNDS {
        let mut probes = chooser.choose(table, solved, budget)?;
        if !can_stop {
            let volumes =
                table.samples.iter().chain(&*solved).map(|each| volume(&each.position, &kind));
            let ceiling = volumes.fold(0.0, f64::max) + MAX_STRIDE;
            probes.retain(|probe| volume(&probe.position, &kind) <= ceiling);
        }
        for allowance in [FIRST_ALLOWANCE, steps / 4] {
            table.oracle.allow(allowance);
            let (last_step, mut left) = (budget.steps() + steps / 2, Vec::new());
            for probe in probes {
                let is_spent = budget.steps() >= last_step;
                match if is_spent {
                    Reply::Costly
                } else {
                    table.oracle.ask(&probe.position, budget)?
                } {
                    Reply::Solved(label) => {
                        table.reserve_for(&probe.position, budget)?;
                        let sample = Sample { position: probe.position, label };
                        let is_refuted = judge.is_refuted_by(&sample);
                        solved.push(sample);
                        if is_refuted {
                            return Ok(true);
                        }
                    }
                    Reply::Costly if probe.is_telling => left.push(probe),
                    Reply::Costly | Reply::Invalid => {}
                }
            }
            left.sort_by(|a, b| volume(&a.position, &kind).total_cmp(&volume(&b.position, &kind)));
            probes = left;
        }
    }
    Ok(false)
}

struct Judge<'a> {
    claims: &'a [(Goal, &'a Term)],
    interpreter: Interpreter,
}

impl Judge<'_> {
    fn is_refuted_by(&mut self, Sample { position, label }: &Sample) -> bool {
        let speaks_of =
            |outcome| self.claims.iter().any(|&(goal, _)| goal == Goal::Outcome(outcome));
        if label.outcome == Outcome::Draw && speaks_of(Outcome::Loss) && !speaks_of(Outcome::Draw) {
            return true;
        }
        self.claims.iter().any(|&(goal, term)| {
            goal.target(*label)
                .is_some_and(|due| !self.interpreter.allows(term, position.items(), due))
        })
    }
}

struct Probe {
    position: Value,
    is_telling: bool,
}

struct Chooser<'a> {
    law: &'a Term,
    aim: Aim<'a>,
    variants: Variants,
    tried: HashSet<u64>,
}

impl Chooser<'_> {
    /// Valid variants of the positions that are solved, with the telling ones first.
    fn choose(
        &mut self,
        table: &mut Table<'_>,
        solved: &[Sample],
        budget: &Budget,
    ) -> Result<Vec<Probe>> {
        let (mut chosen, mut interpreter) = (Vec::new(), Interpreter::default());
        for turn in 0..VARIANTS {
            budget.check()?;
            let random = &mut self.variants.random;
            // Small positions are as good a start as large ones, since their variants are cheap.
            let early = 1 << random.u32(..=table.samples.len().max(1).ilog2() + 1);
            let pool = match random.u8(..3) {
                0 if !solved.is_empty() => solved,
                1 => &table.samples[..table.samples.len().min(early)],
                _ => &table.samples,
            };
            let Some(base) = random.choice(pool) else { break };
            let Some(variant) = self.variants.of(&base.position) else { continue };
            let result = |at: &Value| interpreter.at(self.law, at.items());
            let border =
                (turn % BORDER_ODDS == 0).then(|| self.variants.across_a_border(&variant, result));
            for position in border.flatten().into_iter().flatten().chain([variant]) {
                if !table.has(&position)
                    && self.tried.insert(position.fingerprint())
                    && table.oracle.is_surely_valid(&position, budget)?
                {
                    chosen.push(Probe { is_telling: self.aim.is_telling(&position), position });
                }
            }
        }
        if table.sampler.is_some() {
            self.choose_rare(table, solved, &mut chosen, budget)?;
        }
        chosen.sort_by_key(|probe| !probe.is_telling);
        Ok(chosen)
    }

    /// Looks through many of a sampler's positions, for each mix of the law's conditions. A long law
    /// that only seems right is mostly wrong in a mix that is rare.
    fn choose_rare(
        &mut self,
        table: &mut Table<'_>,
        solved: &[Sample],
        chosen: &mut Vec<Probe>,
        budget: &Budget,
    ) -> Result<()> {
        let conditions =
            Vec::from_iter(subterms(self.law).into_iter().filter(|term| term.is_truth()));
        let (mut mixes, mut interpreter) =
            (HashMap::<_, Vec<Value>>::default(), Interpreter::default());
        let mut rare: Vec<Value> = Vec::new();
        for turn in 0..PROPOSALS_PER_NODE * nodes(self.law).min(MAX_NODES) {
            let random = &mut self.variants.random;
            let base = match turn % 4 {
                0 => random.choice(&rare).cloned(),
                1 => random
                    .choice([solved, &table.samples])
                    .and_then(|pool| random.choice(pool))
                    .map(|own| own.position.clone()),
                _ => None,
            };
            let Some(position) = table.propose(base.as_ref(), budget)? else { continue };
            let mix = mixes
                .entry(Vec::from_iter(
                    conditions.iter().map(|term| interpreter.at(term, position.items())),
                ))
                .or_default();
            if mix.len() < MAX_OF_A_MIX && self.tried.insert(position.fingerprint()) {
                rare.extend((16 * mix.len() < turn).then(|| position.clone()));
                mix.push(position);
            }
        }
        // The rarest come first, whatever the order of the map.
        let mut mixes = Vec::from_iter(mixes.into_values());
        mixes.sort_unstable_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        chosen.splice(
            0..0,
            mixes.into_iter().flatten().map(|position| Probe { position, is_telling: true }),
        );
        Ok(())
    }
}
