//! Which names of the input a game or a function takes, and the way from its arguments back to a case.

use grundy_core::wording::{listed, nearest};
use grundy_core::{Budget, Datum, Error, Kind, Parameter, Result};
use num_bigint::BigInt;

use crate::layout::{Case, Layout};
use crate::walk::{Filler, if_valid};

/// For each argument, the place of its name in the input, and the kind that it is passed as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding(pub(crate) Vec<(usize, Kind)>);

impl Binding {
    /// The arguments for a case.
    pub fn arguments(&self, case: &Case) -> Vec<Datum> {
        self.0.iter().map(|(place, _)| case[*place].clone()).collect()
    }
}

/// Whether every value of one kind is also one of the other.
fn suits(given: &Kind, wanted: &Kind, is_distinct: bool) -> bool {
    match (given, wanted) {
        (Kind::Natural, Kind::Signed | Kind::Pool) => true,
        (Kind::Row(_), Kind::Set(_)) if !is_distinct => false,
        (Kind::Row(item), _) => wanted.item().is_some_and(|wanted| suits(item, wanted, false)),
        (Kind::Record(given), Kind::Record(wanted)) => {
            given.len() == wanted.len()
                && given.iter().zip(wanted).all(|(given, wanted)| suits(given, wanted, false))
        }
        _ => given == wanted,
    }
}

fn annotation(kind: &Kind) -> String {
    match kind {
        Kind::Signed => "Signed".into(),
        Kind::Str => "str".into(),
        Kind::Row(item) => format!("tuple[{}, ...]", annotation(item)),
        Kind::Record(fields) => {
            format!("tuple[{}]", Vec::from_iter(fields.iter().map(annotation)).join(", "))
        }
        _ => "int".into(),
    }
}

impl Layout {
    /// The names of the input, apart from the numbers that the length of a row or a word gives away.
    pub fn essentials(&self) -> Vec<Parameter> {
        let is_length = |place: usize| {
            self.entries
                .iter()
                .filter_map(|entry| entry.length())
                .any(|length| length.reads == [place])
        };
        let places = (0..self.names.len())
            .filter(|&place| !self.entries[place].is_size || !is_length(place));
        places.map(|place| self.names[place].clone()).collect()
    }

    /// The name of the input that is so called, with its kind.
    pub fn parameter(&self, name: &str) -> Result<&Parameter> {
        let names = || self.names.iter().map(|each| each.name.as_str());
        self.names.iter().find(|each| each.name == name).ok_or_else(|| {
            let help = match nearest(name, names()).filter(|_| name.len() > 1) {
                Some(likely) => format!("the input has `{likely}`; give both one name"),
                None => format!(
                    "give it the name of {}, or rename that in `input`",
                    listed(names().map(|name| format!("`{name}`")), "or")
                ),
            };
            Error::input(format!("the parameter `{name}` is not a name of the input"))
                .with_help(help)
        })
    }

    /// Gives each parameter the input's value of the same name.
    pub fn bind(&self, parameters: &[Parameter]) -> Result<Binding> {
        let bound = |wanted: &Parameter| {
            let Parameter { name, kind, .. } = self.parameter(&wanted.name)?;
            let place = self.names.iter().position(|each| each.name == *name).unwrap_or_default();
            let is_distinct =
                self.entries[place].domain().is_some_and(|domain| domain.order.is_distinct);
            if suits(kind, &wanted.kind, is_distinct) {
                return Ok((place, wanted.kind.clone()));
            }
            Err(Error::input(format!(
                "the parameter `{name}` cannot take all that the input's `{name}` may be"
            ))
            .with_help(format!("it needs the type `{}`", annotation(kind))))
        };
        parameters.iter().map(bound).collect::<Result<_>>().map(Binding)
    }

    /// A case that has these arguments, or the constraint that they break. A count that is left out
    /// follows from a length. Any other number is then tried at the ends of its range.
    pub fn case_of(&self, binding: &Binding, arguments: &[Datum], budget: &Budget) -> Result<Case> {
        let mut given: Vec<Option<&Datum>> = vec![None; self.entries.len()];
        binding.0.iter().zip(arguments).for_each(|((place, _), value)| given[*place] = Some(value));
        let mut sizes = vec![None; given.len()];
        for place in
            (0..given.len()).filter(|&place| given[place].is_none() && self.entries[place].is_size)
        {
            sizes[place] = self.size_from_lengths(place, &given, budget)?;
        }
        given.iter_mut().zip(&sizes).for_each(|(known, size)| *known = known.or(size.as_ref()));
        let lowest = self.walk(&mut Filler::<false>(0), &given, budget);
        let top = |(entry, known): (&crate::layout::Entry, &Option<&Datum>)| {
            entry
                .as_number()
                .filter(|_| known.is_none() && !entry.is_size)
                .map(|own| own.widest.high.clone().into())
        };
        let tops: Vec<Option<Datum>> = self.entries.iter().zip(&given).map(top).collect();
        if lowest.is_ok() || tops.iter().all(Option::is_none) {
            return lowest;
        }
        given.iter_mut().zip(&tops).for_each(|(known, top)| *known = known.or(top.as_ref()));
        if_valid(self.walk(&mut Filler::<false>(0), &given, budget))?.map_or(lowest, Ok)
    }

    /// The value of a size that gives some row or word the length that it has.
    fn size_from_lengths(
        &self,
        place: usize,
        given: &[Option<&Datum>],
        budget: &Budget,
    ) -> Result<Option<Datum>> {
        let known = self
            .entries
            .iter()
            .zip(given)
            .enumerate()
            .filter_map(|(own, (entry, value))| Some((own, entry, (*value)?)));
        let mut sized = known.flat_map(|(own, entry, value)| {
            let record =
                value.as_list().and_then(<[Datum]>::first).filter(|_| !entry.fields().is_empty());
            let fields = record.map(|record| entry.expanded(record, own)).unwrap_or_default();
            let inner = entry
                .fields()
                .iter()
                .zip(fields)
                .map(|(field, value)| (field, value.as_ref().and_then(length_of)));
            [(entry, length_of(value))].into_iter().chain(inner)
        });
        let is_solvable = |reads: &[usize]| {
            reads.contains(&place)
                && reads
                    .iter()
                    .all(|&read| read == place || given.get(read).is_some_and(Option::is_some))
        };
        let found = sized.find_map(|(entry, length)| {
            entry.length().filter(|count| is_solvable(&count.reads)).zip(length)
        });
        let Some((count, length)) = found else { return Ok(None) };
        if count.as_name().is_some() {
            return Ok(Some(length.into()));
        }
        let is_read = |own: usize| count.reads.contains(&own);
        let mut names: Vec<Datum> = (0..given.len())
            .map(|own| given[own].filter(|_| is_read(own)).cloned().unwrap_or(0.into()))
            .collect();
        // A count rises with its size.
        let (mut low, mut high) = (0, 4 * length + 4);
        while low < high {
            names[place] = low.midpoint(high).into();
            match if_valid(count.at(&names, budget))?
                .is_some_and(|count| count < BigInt::from(length))
            {
                true => low = low.midpoint(high) + 1,
                false => high = low.midpoint(high),
            }
        }
        Ok(Some(low.into()))
    }
}

fn length_of(value: &Datum) -> Option<usize> {
    if let Datum::Str(word) = value {
        Some(word.chars().count())
    } else {
        value.as_list().map(<[Datum]>::len)
    }
}
