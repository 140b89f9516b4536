//! Finds what a proof needs before any law: a domain that play stays in, and a ranking on it.

use grundy_automata::{Decider, Dfa, Join};
use grundy_core::logic::{Linear, Prop, Var};
use grundy_core::{Budget, Error, Result};
use grundy_proofs::Measure;
use grundy_proofs::claims::{Claims, for_some_move, goes_on, in_range, variables};
use grundy_rules::{Clause, Logic, Opening};
use num_traits::ToPrimitive;

use super::ranking::{self, Step};

/// How many moves from the starting positions are followed, in the hope that no new ones then come.
const MAX_MOVES: usize = 4;
/// How often a ranking is fitted again, with the moves that refuted the last.
const MAX_RANKINGS: usize = 24;

/// Which positions a proof speaks of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// All at which the game is not over.
    Everywhere,
    /// Those that play reaches from valid arguments.
    FromTheStart,
}

/// The parts that some moves leave, from those `numbers` at which `given` holds.
fn image(
    given: &Prop,
    numbers: usize,
    clauses: &[Clause],
    width: usize,
    decider: &mut Decider,
) -> Result<Dfa> {
    let targets: Vec<Var> = (numbers as Var..).take(width).collect();
    let parts =
        clauses.iter().flat_map(|clause| clause.parts.iter().map(move |part| (clause, part)));
    let leads_there = parts.map(|(clause, part)| {
        let equations = part
            .iter()
            .zip(&targets)
            .map(|(number, &target)| Prop::equal(number.clone(), Linear::var(target)));
        let all = Prop::all(equations.chain([given.clone(), goes_on(clause)]));
        all.clone().for_some(all.free_vars().into_iter().filter(|var| !targets.contains(var)))
    });
    let found = decider
        .automaton(&Prop::any(leads_there.collect::<Vec<_>>()))?
        .widened(targets, decider.budget())?;
    found.renamed(&(0..width as Var).collect::<Vec<_>>(), decider.budget())
}

impl Reach {
    pub(super) fn domain(self, logic: &Logic, decider: &mut Decider) -> Result<Dfa> {
        let width = logic.flags.len();
        let (Self::FromTheStart, Opening::Numbers { flags, valid, starts, .. }) =
            (self, &logic.opening)
        else {
            return decider
                .relation_of(&Prop::all([in_range(&logic.flags), !logic.is_over.clone()]), width);
        };
        let mut domain = image(
            &Prop::all([in_range(flags), valid.clone()]),
            flags.len(),
            starts,
            width,
            decider,
        )?;
        for _ in 0..MAX_MOVES {
            let is_inside = Prop::Holds(decider.define(&domain), variables(width));
            let wider = image(&is_inside, width, &logic.moves, width, decider)?.join(
                Join::Or,
                &domain,
                decider.budget(),
            )?;
            if wider == std::mem::replace(&mut domain, wider.clone()) {
                return Ok(domain);
            }
        }
        Err(Error::input("the prover cannot tell which positions play reaches").past_limit())
    }
}

/// The first reach that has a ranking, with that. Play that counts upwards may go as far as `limit`.
pub(super) fn groundwork(
    logic: &Logic,
    has_start: bool,
    limit: i64,
    decider: &mut Decider,
    budget: &Budget,
) -> Result<(Reach, Vec<Measure>)> {
    let has_valid =
        matches!(&logic.opening, Opening::Numbers { valid, .. } if *valid != Prop::Const(true));
    let reaches: &[Reach] = match &logic.opening {
        Opening::Numbers { .. } if has_start => &[Reach::Everywhere, Reach::FromTheStart],
        _ if has_valid => &[Reach::FromTheStart, Reach::Everywhere],
        _ => &[Reach::Everywhere],
    };
    let mut errors = Vec::new();
    for &reach in reaches {
        match reach
            .domain(logic, decider)
            .and_then(|domain| ranking_on(&domain, logic, limit, decider))
        {
            Ok(ranking) => return Ok((reach, ranking)),
            Err(error) if error.is_out_of_reach() => {
                errors.insert(if reach == Reach::Everywhere { 0 } else { errors.len() }, error)
            }
            Err(error) => return Err(error),
        }
        budget.check()?;
    }
    Err(errors.swap_remove(0))
}

fn ranking_on(
    domain: &Dfa,
    logic: &Logic,
    limit: i64,
    decider: &mut Decider,
) -> Result<Vec<Measure>> {
    let (mut claims, width) = (Claims::new(logic, domain, decider)?, logic.flags.len());
    if let Some(flaw) = claims.flaw_of_domain()? {
        return Err(Error::input(flaw.to_string()).past_limit());
    }
    let mut steps: Vec<Step> = Vec::new();
    for _ in 0..MAX_RANKINGS {
        let Some(ranking) = ranking::fitted(&steps, width, limit) else { break };
        let (before, mut holds) = (steps.len(), true);
        for (rise, part) in claims.rises(&ranking) {
            let Some(from) = claims.example(for_some_move(rise.clone()), width)? else { continue };
            let values = claims
                .decider
                .solutions(&rise, from.len())?
                .first(&from, claims.decider.budget())?
                .unwrap_or_default();
            let small = |numbers: &[Linear]| {
                numbers
                    .iter()
                    .map(|number| {
                        number.at(&|var| values.get(&var).cloned().or(Some(0.into())))?.to_i64()
                    })
                    .collect::<Option<Vec<_>>>()
            };
            steps.extend(small(&variables(width)).zip(small(part)).map(<[_; 2]>::from));
            holds = false;
        }
        if holds {
            return Ok(ranking);
        } else if steps.len() == before {
            break;
        }
    }
    Err(Error::input("the prover cannot show that play always ends").past_limit())
}
