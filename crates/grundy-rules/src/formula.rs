//! A formula about a game: one expression over its arguments, on integers of any size.

use std::sync::Arc;

use grundy_core::wording::bytes;
use grundy_core::{
    Budget, Convention, Datum, Error, Parameter, Quantity, Reservation, Result, Source,
};
use num_bigint::BigInt;

use crate::diagnostic::Sources;
use crate::file::WORK_PER_BYTE;
use crate::logic::{Field, Spread, xor_of_parts};
use crate::lower::{Target, lower};
use crate::syntax::Def;
use crate::{Evaluator, MAX_BYTES, Machine, RuleFile, Rules, syntax, with_stack};

/// A compiled formula. It runs as native code, and again in the evaluator where that overflows.
pub struct Formula {
    pub(crate) rules: Arc<Rules>,
    /// Its text, and its syntax, whose spans lie this far past that.
    text: String,
    lambda: (Arc<Def>, usize),
    quantity: Quantity,
    machine: Machine,
    words: Vec<i64>,
}

impl RuleFile {
    /// Compiles an expression over `parameters`. It may use this file's functions and constants,
    /// and whatever a rule file could import.
    pub fn formula(
        &self,
        text: &str,
        parameters: &[Parameter],
        quantity: Quantity,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Formula> {
        let text = text.trim();
        if text.is_empty() || text.len() > MAX_BYTES {
            let cause = match text {
                "" => "the formula is empty".into(),
                _ => format!("the formula is longer than {}", bytes(MAX_BYTES as u128)),
            };
            return Err(Error::input(cause).with_help("write one expression, as in 'n % 4 == 0'"));
        }
        let _working = Reservation::new(text.len() * WORK_PER_BYTE, budget)?;
        // Blanks stand in for the file, so that the spans of the two never meet.
        let names: Vec<&str> = parameters.iter().map(|each| each.name.as_str()).collect();
        let blanks = " ".repeat(self.sources.file.text().len() + 1);
        let head = format!("{blanks}lambda {}: ", names.join(", "));
        let formula = Some((Source::file("formula", text.into()), head.len() as u32));
        let sources = Sources { file: self.sources.file.clone(), formula };
        let offset = head.len();
        with_stack(|| {
            let lambda =
                syntax::parse_lambda(&(head + text)).map_err(|error| error.render(&sources))?;
            let target = Target::Formula(&lambda, parameters, quantity);
            let (program, interface) = lower(&self.items, target, &sources, convention, budget)?;
            let rules = Arc::new(Rules::new(sources, program, interface));
            Ok(Formula {
                machine: Machine::new(rules.clone(), budget)?,
                rules,
                text: text.into(),
                lambda: (lambda, offset),
                quantity,
                words: Vec::new(),
            })
        })
    }
}

impl Formula {
    /// What its result is taken for.
    pub fn quantity(&self) -> Quantity {
        self.quantity
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// If it is the xor of one expression for each part of a spread sum, or says that this is 0: that
    /// expression, and the name in it of each number of a part.
    pub fn of_each_part(&self, spread: &Spread) -> Option<(String, Vec<String>)> {
        let ((lambda, offset), arguments) = (&self.lambda, self.rules.arguments());
        let (source, inner) = xor_of_parts(lambda, self.quantity == Quantity::Outcome)?;
        let (variables, body) = match inner {
            Some((names, span)) => {
                (names, &self.text[span.start as usize - offset..span.end as usize - offset])
            }
            None => (vec![source], source),
        };
        let name = |field: &Field| match *field {
            Field::Item(field) => variables.get(field).map(|&name| name.to_string()),
            Field::Argument(place) => Some(arguments[place].name.clone()),
        };
        let names: Vec<String> = spread.fields.iter().map(name).collect::<Option<_>>()?;
        // Each name that it might read must mean the same in the expression alone.
        let words = body.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_other = |each: &&Parameter| !names.contains(&each.name);
        let reads_others = arguments
            .iter()
            .filter(is_other)
            .any(|each| words.clone().any(|word| word == each.name) || each.name == "xor");
        // Python takes some other spellings of a name for that name.
        let reads_others = reads_others || !body.is_ascii();
        let is_whole = (0..spread.width).all(|field| spread.fields.contains(&Field::Item(field)))
            && variables.len() == spread.width;
        let is_distinct = (1..names.len()).all(|i| !names[..i].contains(&names[i]));
        // A `:=` could carry a value from one item to the next.
        let is_plain = self.rules.interface.has_plain_xor
            && source == arguments[spread.collection].name
            && !self.text.contains(":=");
        (is_plain && is_whole && is_distinct && !reads_others).then(|| (format!("({body})"), names))
    }

    /// Its result for these arguments.
    pub fn at(&mut self, arguments: &[Datum], budget: &Budget) -> Result<BigInt> {
        self.words.clear();
        if Rules::pack(self.rules.arguments(), arguments, &mut self.words).is_some() {
            match with_stack(|| self.machine.formula(&self.words, budget)) {
                Err(error) if error.is_out_of_reach() && !error.is_over_budget() => {}
                result => return result.map(Into::into),
            }
        }
        Evaluator::new(&self.rules, budget)?.formula(arguments)
    }
}
