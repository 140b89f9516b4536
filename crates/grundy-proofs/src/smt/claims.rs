//! What makes a proof by an SMT solver hold. The demands are those of `crate::claims`.
//!
//! That a winning move exists would take a quantifier. So the proof names a few moves, and the claim is
//! that one of those wins. Each claim is then that some statement with no quantifier never holds.

use grundy_core::Quantity;
use grundy_core::logic::{FoldKind, Linear, Prop, Symbol, Var};
use grundy_rules::{Cases, Clause, Failure, Shape, WideLogic};
use grundy_smt::SortedRow;
use itertools::Itertools;

use super::parts::Part;
use super::syntax::{Expression, Reader, TARGET};
use crate::claims::{DRAW, LOSS, ends_in, goes_on};

/// The variable for any one of a move's parts.
const ANY_PART: Var = TARGET - 1;

/// A law and the reasons for it, which may or may not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SmtProof {
    /// What the law gives.
    pub quantity: Quantity,
    /// What holds of the positions that it speaks of.
    pub domain: Vec<Expression>,
    /// The value of a position; or 1 where it loses, and otherwise 0.
    pub law: Expression,
    /// What each move lowers: the first of these that changes. A negative one counts as 0.
    pub ranking: Vec<Expression>,
    /// Moves of which one will do, wherever the law calls for a move.
    pub strategy: Vec<Witness>,
}

/// A move, in terms of the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The line of its `yield`.
    pub line: usize,
    /// Which way through the code to that it takes, from 0, unless it is meant for each.
    pub path: Option<usize>,
    /// The round, from 0, of each loop around that which has no fixed number of them.
    pub rounds: Vec<Expression>,
}

/// What a claim is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// The rules and the formula run without failing, and no game is drawn.
    Runs,
    /// Play keeps this condition of the domain.
    Domain(usize),
    /// Each move lowers the ranking.
    Ranking,
    /// The formula is what the law says of the starting position.
    Formula,
    /// No move contradicts the law.
    NoMove,
    /// The strategy has each move that the law calls for.
    SomeMove,
}

/// That a statement never holds.
#[derive(Clone, Debug)]
pub struct Claim {
    /// What it is about.
    pub demand: Demand,
    /// The claim in words.
    pub text: String,
    pub(super) wrong: Prop,
    pub(super) sorted: Vec<SortedRow>,
}

/// A proof as logic.
#[derive(Clone, Debug)]
pub(super) struct Terms {
    pub(super) quantity: Quantity,
    domain: Vec<Prop>,
    pub(super) law: Linear,
    ranking: Vec<Linear>,
    strategy: Vec<(usize, Option<usize>, Vec<Linear>)>,
}

/// Whether some move or start is not to one position, so that only values can decide the game.
pub fn needs_values(logic: &WideLogic) -> bool {
    logic
        .moves
        .iter()
        .chain(&logic.starts)
        .any(|clause| clause.parts.len() != 1 || clause.each.is_some())
}

impl Terms {
    /// `None` if it has a name or an operation that is not known, or is too large.
    pub(super) fn of(proof: &SmtProof, shape: &Shape) -> Option<Self> {
        let reader = |has_target| Reader { shape, has_target, indices: Vec::new() };
        let numbers = |all: &[Expression], has_target| {
            all.iter().map(|own| reader(has_target).number(own)).collect::<Option<Vec<_>>>()
        };
        let witness = |own: &Witness| {
            Some((own.line, own.path, numbers(&own.rounds, proof.quantity.is_value())?))
        };
        Some(Self {
            quantity: proof.quantity,
            domain: proof
                .domain
                .iter()
                .map(|own| reader(false).prop(own))
                .collect::<Option<_>>()?,
            law: reader(false).number(&proof.law)?,
            ranking: numbers(&proof.ranking, false)?.into_iter().map(Linear::natural).collect(),
            strategy: proof.strategy.iter().map(witness).collect::<Option<_>>()?,
        })
    }

    /// Each move of the strategy, with each clause that it may be of.
    pub(super) fn moves<'a>(
        &'a self,
        logic: &'a WideLogic,
    ) -> impl Iterator<Item = (&'a Clause, &'a [Linear])> {
        self.strategy.iter().flat_map(|(line, path, rounds)| {
            let on_line = logic.moves.iter().filter(|clause| clause.line() == *line).enumerate();
            on_line
                .filter(|(place, clause)| {
                    path.is_none_or(|own| own == *place) && clause.counters.len() == rounds.len()
                })
                .map(|(_, clause)| (clause, &rounds[..]))
        })
    }
}

struct Claims<'a> {
    logic: &'a WideLogic,
    terms: &'a Terms,
    /// What holds of the arguments or the position that the next claims are about, and its shape.
    given: (Prop, &'a Shape),
    all: Vec<Claim>,
}

impl<'a> Claims<'a> {
    fn add(&mut self, demand: Demand, text: impl Into<String>, wrong: Prop) {
        let (given, shape) = &self.given;
        let wrong = Prop::all([shape.in_range(), given.clone(), wrong]);
        let sorted =
            shape.rows().filter(|own| own.2).map(|(length, columns, _)| (length, columns.start));
        if wrong != Prop::Const(false) {
            self.all.push(Claim { demand, text: text.into(), wrong, sorted: sorted.collect() });
        }
    }

    fn never(&mut self, subject: &str, failures: &[Failure]) {
        for ((line, what), own) in &failures
            .iter()
            .sorted_by_key(|own| (own.line, own.what))
            .chunk_by(|own| (own.line, own.what))
        {
            let place = line.map_or(String::new(), |line| format!(" on line {line}"));
            let wrong = Prop::any(own.map(|failure| failure.when.clone()));
            self.add(Demand::Runs, format!("{subject} cannot {what}{place}"), wrong);
        }
    }

    /// That some part which a move leaves passes a test.
    fn some_part(&self, clause: &Clause, test: impl Fn(Part<'_>) -> Option<Prop>) -> Option<Prop> {
        let (shape, place) = (&self.logic.position, Linear::var(ANY_PART));
        let fixed = clause
            .parts
            .iter()
            .zip(&clause.rows)
            .map(|(numbers, rows)| test(Part::new(shape, numbers, rows)));
        let any = clause.each.iter().map(|row| {
            let numbers = row.item(&place);
            Some(Prop::all([row.has(&place), test(Part::new(shape, &numbers, &[]))?]))
        });
        Some(Prop::all([goes_on(clause), Prop::any(fixed.chain(any).collect::<Option<Vec<_>>>()?)]))
    }

    /// The law at what a move leaves: at its one part, or xored over them all.
    fn law_after(&self, clause: &Clause) -> Option<Linear> {
        let (shape, law) = (&self.logic.position, &self.terms.law);
        if let Some(row) = &clause.each {
            return Some(Linear::fold(FoldKind::Xor, row.span.clone(), |place| {
                let own = Part::new(shape, &row.item(&place), &[]).number(law);
                (row.keeps(&place), own.expect("such parts have no rows"))
            }));
        }
        let mut parts = clause.parts.iter().zip(&clause.rows);
        parts.try_fold(0.into(), |total: Linear, (numbers, rows)| {
            Some(total.xor(Part::new(shape, numbers, rows).number(law)?))
        })
    }

    /// That a move is made, and reaches this value or else a loss.
    fn reaches(&self, clause: &Clause, value: &Linear) -> Option<Prop> {
        let after = self.law_after(clause)?;
        Some(match self.terms.quantity.is_value() {
            true => Prop::all([clause.when.clone(), Prop::equal(after, value.clone())]),
            false => Prop::any([
                ends_in(clause, LOSS),
                Prop::all([goes_on(clause), !Prop::equal(after, 0.into())]),
            ]),
        })
    }

    /// That some move of the strategy passes a test.
    fn in_strategy(&self, test: impl Fn(&Clause) -> Option<Prop>) -> Option<Prop> {
        let instance = |(clause, rounds): (&Clause, &[Linear])| {
            let mut filled = |symbol: &Symbol| {
                Some(
                    rounds[clause.counters.iter().position(|own| *symbol == Symbol::Var(own.0))?]
                        .clone(),
                )
            };
            let are_natural = rounds.iter().map(|round| Prop::at_most(0.into(), round.clone()));
            Some(Prop::all(are_natural.chain([test(clause)?.rewritten(&mut filled)])))
        };
        Some(Prop::any(self.terms.moves(self.logic).map(instance).collect::<Option<Vec<_>>>()?))
    }

    fn stay_in_domain(&mut self, clauses: &[Clause], subject: &str) -> Option<()> {
        self.add(
            Demand::Runs,
            "the game cannot end in a draw",
            Prop::any(clauses.iter().map(|own| ends_in(own, DRAW))),
        );
        for (place, condition) in self.terms.domain.iter().enumerate() {
            let leaves = clauses
                .iter()
                .map(|clause| self.some_part(clause, |part| Some(!part.prop(condition)?)));
            let wrong = Prop::any(leaves.collect::<Option<Vec<_>>>()?);
            self.add(
                Demand::Domain(place),
                format!("{subject} condition {} of the domain", place + 1),
                wrong,
            );
        }
        Some(())
    }

    fn of_opening(&mut self, formula: Option<(&Cases, Quantity)>) -> Option<()> {
        let logic = self.logic;
        self.given = (Prop::Const(true), &logic.arguments);
        self.never("the rules", &logic.opening_failures);
        self.given.0 = logic.valid.clone();
        self.stay_in_domain(&logic.starts, "each starting position meets")?;
        let Some((formula, quantity)) = formula else { return Some(()) };
        self.never("the formula", &formula.failures);
        for clause in &logic.starts {
            let agrees = match quantity.is_value() {
                true => self.reaches(clause, &formula.result())?,
                false => self
                    .reaches(clause, &0.into())?
                    .exactly_if(!Prop::equal(formula.result(), 0.into())),
            };
            let wrong = Prop::all([clause.when.clone(), !agrees]);
            self.add(
                Demand::Formula,
                "the formula is what the law says of the starting position",
                wrong,
            );
        }
        Some(())
    }

    fn of_moves(&mut self) -> Option<()> {
        let (logic, Terms { law, ranking, domain, quantity, .. }) = (self.logic, self.terms);
        self.given = (Prop::all(domain.iter().cloned()), &logic.position);
        self.never("the rules", &logic.failures);
        self.stay_in_domain(&logic.moves, "each move keeps")?;
        let loses = !Prop::equal(law.clone(), 0.into());
        for clause in &logic.moves {
            let falls = |part: Part<'_>| {
                ranking.iter().rev().try_fold(Prop::Const(false), |later, before| {
                    let after = part.number(before)?;
                    let is_level = Prop::equal(after.clone(), before.clone());
                    Some(Prop::any([
                        Prop::less(after, before.clone()),
                        Prop::all([is_level, later]),
                    ]))
                })
            };
            let (line, rises) =
                (clause.line(), self.some_part(clause, |part| Some(!falls(part)?))?);
            self.add(
                Demand::Ranking,
                format!("each move on line {line} lowers the ranking"),
                rises,
            );
            let (text, wrong) = match quantity.is_value() {
                true => ("keeps the value", self.reaches(clause, law)?),
                false => (
                    "joins two losing positions",
                    Prop::all([loses.clone(), self.reaches(clause, law)?]),
                ),
            };
            self.add(Demand::NoMove, format!("no move on line {line} {text}"), wrong);
        }
        let target = Linear::var(TARGET);
        let misses = !self.in_strategy(|clause| self.reaches(clause, &target))?;
        if quantity.is_value() {
            self.add(Demand::NoMove, "no value is negative", Prop::less(law.clone(), 0.into()));
            let wrong = Prop::all([Prop::less(target, law.clone()), misses]);
            self.add(Demand::SomeMove, "some move reaches each smaller value", wrong);
            return Some(());
        }
        let mut wrong = vec![!loses.clone(), misses];
        if logic.convention.is_misere() {
            wrong.push(Prop::any(logic.moves.iter().map(|clause| clause.when.clone())));
            let is_stuck = !self.in_strategy(|clause| Some(clause.when.clone()))?;
            self.add(
                Demand::SomeMove,
                "each losing position has a move",
                Prop::all([loses, is_stuck]),
            );
        }
        self.add(
            Demand::SomeMove,
            "each winning position has a move to a losing one",
            Prop::all(wrong),
        );
        Some(())
    }
}

/// All that must hold for the law to be true, and for a formula to give it at all valid arguments. Or
/// else why the proof cannot be one of these rules.
pub(super) fn claims(
    terms: &Terms,
    logic: &WideLogic,
    formula: Option<(&Cases, Quantity)>,
) -> Result<Vec<Claim>, &'static str> {
    if terms.quantity.is_value() && !logic.has_values {
        return Err("these rules have no Grundy values");
    } else if !terms.quantity.is_value()
        && (needs_values(logic) || formula.is_some_and(|own| own.1.is_value()))
    {
        return Err("a law of the values is needed");
    } else if logic.starts.iter().any(|clause| !clause.counters.is_empty()) {
        return Err("`start` gives more than one position");
    }
    let mut claims =
        Claims { logic, terms, given: (Prop::Const(true), &logic.arguments), all: Vec::new() };
    (claims.of_opening(formula).and_then(|()| claims.of_moves()))
        .ok_or("the law depends on the order of a row that a move sorts or filters")?;
    Ok(claims.all)
}
