//! Which positions were solved, in figures and in words.

use std::collections::BTreeSet;

use grundy_core::wording::{counted, grouped, listed};
use grundy_core::{Kind, Parameter};
use grundy_terms::{Extent, Value, is_number, is_plain};

use super::alphabet::in_words;

/// The size to which a table must be complete, for each argument that is a number and for each that
/// is a collection; or else how many positions its complete sizes must have.
const MIN_DEPTH_PER_NUMBER: u64 = 12;
const MIN_DEPTH_PER_COLLECTION: u64 = 16;
const MIN_COMPLETE_POSITIONS: u64 = 1000;

/// The positions that a law was held against.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// How many were solved.
    pub positions: u64,
    /// Every position of a smaller size than this is among them, if its letters are `first_letters`.
    pub(crate) complete_below: u64,
    first_letters: BTreeSet<char>,
    /// How many came from the file's `samples`.
    pub(crate) samples: u64,
    /// Whether the samples were instead made from a problem's constraints.
    pub is_of_problem: bool,
    /// How far each argument reaches, the largest size, and all the letters.
    pub(crate) extents: Vec<Extent>,
    largest: u64,
    letters: BTreeSet<char>,
    /// At how many more, which were not solved, the law agrees with the moves.
    pub(crate) far: u64,
}

fn min_depth(kind: &Kind) -> u64 {
    match kind {
        Kind::Bool => 1,
        Kind::Record(fields) => fields.iter().map(min_depth).sum(),
        _ if is_number(kind) => MIN_DEPTH_PER_NUMBER,
        _ => MIN_DEPTH_PER_COLLECTION,
    }
}

/// What an argument adds to a size, as Python, if that is short.
fn size_of(Parameter { name, kind, .. }: &Parameter) -> Option<String> {
    match (kind, kind.item()) {
        (Kind::Signed, _) => Some(format!("abs({name})")),
        (Kind::Str, _) => Some(format!("len({name})")),
        (_, Some(Kind::Natural | Kind::Bool)) => Some(format!("len({name}) + sum({name})")),
        _ => is_plain(kind).then(|| name.clone()),
    }
}

impl Coverage {
    pub(crate) fn new(first_letters: &[char]) -> Self {
        Self { first_letters: first_letters.iter().copied().collect(), ..Self::default() }
    }

    /// Every number below `count`.
    pub(crate) fn of_numbers(count: u64) -> Self {
        let largest = count.saturating_sub(1);
        let extents = vec![Extent { number: largest, length: 0 }];
        Self { positions: count, complete_below: count, extents, largest, ..Self::default() }
    }

    pub(crate) fn include(&mut self, position: &Value, kind: &Kind) {
        self.positions += 1;
        self.largest = self.largest.max(position.size(kind));
        self.extents.resize(position.items().len(), Extent::default());
        for (extent, (argument, kind)) in self.extents.iter_mut().zip(position.pieces(kind)) {
            *extent = extent.joined(argument.extent(kind));
            if kind.has_text() {
                argument.for_each_letter(kind, &mut |c| {
                    self.letters.insert(c);
                });
            }
        }
    }

    /// The largest number in any of them.
    pub(crate) fn reach(&self) -> u64 {
        self.extents.iter().map(|extent| extent.number).max().unwrap_or(0)
    }

    /// Whether all the arguments have grown together, with no position left out. The sizes that are
    /// complete have `complete` positions. Half the depth will do if far positions are tested too.
    pub(crate) fn is_deep(&self, kinds: &[Kind], complete: u64, has_far: bool) -> bool {
        self.complete_below > kinds.iter().map(min_depth).sum::<u64>() / (1 + u64::from(has_far))
            || complete >= MIN_COMPLETE_POSITIONS
    }

    /// Which positions they are: `all with a + b up to 20, and others with a up to 90 and b up to 85`.
    pub fn describe(&self, parameters: &[Parameter]) -> String {
        let Some(reaches) = self.reaches(parameters) else {
            return if self.samples > 0 && !self.is_of_problem {
                "the file's samples"
            } else {
                "all that there are"
            }
            .into();
        };
        let complete = self.complete(parameters);
        if self.is_of_problem {
            return format!("inputs that keep the constraints, with {reaches}");
        }
        let has_others =
            self.largest >= self.complete_below || !self.letters.is_subset(&self.first_letters);
        let solved = match (self.samples, complete) {
            (0, None) => format!("some with {reaches}"),
            (0, Some(complete)) if has_others => format!("{complete}, and others with {reaches}"),
            (0, Some(complete)) => complete,
            (samples, _) if samples == self.positions => {
                format!("the file's samples, with {reaches}")
            }
            (samples, Some(complete)) if !has_others => {
                format!("{complete}, with {} of the file's samples", grouped(samples))
            }
            (samples, complete) => {
                let complete = complete.map(|all| format!(" {all},")).unwrap_or_default();
                let samples = grouped(samples);
                format!("{samples} of the file's samples,{complete} and others, with {reaches}")
            }
        };
        match self.far {
            0 => solved,
            far => format!(
                "{solved}; it also agrees with the moves from {}",
                counted(far, "unsolved position")
            ),
        }
    }

    /// Those of the sizes that are complete.
    fn complete(&self, parameters: &[Parameter]) -> Option<String> {
        let size = grouped(self.complete_below.checked_sub(1)?.min(self.largest));
        let sum: Option<Vec<String>> = parameters.iter().map(size_of).collect();
        let all = match (parameters, sum) {
            ([only], _) if matches!(only.kind, Kind::Natural | Kind::Pool) => {
                format!("every {} up to {size}", only.name)
            }
            (_, Some(sum)) => format!("all with {} up to {size}", sum.join(" + ")),
            (_, None) => format!("all whose numbers and lengths add up to at most {size}"),
        };
        Some(match parameters.iter().any(|each| each.kind.has_text()) {
            true => format!("{all} and characters from {}", in_words(&self.first_letters)),
            false => all,
        })
    }

    /// How far each argument goes, unless all are flags.
    fn reaches(&self, parameters: &[Parameter]) -> Option<String> {
        let reach = |(parameter, extent): (&Parameter, &Extent)| {
            let (name, number) = (&parameter.name, grouped(extent.number));
            Some(match &parameter.kind {
                Kind::Bool => return None,
                Kind::Str => format!("len({name}) up to {}", grouped(extent.length)),
                kind if kind.item().is_none() => format!("{name} up to {number}"),
                kind if kind.item().is_some_and(is_number) => {
                    format!("{name} of up to {} up to {number}", counted(extent.length, "number"))
                }
                _ => format!("{name} of up to {}", counted(extent.length, "item")),
            })
        };
        let letters = (!self.letters.is_empty())
            .then(|| format!("characters from {}", in_words(&self.letters)));
        let reaches = parameters.iter().zip(&self.extents).filter_map(reach).chain(letters);
        Some(listed(reaches, "and")).filter(|reaches| !reaches.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_says_what_is_complete_and_how_far_the_rest_goes() {
        let parameters =
            [Parameter::new("s", "s", Kind::Str), Parameter::new("k", "k", Kind::Natural)];
        let kind = Kind::Record(vec![Kind::Str, Kind::Natural]);
        let at = |text: &str, k| {
            let text = Value::List(text.chars().map(|c| Value::Int(c as i64)).collect());
            Value::List(vec![text, Value::Int(k)])
        };
        let mut coverage = Coverage { complete_below: 4, ..Coverage::new(&['a', 'b', 'c']) };
        coverage.include(&at("abc", 0), &kind);
        let complete = "all with len(s) + k up to 3 and characters from 'a' to 'c'";
        assert_eq!(coverage.describe(&parameters), complete);
        coverage.include(&at("dx", 1), &kind);
        let others = "others with len(s) up to 3, k up to 1 and characters from 'a' to 'd' and 'x'";
        assert_eq!(coverage.describe(&parameters), format!("{complete}, and {others}"));
    }
}
