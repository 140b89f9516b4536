//! Why no move joins two losing positions, for each `yield`.

use grundy_core::Result;
use grundy_core::logic::{Filled, Function, Linear, Prop, Var, With};
use grundy_core::wording::listed;
use grundy_proofs::moves::goes_on;
use grundy_proofs::smt::law_after;
use grundy_rules::{Clause, WideLogic};
use itertools::Itertools;
use num_bigint::BigInt;

use super::referee::{Facts, Referee};
use super::wording::Wording;

/// The variables of a second position start here.
const OTHER: Var = 1 << 26;
/// The most remainders that are listed, and the most rounds that are gone through at one position.
const MAX_LISTED: usize = 12;
const MAX_ROUNDS: usize = 200;

/// The moves of one `yield`.
struct Site<'a> {
    clauses: Vec<&'a Clause>,
    logic: &'a WideLogic,
    facts: &'a Facts,
}

impl Site<'_> {
    fn after(&self, number: &Linear, clause: &Clause) -> Option<Linear> {
        [false, true]
            .into_iter()
            .find_map(|is_in_order| law_after(number, clause, &self.logic.position, is_in_order))
    }

    /// That some move is made where `given` holds, and what it makes of a number passes a test.
    fn some(&self, given: &Prop, number: &Linear, test: impl Fn(Linear) -> Prop) -> Option<Prop> {
        let each = self
            .clauses
            .iter()
            .map(|own| Some(Prop::all([goes_on(own), test(self.after(number, own)?)])));
        Some(Prop::all([
            self.facts.domain.clone(),
            given.clone(),
            Prop::any(each.collect::<Option<Vec<_>>>()?),
        ]))
    }

    /// A number before and after each move from the samples at which `given` holds.
    fn changes(&self, given: &Prop, number: &Linear) -> Vec<[BigInt; 2]> {
        let mut all = Vec::new();
        for (clause, after) in
            self.clauses.iter().filter_map(|&own| Some((own, self.after(number, own)?)))
        {
            for point in
                self.facts.points.iter().filter(|&own| given.at(own) == Some(true)).take(60)
            {
                for rounds in clause.moves_from(point, &mut { MAX_ROUNDS }).unwrap_or_default() {
                    let values = &With(point, &rounds);
                    let both = number
                        .at(point)
                        .zip(after.at(values))
                        .filter(|_| goes_on(clause).at(values) == Some(true));
                    all.extend(both.map(<[_; 2]>::from));
                }
            }
        }
        all
    }

    /// That it changes a number which the law fixes.
    fn changes_a_side(
        &self,
        referee: &mut Referee<'_, '_>,
        loses: &Prop,
        wording: &mut Wording,
    ) -> Result<Option<String>> {
        for condition in loses.conjuncts() {
            let number = match condition {
                Prop::Zero(number) => number.clone() - number.constant().clone().into(),
                Prop::Divisible(number, modulus) => number.remainder(modulus),
                _ => continue,
            };
            let is_kept = self.some(loses, &number, |after| Prop::equal(after, number.clone()));
            if number.terms().len() == 1
                && self.changes(loses, &number).iter().all(|[before, after]| before != after)
                && is_kept.map_or(Ok(false), |own| referee.never(own))?
            {
                return Ok(Some(format!("changes {}", wording.number(&number))));
            }
        }
        Ok(None)
    }

    /// That it takes the remainders that lose to others.
    fn shifts_a_remainder(
        &self,
        referee: &mut Referee<'_, '_>,
        loses: &Prop,
        wording: &mut Wording,
    ) -> Result<Option<String>> {
        let mut remainders = Vec::new();
        loses.contains(&mut |own| {
            remainders.extend(
                (matches!(own.function(), Some(Function::Remainder(..))) && own.is_closed())
                    .then(|| own.clone()),
            );
            false
        });
        for number in remainders.into_iter().unique().map(Linear::of) {
            let changes = self.changes(loses, &number);
            let losing = self
                .facts
                .points
                .iter()
                .filter(|&own| loses.at(own) == Some(true))
                .filter_map(|own| number.at(own));
            let [from, to] =
                [losing.collect_vec(), changes.iter().map(|own| own[1].clone()).collect()]
                    .map(|own| own.into_iter().sorted().dedup().collect_vec());
            if to.is_empty()
                || from.len().max(to.len()) > MAX_LISTED
                || from.iter().any(|own| to.contains(own))
            {
                continue;
            }
            let is_none_of = |own: Linear, all: &[BigInt]| {
                Prop::all(all.iter().map(|each| !Prop::equal(own.clone(), each.clone().into())))
            };
            let Some(strays) = self.some(loses, &number, |after| is_none_of(after, &to)) else {
                continue;
            };
            if referee.never(Prop::any([
                strays,
                Prop::all([
                    self.facts.domain.clone(),
                    loses.clone(),
                    is_none_of(number.clone(), &from),
                ]),
            ]))? {
                let [from, to] = [from, to].map(|own| listed(own, "or"));
                return Ok(Some(format!("takes {} from {from} to {to}", wording.number(&number))));
            }
        }
        Ok(None)
    }

    /// That it keeps a number which no two losing positions share.
    fn keeps_a_key(
        &self,
        referee: &mut Referee<'_, '_>,
        loses: &Prop,
        wording: &mut Wording,
    ) -> Result<Option<String>> {
        let (shape, always) = (&self.logic.position, Prop::Const(true));
        let (own, vars) = (shape.variables(), Vec::from_iter(0..shape.width() as Var));
        let others = vars.iter().map(|var| Linear::var(OTHER + var)).collect_vec();
        let pairs = own
            .iter()
            .cloned()
            .array_combinations()
            .flat_map(|[a, b]| [a.clone() - b.clone(), a + b]);
        let is_kept =
            |key: &Linear| self.changes(&always, key).iter().all(|[before, after]| before == after);
        let mut keys = own
            .iter()
            .cloned()
            .chain(pairs)
            .filter(|_| shape.columns() == 0)
            .filter(is_kept)
            .collect_vec();
        if keys.iter().filter(|key| key.lone().is_some()).count() + 1 == own.len() {
            keys.retain(|key| key.lone().is_some());
        }
        for key in &keys {
            if !self
                .some(&always, key, |after| !Prop::equal(after, key.clone()))
                .map_or(Ok(false), |own| referee.never(own))?
            {
                return Ok(None);
            }
        }
        let (here, there) = (
            Prop::all([self.facts.domain.clone(), loses.clone(), shape.in_range()]),
            &mut Filled(&vars, &others),
        );
        let agree =
            keys.iter().map(|key| Prop::equal(key.clone(), key.rewritten(there))).collect_vec();
        let differ =
            Prop::any(own.iter().zip(&others).map(|(a, b)| !Prop::equal(a.clone(), b.clone())));
        let is_shown = !keys.is_empty()
            && referee.never(Prop::all(agree.into_iter().chain([
                here.rewritten(there),
                here,
                differ,
            ])))?;
        let named = listed(keys.iter().map(|key| wording.number(key)), "and");
        Ok(is_shown.then(|| format!("keeps {named}, and no two losing positions agree in that")))
    }

    /// The first condition of a losing position that it always breaks.
    fn breaks_a_condition(
        &self,
        referee: &mut Referee<'_, '_>,
        loses: &Prop,
        wording: &mut Wording,
    ) -> Result<Option<String>> {
        for condition in loses.conjuncts().iter().filter(|_| loses.conjuncts().len() > 1) {
            let truth = Linear::truth(condition.clone());
            let is_kept = self.some(loses, &truth, |after| Prop::equal(after, 1.into()));
            if self.changes(loses, &truth).iter().all(|[before, after]| before != after)
                && is_kept.map_or(Ok(false), |own| referee.never(own))?
            {
                return Ok(Some(format!("makes {} false", wording.prop(condition))));
            }
        }
        Ok(None)
    }
}

/// A sentence for each `yield`. That no move joins two losing positions is known by now.
pub(super) fn reasons(
    referee: &mut Referee<'_, '_>,
    facts: &Facts,
    wording: &mut Wording,
) -> Result<Vec<String>> {
    let (logic, mut all) = (referee.prover.logic.clone(), Vec::new());
    let loses = Prop::equal(facts.law.clone(), 1.into());
    for line in logic.moves.iter().map(Clause::line).sorted().dedup() {
        let site = Site {
            clauses: logic.moves.iter().filter(|own| own.line() == line).collect(),
            logic: &logic,
            facts,
        };
        let mut reason = facts.is_of_values.then(|| "changes the value".to_owned());
        for attempt in [
            Site::changes_a_side,
            Site::shifts_a_remainder,
            Site::keeps_a_key,
            Site::breaks_a_condition,
        ] {
            if reason.is_none() {
                reason = attempt(&site, referee, &loses, wording)?;
            }
        }
        let code = referee.prover.source.rules.code_on(line);
        all.push(format!(
            "`{code}` (line {line}) {}",
            reason.as_deref().unwrap_or("makes the formula false, case by case")
        ));
    }
    Ok(all)
}
