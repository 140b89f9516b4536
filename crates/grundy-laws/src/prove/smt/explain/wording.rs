//! The numbers, conditions and moves of an explanation: as Python for people, and as terms for code.

use grundy_codegen::formula;
use grundy_core::logic::{Filled, FoldKind, Function, Linear, Prop, Symbol, temporary};
use grundy_core::{Kind, Parameter};
use grundy_proofs::syntax::{Expression, TARGET};
use grundy_rules::{Clause, Phrase, Shape, WideLogic};
use grundy_terms::Term;
use grundy_terms::compose::choice;
use itertools::Itertools;

use super::table::Row;
use crate::fit::tidy;
use crate::prove::terms::{Terms, with_target};

/// Gives a letter to each index that is the first to pass some test.
pub(super) struct Wording {
    terms: Terms,
    parameters: Vec<Parameter>,
    /// Each such index, with the variable for its letter.
    named: Vec<(Symbol, Linear)>,
    definitions: Vec<String>,
}

/// A number of a clause, in the rounds of a row.
fn in_rounds(number: &Linear, row: &Row, clause: &Clause) -> Linear {
    number
        .rewritten(&mut Filled(&clause.counters.iter().map(|own| own.0).collect_vec(), &row.rounds))
}

/// The numbers of the position that a row's move leaves, if that is one position of naturals.
fn next_numbers(row: &Row, logic: &WideLogic) -> Option<Vec<Linear>> {
    let (clause, is_plain) =
        (&logic.moves[row.place], |own: &Parameter| matches!(own.kind, Kind::Natural | Kind::Bool));
    let only = clause
        .parts
        .iter()
        .exactly_one()
        .ok()
        .filter(|_| logic.position.parameters.iter().all(is_plain))?;
    Some(only.iter().map(|own| in_rounds(own, row, clause)).collect())
}

impl Wording {
    pub(super) fn new(shape: &Shape) -> Self {
        Self {
            terms: Terms::of(shape),
            parameters: with_target(shape),
            named: Vec::new(),
            definitions: Vec::new(),
        }
    }

    fn letter_for(&mut self, symbol: &Symbol) -> Option<Linear> {
        let Function::Fold(fold) = symbol.function()? else { return None };
        if let Some(known) = self.named.iter().find(|own| own.0 == *symbol) {
            return Some(known.1.clone());
        } else if fold.kind() != FoldKind::First || !symbol.is_closed() {
            return Some(Linear::of(symbol.clone()));
        }
        let is_free = |name: &String| self.parameters.iter().all(|own| own.name != *name);
        let (name, var) = ((1..).map(|count| format!("i{count}")).find(is_free)?, temporary());
        self.terms.name(var, Term::Argument(self.parameters.len()));
        self.parameters.push(Parameter::new(&name, &name, Kind::Natural));
        self.named.push((symbol.clone(), Linear::var(var)));
        let (span, test) =
            (self.number(fold.span()), self.prop(&fold.at_index(&Linear::var(var)).0));
        self.definitions.push(format!("`{name}` is the least index with {test}, or else {span}"));
        Some(Linear::var(var))
    }

    /// What the letters so far stand for.
    pub(super) fn definitions(self) -> Vec<String> {
        self.definitions
    }

    fn written(&self, term: Option<Term>, otherwise: Expression) -> String {
        term.map_or_else(|| otherwise.to_string(), |own| formula(&tidy(own), &self.parameters))
    }

    pub(super) fn number(&mut self, number: &Linear) -> String {
        let short = number.rewritten(&mut |own: &Symbol| self.letter_for(own));
        let term = self.terms.number(&short);
        self.written(term, number.into())
    }

    pub(super) fn prop(&mut self, prop: &Prop) -> String {
        let short = prop.rewritten(&mut |own: &Symbol| self.letter_for(own));
        let term = self.terms.prop(&short);
        self.written(term, prop.into())
    }

    /// A move in the words of `say`, or by what it leaves, or else by its loop variables.
    fn of_move(&mut self, row: &Row, logic: &WideLogic) -> String {
        let (clause, shape) = (&logic.moves[row.place], &logic.position);
        if let Some(next) = next_numbers(row, logic).filter(|_| !clause.has_words()) {
            let changed = next
                .iter()
                .zip(shape.variables())
                .zip(&shape.parameters)
                .filter(|((after, before), _)| *after != before);
            let changes = changed.map(|((after, before), own)| match before - after.clone() {
                taken
                    if taken.size() > after.size()
                        || taken.known().is_some() && !taken.is_natural()
                        || own.kind == Kind::Bool =>
                {
                    format!("set {} to {}", own.name, self.number(after))
                }
                taken if shape.width() == 1 => format!("take {}", self.number(&taken)),
                taken => format!("take {} from {}", self.number(&taken), own.name),
            });
            return changes.collect_vec().join(" and ");
        }
        let piece = |piece: Phrase| match piece {
            Phrase::Text(text) => text,
            Phrase::Number(number) => match self.number(&in_rounds(&number, row, clause)) {
                cases if cases.contains(" else ") => format!("({cases})"),
                plain => plain,
            },
        };
        match clause.phrase().into_iter().map(piece).collect::<String>() {
            said if clause.has_words() => said,
            none if none.is_empty() => format!("make the move of line {}", clause.line()),
            named => format!("make the move of line {} with {named}", clause.line()),
        }
    }

    pub(super) fn cases(
        &mut self,
        rows: &[Row],
        logic: &WideLogic,
        is_of_values: bool,
    ) -> Vec<(Option<String>, String)> {
        let case = |(place, row): (usize, &Row)| {
            let condition = match &row.condition {
                _ if place + 1 == rows.len() => None,
                Some(condition) => Some(self.prop(condition)),
                None => Some(format!(
                    "this move is allowed and {}",
                    if is_of_values { "reaches `target`" } else { "leaves a losing position" }
                )),
            };
            (condition, self.of_move(row, logic))
        };
        let mut cases = rows.iter().enumerate().map(case).collect_vec();
        // Two ways through the code may make one move.
        while let [.., (_, before), (_, last)] = &cases[..]
            && before == last
        {
            cases.remove(cases.len() - 2);
        }
        cases
    }
}

/// Functions that give the winning move: `next_n` for each parameter `n` of the position that it leaves,
/// or else the line of its `yield` and each number in its words.
pub(super) fn functions(rows: &[Row], logic: &WideLogic) -> Option<Vec<(String, Term)>> {
    let (names, numbers) = match rows
        .iter()
        .map(|row| next_numbers(row, logic))
        .collect::<Option<Vec<_>>>()
    {
        Some(numbers) => (
            logic.position.parameters.iter().map(|own| format!("next_{}", own.name)).collect_vec(),
            numbers,
        ),
        None => {
            let of_row = |row: &Row| {
                let clause = &logic.moves[row.place];
                let shown = clause
                    .phrase()
                    .into_iter()
                    .filter_map(|own| if let Phrase::Number(own) = own { Some(own) } else { None });
                [clause.line().into()]
                    .into_iter()
                    .chain(shown.map(|own| in_rounds(&own, row, clause)))
                    .collect_vec()
            };
            let numbers = rows.iter().map(of_row).collect_vec();
            let shown = (1..numbers.iter().map(Vec::len).max()?)
                .map(|place| format!("move_number_{place}"));
            (["move_line".into()].into_iter().chain(shown).collect(), numbers)
        }
    };
    // A winning move is one to the value 0.
    let (mut terms, zero) = (Terms::of(&logic.position).guarded(), Linear::from(0));
    let function = |(place, name): (usize, String)| {
        let mut cases = rows.iter().zip(&numbers).rev();
        let of = |own: &[Linear]| own.get(place).unwrap_or(&zero).substituted(TARGET, &zero);
        let last = terms.number(&of(cases.next()?.1))?;
        let term = cases.try_fold(last, |later, (row, own)| {
            let test = terms
                .prop(&row.condition.as_ref().unwrap_or(&row.serves).substituted(TARGET, &zero))?;
            terms
                .number(&of(own))
                .map(|own| if own == later { later } else { choice(test, own, later) })
        });
        Some((name, tidy(term?)))
    };
    names.into_iter().enumerate().map(function).collect()
}
