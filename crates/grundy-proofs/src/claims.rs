//! What makes a proof hold. Every "proved" of a rule file rests on this module.
//!
//! Let no position of the domain make `moves` fail or lead to a drawn end, let every move from one
//! stay in the domain and lower the ranking, and let the law agree at each with what the law says of
//! its moves. Then by induction on the ranking the law is true on the whole domain. Each of these is a
//! first-order statement, which automata decide.

use grundy_automata::{Decider, Dfa, Join};
use grundy_core::logic::{BitOp, Function, Linear, Prop, Relation, Var};
use grundy_core::{Quantity, Result};
use grundy_rules::{Clause, FIRST_COUNTER, Failure, Logic, Opening};
use num_bigint::BigUint;

use crate::measure::{Measure, falls};

/// The verdicts of `end`.
const GOES_ON: u8 = 0;
pub(crate) const LOSS: u8 = 2;
pub(crate) const DRAW: u8 = 3;

/// A law and the reasons for it, which may or may not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The positions that it speaks of.
    pub domain: Dfa,
    /// The losing positions. With one more track, it is each position with its value.
    pub law: Dfa,
    /// What each move lowers.
    pub ranking: Vec<Measure>,
}

/// Why a proof does not hold, and a position or arguments at which that shows.
#[derive(Clone, Debug)]
pub struct Flaw {
    /// The demand that is not met.
    pub what: String,
    /// The numbers at which it is not.
    pub at: Vec<BigUint>,
}

impl std::fmt::Display for Flaw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let numbers: Vec<String> = self.at.iter().map(grundy_core::wording::abridged).collect();
        if numbers.is_empty() {
            f.write_str(&self.what)
        } else {
            write!(f, "{}, at ({})", self.what, numbers.join(", "))
        }
    }
}

impl Proof {
    /// What the law gives.
    pub fn quantity(&self) -> Quantity {
        Quantity::value_if(self.law.tracks().len() > self.domain.tracks().len())
    }
}

/// The first so many variables.
pub fn variables(count: usize) -> Vec<Linear> {
    (0..count as Var).map(Linear::var).collect()
}

/// That each flag is 0 or 1.
pub fn in_range(flags: &[bool]) -> Prop {
    Prop::all(
        variables(flags.len())
            .into_iter()
            .zip(flags)
            .filter(|&(_, &is_flag)| is_flag)
            .map(|(flag, _)| Prop::at_most(flag, 1.into())),
    )
}

pub(crate) fn ends_in(clause: &Clause, verdict: u8) -> Prop {
    Prop::all([clause.when.clone(), Prop::equal(clause.verdict.clone(), verdict.into())])
}

/// That a move is made, and play goes on after it.
pub fn goes_on(clause: &Clause) -> Prop {
    ends_in(clause, GOES_ON)
}

/// Closes a statement over its counters.
pub fn for_some_move(prop: Prop) -> Prop {
    prop.for_some_from(FIRST_COUNTER)
}

/// Whether some part of some move is not one position, so that only values can decide the game.
pub fn needs_values(logic: &Logic) -> bool {
    let has_sums = |clauses: &[Clause]| clauses.iter().any(|clause| clause.parts.len() != 1);
    has_sums(&logic.moves)
        || !matches!(&logic.opening, Opening::Numbers { starts, .. } if !has_sums(starts))
}

/// Whether positions have values that add, once play is known to end.
pub fn has_values(logic: &Logic) -> bool {
    let starts =
        if let Opening::Numbers { starts, .. } = &logic.opening { &starts[..] } else { &[] };
    let never_ends =
        logic.moves.iter().chain(starts).all(|clause| clause.verdict == GOES_ON.into());
    never_ends && logic.is_over == Prop::Const(false) && !logic.convention.is_misere()
}

/// The two ways in which a move, which leaves one part, wins under a law of the losing positions.
pub(crate) fn wins(clause: &Clause, losing: Relation) -> [Prop; 2] {
    [
        ends_in(clause, LOSS),
        Prop::all([goes_on(clause), Prop::Holds(losing, clause.parts[0].clone())]),
    ]
}

/// That a move leaves parts whose values xor to `total`.
pub(crate) fn reaches(
    clause: &Clause,
    values: Relation,
    total: Linear,
    decider: &mut Decider,
) -> Prop {
    let has_value = |part: &Vec<Linear>, value: &Linear| {
        Prop::Holds(values, [&part[..], std::slice::from_ref(value)].concat())
    };
    if let [only] = &clause.parts[..] {
        return Prop::all([clause.when.clone(), has_value(only, &total)]);
    }
    let own: Vec<Linear> = clause.parts.iter().map(|_| Linear::var(decider.fresh())).collect();
    let xor = own
        .iter()
        .cloned()
        .reduce(|a, b| Function::Bits(BitOp::Xor, a, b).value())
        .unwrap_or_else(|| 0.into());
    let parts = clause.parts.iter().zip(&own).map(|(part, value)| has_value(part, value));
    Prop::all(parts.chain([clause.when.clone(), Prop::equal(xor, total)]))
}

/// The claims about one domain.
pub struct Claims<'a> {
    logic: &'a Logic,
    /// What decides them.
    pub decider: &'a mut Decider,
    domain: &'a Dfa,
    /// That the position is in the domain.
    pub is_inside: Prop,
}

impl<'a> Claims<'a> {
    /// The claims about this domain, under these rules.
    pub fn new(logic: &'a Logic, domain: &'a Dfa, decider: &'a mut Decider) -> Result<Self> {
        let is_inside = match domain.complement(decider.budget())?.is_empty() {
            true => Prop::Const(true),
            false => Prop::Holds(decider.define(domain), variables(logic.flags.len())),
        };
        Ok(Self { logic, decider, domain, is_inside })
    }

    /// Some numbers at which a statement holds, for some value of its counters.
    pub fn example(&mut self, prop: Prop, numbers: usize) -> Result<Option<Vec<BigUint>>> {
        let found = self.decider.automaton(&for_some_move(prop))?;
        if found.is_empty() {
            Ok(None)
        } else {
            Ok(found.widened(0..numbers as Var, self.decider.budget())?.shortest())
        }
    }

    /// What can go wrong with some moves, from those `numbers` at which `given` holds.
    fn misstep(
        &mut self,
        given: &Prop,
        numbers: usize,
        clauses: &[Clause],
        failures: &[Failure],
    ) -> Result<Option<Flaw>> {
        let outside = self.domain.complement(self.decider.budget())?;
        let outside = (!outside.is_empty()).then(|| self.decider.define(&outside));
        let line = |failure: &Failure| {
            failure.line.map_or(String::new(), |line| format!(" on line {line}"))
        };
        let mut wrongs: Vec<_> = failures
            .iter()
            .map(|each| (each.when.clone(), format!("the rules can {}{}", each.what, line(each))))
            .collect();
        for clause in clauses {
            wrongs.push((ends_in(clause, DRAW), "the game can end in a draw".into()));
            let leaves = |part: &Vec<Linear>| {
                Some(Prop::all([goes_on(clause), Prop::Holds(outside?, part.clone())]))
            };
            wrongs.extend(
                clause
                    .parts
                    .iter()
                    .filter_map(leaves)
                    .map(|wrong| (wrong, "play leaves the domain".into())),
            );
        }
        for (wrong, what) in wrongs {
            if let Some(at) = self.example(Prop::all([given.clone(), wrong]), numbers)? {
                return Ok(Some(Flaw { what, at }));
            }
        }
        Ok(None)
    }

    /// Whether all play starts in the domain, stays in it and runs without a failure or a draw.
    pub fn flaw_of_domain(&mut self) -> Result<Option<Flaw>> {
        let logic = self.logic;
        let opening = match &logic.opening {
            Opening::Numbers { flags, valid, starts, failures } => {
                let is_valid = Prop::all([in_range(flags), valid.clone()]);
                match self.misstep(&in_range(flags), flags.len(), &[], failures)? {
                    None => self.misstep(&is_valid, flags.len(), starts, &[])?,
                    flaw => flaw,
                }
            }
            Opening::Spread(_) => self
                .domain
                .complement(self.decider.budget())?
                .shortest()
                .map(|at| Flaw { what: "a part may start outside the domain".into(), at }),
        };
        match opening {
            None => self.misstep(
                &self.is_inside.clone(),
                logic.flags.len(),
                &logic.moves,
                &logic.failures,
            ),
            flaw => Ok(flaw),
        }
    }

    /// For each part of each move, that the ranking does not fall to it.
    pub fn rises(&self, ranking: &[Measure]) -> Vec<(Prop, &'a [Linear])> {
        let from = variables(self.logic.flags.len());
        let parts = self
            .logic
            .moves
            .iter()
            .flat_map(|clause| clause.parts.iter().map(move |part| (clause, part)));
        parts
            .map(|(clause, part)| {
                (
                    Prop::all([
                        self.is_inside.clone(),
                        goes_on(clause),
                        !falls(ranking, &from, part),
                    ]),
                    &part[..],
                )
            })
            .collect()
    }

    pub(crate) fn flaw_of_ranking(&mut self, ranking: &[Measure]) -> Result<Option<Flaw>> {
        for (rise, _) in self.rises(ranking) {
            if let Some(at) = self.example(rise, self.logic.flags.len())? {
                return Ok(Some(Flaw { what: "a move does not lower the ranking".into(), at }));
            }
        }
        Ok(None)
    }

    /// The law that follows for each position from what `law` says of its moves.
    pub fn implied_by(&mut self, law: &Dfa) -> Result<Dfa> {
        let (logic, numbers) = (self.logic, self.logic.flags.len());
        let given = self.decider.define(law);
        if law.tracks().len() == numbers {
            let can_win = Prop::any(
                logic.moves.iter().flat_map(|clause| wins(clause, given)).map(for_some_move),
            );
            let can_move =
                Prop::any(logic.moves.iter().map(|clause| for_some_move(clause.when.clone())));
            let can_lose = if logic.convention.is_misere() { can_move } else { Prop::Const(true) };
            let candidates = self
                .decider
                .relation_of(&Prop::all([self.is_inside.clone(), can_lose]), numbers)?;
            return candidates.join(
                Join::Without,
                &self.decider.automaton(&can_win)?,
                self.decider.budget(),
            );
        }
        // The value is the least that no move reaches.
        let value = Linear::var(numbers as Var);
        let options = logic
            .moves
            .iter()
            .map(|clause| for_some_move(reaches(clause, given, value.clone(), self.decider)))
            .collect::<Vec<_>>();
        let reached = self.decider.relation_of(&Prop::any(options), numbers + 1)?;
        let missed = self.domain.join(Join::Without, &reached, self.decider.budget())?;
        let (is_missed, less) = (self.decider.define(&missed), Linear::var(self.decider.fresh()));
        let misses_less = Prop::all([
            Prop::less(less.clone(), value),
            Prop::Holds(is_missed, [variables(numbers), vec![less]].concat()),
        ]);
        missed.join(
            Join::Without,
            &self.decider.automaton(&for_some_move(misses_less))?,
            self.decider.budget(),
        )
    }

    pub(crate) fn flaw_of_law(&mut self, law: &Dfa) -> Result<Option<Flaw>> {
        let is_of_values = law.tracks().len() > self.logic.flags.len();
        if if is_of_values { !has_values(self.logic) } else { needs_values(self.logic) } {
            let what = if is_of_values {
                "these rules have no Grundy values"
            } else {
                "a sum needs a law of the values"
            };
            return Ok(Some(Flaw { what: what.into(), at: Vec::new() }));
        }
        let difference = self.implied_by(law)?.join(Join::Differ, law, self.decider.budget())?;
        Ok(difference.shortest().map(|mut at| {
            at.truncate(self.logic.flags.len());
            Flaw { what: "the law disagrees with what it says of the moves".into(), at }
        }))
    }
}

/// The first flaw of a proof, if it has one.
pub(crate) fn flaw_of(proof: &Proof, logic: &Logic, decider: &mut Decider) -> Result<Option<Flaw>> {
    let numbers = logic.flags.len();
    let is_on = |dfa: &Dfa, count: usize| {
        dfa.tracks().iter().copied().eq(0..count as Var) && dfa.numeration() == decider.numeration()
    };
    let fits = |measure: &Measure| !matches!(measure, Measure::Weighted(weights, _) if weights.len() != numbers);
    if !is_on(&proof.domain, numbers)
        || !is_on(&proof.law, numbers + usize::from(proof.quantity().is_value()))
        || !proof.ranking.iter().all(fits)
    {
        return Ok(Some(Flaw {
            what: "the proof is for another count of numbers than the rules have".into(),
            at: Vec::new(),
        }));
    }
    let mut claims = Claims::new(logic, &proof.domain, decider)?;
    if let flaw @ Some(_) = claims.flaw_of_domain()? {
        return Ok(flaw);
    }
    match claims.flaw_of_ranking(&proof.ranking)? {
        None => claims.flaw_of_law(&proof.law),
        flaw => Ok(flaw),
    }
}
