//! The features of a position that terms are built from.

mod numbers;
mod rows;

use grundy_core::Kind;
use grundy_terms::{Op, Term, is_plain};

pub(super) use self::rows::{in_order, plain_fields, views};
use super::data::{Data, Fit};

#[derive(Default)]
struct Leaves(Vec<Fit>);

/// Every feature, the lightest first.
pub(super) fn leaves(data: &Data<'_>) -> Vec<Fit> {
    let mut leaves = Leaves::default();
    data.hints.iter().for_each(|hint| leaves.add(hint.clone(), 3));
    leaves.of_numbers(data);
    let parameters: Vec<Term> = data.numbers().into_iter().take(2).map(Term::Argument).collect();
    for (place, kind) in data.kinds.iter().enumerate() {
        let argument = Term::Argument(place);
        match kind {
            Kind::Bool => leaves.add(argument, 2),
            Kind::Str => leaves.of_text(&argument, data.alphabet),
            Kind::Record(fields) if fields.iter().all(is_plain) => {
                (0..fields.len()).for_each(|field| {
                    leaves.add(argument.clone().with(Op::Index, field as i64), 2)
                });
            }
            _ => match kind.item() {
                Some(item) if is_plain(item) => leaves.of_row(&argument, kind, &parameters),
                Some(item) => leaves.of_records(&argument, item),
                None => {}
            },
        }
    }
    leaves.0.sort_by_key(|leaf| leaf.weight);
    leaves.0
}

impl Leaves {
    fn add(&mut self, term: Term, weight: u32) {
        self.0.push(Fit { term, weight });
    }
}
