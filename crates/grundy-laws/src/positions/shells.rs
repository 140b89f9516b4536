//! Every position of one size: the sum of its numbers and lengths.

use std::ops::ControlFlow;

use foldhash::HashSet;
use grundy_core::{Budget, Datum, Error, ErrorKind, Kind, Result};
use grundy_search::AnySolver;
use grundy_terms::Value;

/// The characters that count for nothing in a size. Each further few count for 1 more.
const FIRST_CHARACTERS: usize = 4;
/// The most of a file's samples that are read.
const MAX_SAMPLES: usize = 200_000;

/// After this many invalid positions in a row, it is taken that there are no more valid ones.
pub(crate) const BARREN: u64 = 1 << 19;

type Flow = Result<ControlFlow<()>>;
type Visit<'a> = dyn FnMut(Value) -> Flow + 'a;

macro_rules! go_on {
    ($flow:expr) => {
        if $flow?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    };
}

/// A game's positions, in shells of rising size; or a file's samples, each of which is a shell.
pub(crate) struct Shells {
    kind: Kind,
    alphabet: Vec<char>,
    samples: Option<Vec<Value>>,
}

impl Shells {
    pub(crate) fn by_size(game: &dyn AnySolver, kind: &Kind) -> Self {
        Self { kind: kind.clone(), alphabet: game.signature().alphabet.clone(), samples: None }
    }

    /// The file's samples without their repeats, if it has that function.
    pub(crate) fn of_samples(
        game: &mut dyn AnySolver,
        kind: &Kind,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        // The list may be endless, so it gets a share of the time, unless that yields nothing.
        let share = budget.share(0.125);
        let listed = match game.samples(MAX_SAMPLES, &share) {
            Err(error) if error.kind() == ErrorKind::Time => game.samples(1, budget)?,
            other => other?,
        };
        let Some(listed) = listed else { return Ok(None) };
        let is_empty = listed.is_empty();
        let mut seen = HashSet::default();
        let samples: Vec<Value> = listed
            .into_iter()
            .filter_map(|arguments| Value::from_datum(&Datum::List(arguments)))
            .filter(|sample| seen.insert(sample.fingerprint()))
            .collect();
        if samples.is_empty() {
            let what = if is_empty { "nothing" } else { "nothing that fits 64 bits" };
            return Err(Error::input(format!("`samples` yields {what}"))
                .with_help("make it yield small valid arguments, or leave it out"));
        }
        Ok(Some(Self { samples: Some(samples), ..Self::by_size(game, kind) }))
    }

    /// The characters that count for 1 in a size, if there is any text.
    pub(crate) fn first_letters(&self) -> &[char] {
        self.alphabet
            .chunks(FIRST_CHARACTERS)
            .next()
            .filter(|_| self.kind.has_text())
            .unwrap_or_default()
    }

    pub(crate) fn alphabet(&self) -> &[char] {
        &self.alphabet
    }

    /// Whether there are no shells from this one on.
    pub(crate) fn ends_at(&self, size: u64) -> bool {
        match &self.samples {
            Some(samples) => size >= samples.len() as u64,
            None => largest_size(&self.kind).is_some_and(|largest| size > largest),
        }
    }

    /// Visits the positions of one size, until `visit` breaks.
    pub(crate) fn for_each(&self, size: u64, visit: &mut Visit<'_>) -> Flow {
        match &self.samples {
            Some(samples) => {
                samples.get(size as usize).cloned().map_or(Ok(ControlFlow::Continue(())), visit)
            }
            None => self.values(&self.kind, size, visit),
        }
    }

    fn values(&self, kind: &Kind, size: u64, visit: &mut Visit<'_>) -> Flow {
        match kind {
            Kind::Record(kinds) => return self.fields(kinds, size, &mut Vec::new(), visit),
            Kind::Str | Kind::Bag | Kind::Row(_) | Kind::Set(_) => {
                return self.items(kind, size, 0, &mut Vec::new(), visit);
            }
            Kind::Bool if size > 1 => {}
            _ => go_on!(visit(Value::Int(size as i64))),
        }
        if *kind == Kind::Signed && size > 0 {
            return visit(Value::Int(-(size as i64)));
        }
        Ok(ControlFlow::Continue(()))
    }

    fn fields(
        &self,
        kinds: &[Kind],
        size: u64,
        chosen: &mut Vec<Value>,
        visit: &mut Visit<'_>,
    ) -> Flow {
        let Some((kind, rest)) = kinds.split_first() else {
            return if size == 0 {
                visit(Value::List(chosen.clone()))
            } else {
                Ok(ControlFlow::Continue(()))
            };
        };
        let room: Option<u64> = rest.iter().map(largest_size).sum();
        let least = room.map_or(0, |room| size.saturating_sub(room));
        for own in least..=largest_size(kind).map_or(size, |largest| largest.min(size)) {
            go_on!(self.values(kind, own, &mut |value| {
                chosen.push(value);
                let flow = self.fields(rest, size - own, chosen, visit);
                chosen.pop();
                flow
            }));
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Adds items of `size` in all. In a bag or a set they rise by size, from `least`, and by value.
    fn items(
        &self,
        kind: &Kind,
        size: u64,
        least: u64,
        chosen: &mut Vec<Value>,
        visit: &mut Visit<'_>,
    ) -> Flow {
        if size == 0 {
            let mut value = Value::List(chosen.clone());
            value.normalise(kind);
            return visit(value);
        }
        let is_ordered = matches!(kind, Kind::Bag | Kind::Set(_));
        // A later item must be as large, unless there is none.
        for own in
            (least..size).filter(|&own| !is_ordered || 2 * (own + 1) <= size || own + 1 == size)
        {
            let mut add = |item: Value| {
                let order =
                    chosen.last().filter(|_| is_ordered && own == least).map(|last| item.cmp(last));
                if order.is_some_and(|order| order.is_lt() || order.is_eq() && *kind != Kind::Bag) {
                    return Ok(ControlFlow::Continue(()));
                }
                chosen.push(item);
                let flow = self.items(
                    kind,
                    size - own - 1,
                    if is_ordered { own } else { 0 },
                    chosen,
                    visit,
                );
                chosen.pop();
                flow
            };
            if let Some(item) = kind.item() {
                go_on!(self.values(item, own, &mut add));
            } else {
                for &c in
                    self.alphabet.chunks(FIRST_CHARACTERS).nth(own as usize).unwrap_or_default()
                {
                    go_on!(add(Value::Int(c as i64)));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// The size of the largest value of a kind that has only flags in it.
fn largest_size(kind: &Kind) -> Option<u64> {
    match kind {
        Kind::Bool => Some(1),
        Kind::Record(fields) => fields.iter().map(largest_size).sum(),
        Kind::Set(item) => largest_size(item).map(|largest| (largest + 1) << largest.min(32)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_has_every_value_of_its_size_once() {
        let boxed = |kind| Box::new(kind);
        let kinds = [
            (Kind::Bag, [1, 1, 2, 3, 5, 7, 11]),
            (Kind::Set(boxed(Kind::Natural)), [1, 1, 1, 2, 2, 3, 4]),
            (Kind::Row(boxed(Kind::Natural)), [1, 1, 2, 4, 8, 16, 32]),
            (Kind::Str, [1, 2, 4, 8, 16, 32, 64]),
            (Kind::Record(vec![Kind::Signed, Kind::Bool]), [1, 3, 4, 4, 4, 4, 4]),
            (Kind::Set(boxed(Kind::Signed)), [1, 1, 2, 4, 5, 9, 13]),
        ];
        for (kind, counts) in kinds {
            let shells = Shells { kind: kind.clone(), alphabet: vec!['x', '.'], samples: None };
            for (size, count) in (0..).zip(counts) {
                let mut seen = std::collections::BTreeSet::new();
                let mut note = |value: Value| {
                    assert_eq!(value.size(&kind), size);
                    assert!(seen.insert(value));
                    Ok(ControlFlow::Continue(()))
                };
                assert!(shells.for_each(size, &mut note).unwrap().is_continue());
                assert_eq!(seen.len(), count, "{kind:?} of size {size}");
            }
        }
    }
}
