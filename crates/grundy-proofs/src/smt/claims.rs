//! What makes a proof by an SMT solver hold. The demands are those of `crate::claims`.
//!
//! That a winning move exists would take a quantifier. So the proof names a few moves, and the claim is
//! that one of those wins. Each claim is then that some statement with no quantifier never holds.

use grundy_core::Quantity;
use grundy_core::logic::{Filled, FoldKind, Linear, Order, Prop, Var};
use grundy_rules::{Cases, Clause, Failure, Recurrence, Shape, WideLogic};
use grundy_smt::SortedRow;
use itertools::Itertools;

use super::lengths::AtLengths;
use super::names::Names;
use super::parts::Part;
use super::proof::{SmtProof, Terms};
use super::recurrence::{Answered, Unknowns, with_law};
use crate::moves::{DRAW, LOSS, ends_in, falls, goes_on};
use crate::syntax::TARGET;

/// The variable for any one of a move's parts, or for any index.
const ANY: Var = TARGET - 1;

/// A formula in the arguments, and what it is said to give.
pub type Stated<'a> = (&'a Cases, Quantity);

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
    /// The strategy has each move that the law calls for, or a function's body gives the law.
    SomeMove,
}

/// That a statement never holds.
#[derive(Clone, Debug)]
pub struct Claim {
    /// What it is about.
    pub demand: Demand,
    /// The claim in words.
    pub text: String,
    /// The statement.
    pub wrong: Prop,
    /// The length of each row, if it is about one choice of those.
    pub lengths: Vec<usize>,
    /// If it is about the strategy, what a move of the clause at each place would have to do.
    pub goals: Vec<(usize, Prop)>,
    pub(super) sorted: Vec<SortedRow>,
}

impl Claim {
    /// That something never holds, of a position or of arguments of this shape.
    pub fn new(demand: Demand, text: String, shape: &Shape, wrong: Prop) -> Self {
        let sorted = shape
            .rows()
            .filter(|own| own.2 != Order::Any)
            .map(|(length, columns, order)| (length, columns.start, order));
        let (wrong, sorted) = (Prop::all([shape.in_range(), wrong]), sorted.collect());
        Self { demand, text, wrong, lengths: Vec::new(), goals: Vec::new(), sorted }
    }

    fn at_lengths(&self, shape: &Shape, lengths: Vec<usize>) -> Self {
        let mut at = AtLengths(shape, &lengths);
        let wrong = Prop::all([self.wrong.rewritten(&mut at), at.orders()]);
        let goals = self.goals.iter().map(|(place, goal)| (*place, goal.rewritten(&mut at)));
        let goals = goals.filter(|own| own.1 != Prop::Const(false)).collect();
        Self {
            demand: self.demand,
            text: self.text.clone(),
            wrong,
            lengths,
            goals,
            sorted: Vec::new(),
        }
    }
}

/// Whether some move or start is not to one position, so that only values can decide the game.
pub fn needs_values(logic: &WideLogic) -> bool {
    logic
        .moves
        .iter()
        .chain(&logic.starts)
        .any(|clause| clause.parts.len() != 1 || clause.each.is_some())
}

fn parts_of<'a>(
    clause: &'a Clause,
    shape: &'a Shape,
    is_in_order: bool,
) -> impl Iterator<Item = Part<'a>> {
    let parts = clause.parts.iter().zip(&clause.rows);
    parts.map(move |(numbers, rows)| Part::new(shape, numbers, rows).in_order(is_in_order))
}

/// A number in the position at what a move leaves: at its one part, or xored over them all. `None` if
/// that takes the order of a row that the move sorts or filters, unless bags are known to stay in order.
pub fn law_after(
    law: &Linear,
    clause: &Clause,
    shape: &Shape,
    is_in_order: bool,
) -> Option<Linear> {
    if let Some(row) = &clause.each {
        return Some(Linear::fold(FoldKind::Xor, row.span.clone(), |place| {
            let own = Part::new(shape, &row.item(&place), &[]).number(law);
            (row.keeps(&place), own.expect("such parts have no rows"))
        }));
    }
    parts_of(clause, shape, is_in_order)
        .try_fold(0.into(), |total: Linear, part| Some(total.xor(part.number(law)?)))
}

struct Claims<'a> {
    logic: &'a WideLogic,
    terms: &'a Terms,
    /// Whether it is claimed too that each bag is in order before it is sorted.
    is_in_order: bool,
    /// What holds of the arguments or the position that the next claims are about, and its shape.
    given: (Prop, &'a Shape),
    all: Vec<Claim>,
}

impl Claims<'_> {
    fn add(&mut self, demand: Demand, text: impl Into<String>, wrong: Prop) {
        self.add_with(demand, text.into(), wrong, Vec::new());
    }

    fn add_with(&mut self, demand: Demand, text: String, wrong: Prop, goals: Vec<(usize, Prop)>) {
        let (given, shape) = &self.given;
        let claim =
            Claim { goals, ..Claim::new(demand, text, shape, Prop::all([given.clone(), wrong])) };
        let all = match self.logic.longest {
            Some(longest) => shape
                .lengths_up_to(longest)
                .into_iter()
                .map(|own| claim.at_lengths(shape, own))
                .collect(),
            None => vec![claim],
        };
        self.all.extend(all.into_iter().filter(|own| own.wrong != Prop::Const(false)));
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
        let (shape, place) = (&self.logic.position, Linear::var(ANY));
        let any = clause.each.iter().map(|row| {
            let numbers = row.item(&place);
            Some(Prop::all([row.has(&place), test(Part::new(shape, &numbers, &[]))?]))
        });
        let all = parts_of(clause, shape, self.is_in_order).map(&test).chain(any);
        Some(Prop::all([goes_on(clause), Prop::any(all.collect::<Option<Vec<_>>>()?)]))
    }

    /// That a move is made, and reaches this value or else a loss.
    fn reaches(&self, clause: &Clause, value: &Linear) -> Option<Prop> {
        let after = law_after(&self.terms.law, clause, &self.logic.position, self.is_in_order)?;
        Some(match self.terms.quantity.is_value() {
            true => Prop::all([clause.when.clone(), Prop::equal(after, value.clone())]),
            false => Prop::any([
                ends_in(clause, LOSS),
                Prop::all([goes_on(clause), !Prop::equal(after, 0.into())]),
            ]),
        })
    }

    /// Claims that where `needed` holds, some move of the strategy meets its clause's goal.
    fn strategy_has(
        &mut self,
        text: &str,
        needed: Prop,
        goal: impl Fn(&Self, &Clause) -> Option<Prop>,
    ) -> Option<()> {
        let goals =
            self.logic.moves.iter().map(|clause| goal(self, clause)).collect::<Option<Vec<_>>>()?;
        let mut names = Names::default();
        let instance = |(place, rounds): (usize, &[Linear])| {
            let counters = self.logic.moves[place].counters.iter().map(|own| own.0).collect_vec();
            let rounds = rounds.iter().map(|own| own.rewritten(&mut names)).collect_vec();
            let are_natural = rounds.iter().map(|round| Prop::at_most(0.into(), round.clone()));
            Prop::all(are_natural.chain([goals[place].rewritten(&mut Filled(&counters, &rounds))]))
        };
        let is_met = Prop::any(self.terms.moves(self.logic).map(instance));
        let needed = Prop::all([names.meaning(), needed]);
        self.add_with(
            Demand::SomeMove,
            text.into(),
            Prop::all([needed, !is_met]),
            goals.into_iter().enumerate().collect(),
        );
        Some(())
    }

    fn stay_in_domain(&mut self, clauses: &[Clause], subject: &str) -> Option<()> {
        let drawn = Prop::any(clauses.iter().map(|own| ends_in(own, DRAW)));
        self.add(Demand::Runs, "the game cannot end in a draw", drawn);
        let some = |this: &Self, test: &dyn Fn(Part<'_>) -> Option<Prop>| {
            clauses
                .iter()
                .map(|clause| this.some_part(clause, test))
                .collect::<Option<Vec<_>>>()
                .map(Prop::any)
        };
        if self.is_in_order {
            let wrong = some(self, &|part| Some(part.is_out_of_order(&Linear::var(ANY))))?;
            self.add(Demand::Runs, format!("{subject} the order of a bag"), wrong);
        }
        for (place, condition) in self.terms.domain.iter().enumerate() {
            let wrong = some(self, &|part| Some(!part.prop(condition)?))?;
            let text = format!("{subject} condition {} of the domain", place + 1);
            self.add(Demand::Domain(place), text, wrong);
        }
        Some(())
    }

    /// That play starts and stays in the domain, runs without failing, and ends. `step` is what a clause is.
    fn of_play(&mut self, step: &str) -> Option<()> {
        let (logic, Terms { ranking, domain, .. }) = (self.logic, self.terms);
        self.given = (Prop::Const(true), &logic.arguments);
        if logic.recurrence.is_some() {
            self.given.0 = logic.valid.clone();
        }
        self.never("the rules", &logic.opening_failures);
        self.given.0 = logic.valid.clone();
        self.stay_in_domain(&logic.starts, "each starting position meets")?;
        self.given = (Prop::all(domain.iter().cloned()), &logic.position);
        self.never("the rules", &logic.failures);
        self.stay_in_domain(&logic.moves, &format!("each {step} keeps"))?;
        for clause in &logic.moves {
            let rises = |part: Part<'_>| {
                let after =
                    ranking.iter().map(|own| part.number(own)).collect::<Option<Vec<_>>>()?;
                Some(!falls(ranking, &after))
            };
            let text = format!("each {step} on line {} lowers the ranking", clause.line());
            self.add(Demand::Ranking, text, self.some_part(clause, rises)?);
        }
        Some(())
    }

    /// That a formula never fails, and that none of some statements about it holds.
    fn of_formula(&mut self, formula: &Cases, wrongs: Vec<Prop>) {
        self.given = (self.logic.valid.clone(), &self.logic.arguments);
        self.never("the formula", &formula.failures);
        for wrong in wrongs {
            self.add(
                Demand::Formula,
                "the formula is what the law says of the starting position",
                wrong,
            );
        }
    }

    fn of_function(&mut self, own: &Recurrence, formula: Option<Stated<'_>>) -> Option<()> {
        self.of_play("call")?;
        let (law, mut unknowns) = (&self.terms.law, Unknowns::new(&self.terms.rounds));
        let mut answered = Answered::new(self.logic, law);
        if !own.calls.is_empty() {
            let differs = !Prop::equal(own.result.rewritten(&mut unknowns), law.clone());
            let wrong =
                Prop::all(unknowns.facts.into_iter().chain([differs])).rewritten(&mut answered);
            self.add(
                Demand::SomeMove,
                "the function gives the law, if each of its calls does",
                wrong,
            );
        }
        if let Some((formula, quantity)) = formula {
            // A formula tells only losses from the rest, so all the rest must be wins.
            let mut unfit = vec![own.gives_none.clone()];
            if !quantity.is_value() {
                unfit.push(Prop::less(own.answer.clone(), 0.into()));
                unfit.extend(own.gives_truths.then(|| Prop::less(1.into(), own.answer.clone())));
            }
            self.given = (self.logic.valid.clone(), &self.logic.arguments);
            let text = if quantity.is_value() {
                "the function always returns a number"
            } else {
                "the function always returns a win or a loss"
            };
            self.add(Demand::Runs, text, Prop::any(unfit).rewritten(&mut answered));
            let gives = |number| Prop::equal(own.answer.clone(), number);
            let agrees = match quantity.is_value() {
                true => gives(formula.result()),
                false => gives(0.into()).exactly_if(!Prop::equal(formula.result(), 0.into())),
            };
            self.of_formula(formula, vec![!agrees.rewritten(&mut answered)]);
        }
        answered.is_whole.then_some(())
    }

    fn of_game(&mut self, formula: Option<Stated<'_>>) -> Option<()> {
        self.of_play("move")?;
        self.of_law()?;
        let Some((formula, quantity)) = formula else { return Some(()) };
        let wrong = |clause: &Clause| {
            let agrees = match quantity.is_value() {
                true => self.reaches(clause, &formula.result())?,
                false => self
                    .reaches(clause, &0.into())?
                    .exactly_if(!Prop::equal(formula.result(), 0.into())),
            };
            Some(Prop::all([clause.when.clone(), !agrees]))
        };
        let (wrongs, later) =
            (self.logic.starts.iter().map(wrong).collect::<Option<_>>()?, self.all.len());
        self.of_formula(formula, wrongs);
        // These are the quickest to fail.
        let count = self.all.len() - later;
        self.all.rotate_right(count);
        Some(())
    }

    fn of_law(&mut self) -> Option<()> {
        let (logic, Terms { law, quantity, .. }) = (self.logic, self.terms);
        let (loses, target) = (!Prop::equal(law.clone(), 0.into()), Linear::var(TARGET));
        for clause in &logic.moves {
            let (text, wrong) = match quantity.is_value() {
                true => ("keeps the value", self.reaches(clause, law)?),
                false => (
                    "joins two losing positions",
                    Prop::all([loses.clone(), self.reaches(clause, law)?]),
                ),
            };
            self.add(Demand::NoMove, format!("no move on line {} {text}", clause.line()), wrong);
        }
        let reaches = |this: &Self, clause: &Clause| this.reaches(clause, &target);
        if quantity.is_value() {
            self.add(Demand::NoMove, "no value is negative", Prop::less(law.clone(), 0.into()));
            let is_lower = Prop::less(target.clone(), law.clone());
            return self.strategy_has("some move reaches each smaller value", is_lower, reaches);
        }
        let mut wins = vec![!loses.clone()];
        if logic.convention.is_misere() {
            wins.push(Prop::any(logic.moves.iter().map(|clause| clause.when.clone())));
            self.strategy_has("each losing position has a move", loses, |_, clause| {
                Some(clause.when.clone())
            })?;
        }
        self.strategy_has(
            "each winning position has a move to a losing one",
            Prop::all(wins),
            reaches,
        )
    }
}

impl SmtProof {
    /// All that must hold for the law to be true, and for a formula to give it at all valid arguments. Or
    /// else why the proof cannot be one of these rules.
    pub fn claims(
        &self,
        logic: &WideLogic,
        formula: Option<Stated<'_>>,
    ) -> Result<Vec<Claim>, &'static str> {
        let terms = &self.terms(logic)?;
        let made = |logic: &WideLogic, is_in_order| {
            let given = (Prop::Const(true), &logic.arguments);
            let mut claims = Claims { logic, terms, is_in_order, given, all: Vec::new() };
            match &logic.recurrence {
                Some(recurrence) => claims.of_function(recurrence, formula),
                None => claims.of_game(formula),
            }
            .map(|()| claims.all)
        };
        let claims = if logic.recurrence.is_some() {
            with_law(logic, &terms.law).and_then(|logic| made(&logic, false))
        } else if terms.quantity.is_value() && !logic.has_values {
            return Err("these rules have no Grundy values");
        } else if !terms.quantity.is_value()
            && (needs_values(logic) || formula.is_some_and(|own| own.1.is_value()))
        {
            return Err("a law of the values is needed");
        } else if logic.starts.iter().any(|clause| !clause.counters.is_empty()) {
            return Err("`start` gives more than one position");
        } else {
            made(logic, false).or_else(|| made(logic, true))
        };
        claims.ok_or("the law depends on the order of a row that a move sorts or filters")
    }
}
