//! Fits a truth by a few conditions that all hold, or of which one does, or by two that agree, or
//! by a choice between two.

use grundy_core::Budget;
use grundy_terms::compose::{choice, has_remainder, join, not};
use grundy_terms::{Op, Term};

use super::Fit;
use super::atoms::Atoms;
use super::bank::Bank;
use super::bits::Bits;
use super::data::surprise;
use super::threads::vectorised;
use super::tree::Flat;

/// The terms whose remainders and bounds are fitted, and the largest modulus.
const FAMILIES: usize = 24;
const MODULUS: i32 = 12;
/// The most conditions that a conjunction is chosen from.
const MAX_CLAUSES: usize = 1500;
/// How many choices are followed at each step of a conjunction.
const BEAM: [usize; 4] = [8, 3, 1, 1];

pub(super) struct Truths<'a> {
    truths: Bits,
    bank: &'a Bank,
    atoms: &'a Atoms<'a>,
    budget: &'a Budget,
    /// A term, and the points at which it leaves each remainder.
    families: Vec<(usize, Vec<Bits>)>,
}

/// A condition that holds at all the points to keep.
struct Clause {
    source: Source,
    weight: u32,
    /// The points to exclude at which it fails.
    excludes: Bits,
}

#[derive(Clone, Copy)]
enum Source {
    Atom(usize, bool),
    /// A family, and its allowed remainders as bits.
    Remainders(usize, u32),
    Bound(usize, Op, i32),
}

impl<'a> Truths<'a> {
    pub(super) fn new(
        truths: Bits,
        bank: &'a Bank,
        atoms: &'a Atoms<'a>,
        budget: &'a Budget,
    ) -> Self {
        let wide = (0..bank.entries.len())
            .filter(|&term| bank.entries[term].greatest - bank.entries[term].least >= MODULUS);
        let classes = |term: usize, modulus: i32| {
            let rests = bank.columns[term].map(|x| x.rem_euclid(modulus));
            (term, (0..modulus).map(|rest| Bits::from_fn(|i| rests[i] == rest)).collect())
        };
        let families = wide
            .take(FAMILIES)
            .flat_map(|term| (4..=MODULUS).map(move |modulus| classes(term, modulus)));
        Self { truths, bank, atoms, budget, families: families.collect() }
    }

    /// The conditions that hold on all of `keep`, and fail on some of `exclude`.
    fn clauses(&self, keep: Bits, exclude: Bits, heaviest: u32, reach: usize) -> Vec<Clause> {
        vectorised(
            #[inline(always)]
            || self.list_clauses(keep, exclude, heaviest, reach),
        )
    }

    #[inline(always)]
    fn list_clauses(
        &self,
        keep: Bits,
        exclude: Bits,
        mut heaviest: u32,
        reach: usize,
    ) -> Vec<Clause> {
        let (atoms, mut clauses) = (self.atoms, Vec::new());
        let end = atoms.given
            + atoms.weights[atoms.given..].partition_point(|&weight| weight <= heaviest);
        for (atom, &head) in atoms.heads[..end.min(reach)].iter().enumerate() {
            let shared = head & keep.0[0];
            if shared != 0 && shared != keep.0[0] || atoms.weights[atom] > heaviest {
                continue;
            }
            // Once there are enough, only one that excludes everything is of use.
            let fails = if shared == 0 { head } else { !head };
            if clauses.len() >= MAX_CLAUSES && keep.0[0] != 0 && exclude.0[0] & !fails != 0 {
                continue;
            }
            let holds = !(atoms.sets[atom] & keep).is_empty();
            let fails = if holds { !atoms.sets[atom] } else { atoms.sets[atom] };
            let excludes = fails & exclude;
            if (fails & keep).is_empty() && !excludes.is_empty() {
                if excludes == exclude {
                    heaviest = atoms.weights[atom];
                }
                if clauses.len() < MAX_CLAUSES || excludes == exclude {
                    clauses.push(Clause {
                        source: Source::Atom(atom, holds),
                        weight: atoms.weights[atom],
                        excludes,
                    });
                }
            }
        }
        for (family, (term, classes)) in self.families.iter().enumerate() {
            let (mut allowed, mut excludes) = (0u32, Bits::default());
            for (rest, &class) in classes.iter().enumerate() {
                if (class & keep).is_empty() {
                    excludes = excludes | class & exclude
                } else {
                    allowed |= 1 << rest
                }
            }
            let listed = allowed.count_ones().min(classes.len() as u32 - allowed.count_ones());
            let weight = self.bank.entries[*term].weight + 4 + classes.len().ilog2() + listed;
            if !excludes.is_empty() && weight <= heaviest {
                clauses.push(Clause {
                    source: Source::Remainders(family, allowed),
                    weight,
                    excludes,
                });
            }
        }
        for (term, column) in self.bank.columns.iter().enumerate().take(if reach == usize::MAX {
            FAMILIES
        } else {
            0
        }) {
            let values = keep.points().map(|point| column[point]);
            for (op, bound) in
                [(Op::GreaterOrEqual, values.clone().min()), (Op::LessOrEqual, values.max())]
            {
                let bound = bound.unwrap_or(0);
                let excludes = exclude
                    & Bits::from_fn(|i| {
                        if op == Op::LessOrEqual { column[i] > bound } else { column[i] < bound }
                    });
                let weight =
                    self.bank.entries[term].weight + 4 + (bound.unsigned_abs() + 1).ilog2();
                if !excludes.is_empty() && weight <= heaviest {
                    clauses.push(Clause {
                        source: Source::Bound(term, op, bound),
                        weight,
                        excludes,
                    });
                }
            }
        }
        self.budget
            .spend((end.min(reach) / 4 + 2 * clauses.len() + 4 * self.families.len()) as u64);
        clauses
    }

    fn term_of(&self, source: Source) -> Term {
        match source {
            Source::Atom(atom, holds) => self.atoms.fit(atom, holds).term,
            Source::Remainders(family, allowed) => {
                let (term, classes) = &self.families[family];
                let rests: Vec<i64> = (0..32).filter(|rest| allowed >> rest & 1 == 1).collect();
                has_remainder(&self.bank.entries[*term].term, classes.len() as i64, &rests)
            }
            Source::Bound(term, op, bound) => {
                self.bank.entries[term].term.clone().with(op, i64::from(bound))
            }
        }
    }

    /// Two conditions of which one is always right, and a third that says which.
    fn selection(&self, care: Bits, heaviest: u32) -> Option<Fit> {
        const JOIN: u32 = 4;
        const MAX_ATOMS: usize = 2500;
        const MAX_TRIES: usize = 8;
        let errors = |(atom, holds): (usize, bool)| {
            let set = if holds { self.atoms.sets[atom] } else { !self.atoms.sets[atom] };
            (atom, holds, care & (set & !self.truths | !set & self.truths))
        };
        let (all, most) = (
            (0..self.atoms.sets.len()).flat_map(|atom| [(atom, true), (atom, false)]),
            care.count() / 3,
        );
        let near = all.map(errors).filter(|(.., wrong)| (1..most).contains(&wrong.count()));
        let near = Vec::from_iter(near.take(MAX_ATOMS));
        let mut pairs = Vec::new();
        for (place, one) in near.iter().enumerate() {
            let weight = |other: &(usize, bool, Bits)| {
                self.atoms.weights[one.0] + self.atoms.weights[other.0] + JOIN
            };
            let apart = near[..place]
                .iter()
                .filter(|other| one.2.0[0] & other.2.0[0] == 0 && (one.2 & other.2).is_empty());
            pairs.extend(apart.map(|other| (weight(other), one, other)));
        }
        pairs.sort_by_cached_key(|(weight, one, other)| 8 * weight + (one.2 | other.2).count());
        pairs.into_iter().take(MAX_TRIES).find_map(|(weight, one, other)| {
            let test = self.conjunction(
                other.2,
                one.2,
                heaviest.checked_sub(weight)?,
                self.atoms.sets.len() / 2,
            )?;
            let [yes, no] = [one, other].map(|own| self.atoms.fit(own.0, own.1).term);
            Some(Fit { term: choice(test.term, yes, no), weight: weight + test.weight })
        })
    }

    /// Two conditions of which both hold or neither.
    fn equivalence(&self, care: Bits, heaviest: u32) -> Option<Fit> {
        const JOIN: u32 = 6;
        const MAX_ATOMS: usize = 20_000;
        let (atoms, first) = (self.atoms, care.points().next()?);
        let key = |set: Bits| care & if set.has(first) { !set } else { set };
        let (mut known, mut best) = (foldhash::HashMap::default(), None::<(u32, usize, usize)>);
        for (atom, &set) in atoms
            .sets
            .iter()
            .enumerate()
            .take(MAX_ATOMS)
            .filter(|&(atom, _)| atoms.weights[atom] + JOIN < heaviest)
        {
            known.entry(key(set)).or_insert(atom);
            if let Some(&other) = known.get(&key(set & !self.truths | !set & self.truths)) {
                let own = (atoms.weights[atom] + atoms.weights[other] + JOIN, other, atom);
                best = Some(best.map_or(own, |best| best.min(own)));
            }
        }
        self.budget.spend(known.len() as u64);
        let (weight, one, other) = best.filter(|best| best.0 <= heaviest)?;
        let holds =
            (atoms.sets[one].has(first) == atoms.sets[other].has(first)) == self.truths.has(first);
        Some(Fit {
            term: atoms.fit(one, true).term.with(Op::Equal, atoms.fit(other, holds).term),
            weight,
        })
    }

    fn conjunction(&self, keep: Bits, exclude: Bits, heaviest: u32, reach: usize) -> Option<Fit> {
        let clauses = self.clauses(keep, exclude, heaviest, reach);
        if clauses.iter().fold(Bits::default(), |all, clause| all | clause.excludes) != exclude {
            return None;
        }
        let (weight, mut chosen) = cover(&clauses, exclude, heaviest, &BEAM, self.budget)?;
        chosen.sort_unstable_by_key(|&clause| (clauses[clause].weight, clause));
        Some(Fit {
            term: join(
                Op::And,
                chosen.into_iter().map(|clause| self.term_of(clauses[clause].source)),
            ),
            weight,
        })
    }
}

/// A light choice of clauses that exclude all of `left`, and its weight.
fn cover(
    clauses: &[Clause],
    left: Bits,
    heaviest: u32,
    beam: &[usize],
    budget: &Budget,
) -> Option<(u32, Vec<usize>)> {
    const JOIN: u32 = 1;
    let count = left.count();
    budget.spend(clauses.len() as u64);
    let (mut best, mut ranked) = (None::<(u32, Vec<usize>)>, Vec::new());
    vectorised(
        #[inline(always)]
        || {
            for (i, clause) in
                clauses.iter().enumerate().filter(|(_, clause)| clause.weight <= heaviest)
            {
                let rest = (left & !clause.excludes).count();
                if rest == 0 && best.as_ref().is_none_or(|best| clause.weight < best.0) {
                    best = Some((clause.weight, vec![i]));
                } else if rest < count && beam.len() > 1 {
                    ranked.push((f64::from(count - rest) / f64::from(clause.weight + 4), i));
                }
            }
        },
    );
    let by_gain = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if ranked.len() > beam[0] {
        ranked.select_nth_unstable_by(beam[0], by_gain);
        ranked.truncate(beam[0]);
    }
    ranked.sort_by(by_gain);
    for (_, i) in ranked {
        let own = clauses[i].weight + JOIN;
        if let Some(room) = best.as_ref().map_or(heaviest, |best| best.0 - 1).checked_sub(own)
            && let Some((weight, mut chosen)) =
                cover(clauses, left & !clauses[i].excludes, room, &beam[1..], budget)
        {
            chosen.push(i);
            best = Some((weight + own, chosen));
        }
    }
    best
}

impl Flat for Truths<'_> {
    fn fit(&self, care: Bits, heaviest: u32, reach: usize) -> Option<Fit> {
        let (yes, no) = (care & self.truths, care & !self.truths);
        if yes.is_empty() || no.is_empty() {
            return Some(Fit { term: Term::Bool(no.is_empty()), weight: 0 });
        }
        let all = self.conjunction(yes, no, heaviest, reach);
        let heaviest = all.as_ref().map_or(heaviest, |fit| fit.weight - 1);
        let any = self
            .conjunction(no, yes, heaviest, reach)
            .map(|fit| Fit { term: not(fit.term), ..fit });
        let heaviest = any.as_ref().map_or(heaviest, |fit| fit.weight - 1);
        let both = (reach == usize::MAX).then(|| self.equivalence(care, heaviest)).flatten();
        both.or(any)
            .or(all)
            .or_else(|| (reach == usize::MAX).then(|| self.selection(care, heaviest)).flatten())
    }

    fn information(&self, care: Bits) -> u32 {
        surprise((care & self.truths).count() as usize, care.count() as usize) as u32
    }

    fn promising(&self, care: Bits) -> Vec<usize> {
        const EACH: usize = 6;
        let (yes, no) = (care & self.truths, care & !self.truths);
        let best = |(keep, exclude)| {
            let mut clauses = self.clauses(keep, exclude, u32::MAX, usize::MAX);
            clauses.sort_by_key(|clause| {
                std::cmp::Reverse(64 * clause.excludes.count() / (clause.weight + 8))
            });
            let atom = |clause: Clause| {
                if let Source::Atom(atom, _) = clause.source { Some(atom) } else { None }
            };
            clauses.into_iter().filter_map(atom).take(EACH)
        };
        [(yes, no), (no, yes)].into_iter().flat_map(best).collect()
    }
}
