//! Which two columns under a header hold the ends of an edge.

use grundy_formats::sheet::{Cells, column_key, is_index_column};
use itertools::Itertools;

/// How many columns are looked at.
const MAX_COLUMNS: usize = 64;

/// The words that name the two ends of an edge.
const STARTS: &str = "source src from start origin parent tail begin departure";
const ENDS: &str = "target tgt dst destination dest to end child head sink arrival";
/// Names that say so only together.
const PAIRS: [[&str; 2]; 3] = [["u", "v"], ["i", "j"], ["row", "col"]];
/// What describes an edge.
const ATTRIBUTES: &str = "weight w wt cost length len distance dist capacity label type value data \
    count score time timestamp date year km color colour note notes remarks comment";

fn is_attribute(key: &str) -> bool {
    ATTRIBUTES.split_whitespace().any(|word| word == key)
}

/// The names of a row's columns, without case or punctuation.
pub(super) struct Columns(Vec<String>);

impl Columns {
    pub(super) fn of(cells: &Cells) -> Self {
        Self(cells.iter().take(MAX_COLUMNS).map(column_key).collect())
    }

    fn find(&self, key: &str) -> Option<usize> {
        self.0.iter().position(|own| own == key)
    }

    /// The pairs that are named as a start and an end, such as `src` and `dst`, each with what else
    /// both names say: `nodeid` for `FromNodeId` and `ToNodeId`.
    fn by_roles(&self) -> Vec<([usize; 2], &str)> {
        let with = |words: &'static str| {
            self.0.iter().enumerate().flat_map(move |(column, key)| {
                let rests = words
                    .split(' ')
                    .flat_map(|word| [key.strip_prefix(word), key.strip_suffix(word)]);
                rests.flatten().map(move |rest| (column, rest))
            })
        };
        let mut pairs = Vec::new();
        for (start, rest) in with(STARTS).filter(|(_, rest)| !is_attribute(rest)) {
            let ends = with(ENDS).filter(|&(end, other)| end != start && other == rest);
            pairs.extend(ends.map(|(end, _)| ([start, end], rest)));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// The pairs that are named as the first and the last of two, such as `Node 1` and `Node 2`.
    fn by_numbers(&self) -> impl Iterator<Item = [usize; 2]> {
        self.0.iter().enumerate().filter_map(|(column, key)| {
            let partner = |[one, two, three]: [&str; 3]| {
                let stem =
                    key.strip_suffix(one).filter(|stem| stem.contains(char::is_alphabetic))?;
                let is_of_two =
                    self.find(&format!("{stem}{three}")).is_none() && !is_attribute(stem);
                self.find(&format!("{stem}{two}")).filter(|_| is_of_two)
            };
            let other = [["1", "2", "3"], ["a", "b", "c"], ["0", "1", "2"]]
                .into_iter()
                .find_map(partner)?;
            Some([column, other])
        })
    }

    fn by_convention(&self) -> impl Iterator<Item = [usize; 2]> {
        PAIRS.into_iter().filter_map(|[from, to]| Some([self.find(from)?, self.find(to)?]))
    }

    pub(super) fn has_roles(&self) -> bool {
        !self.by_roles().is_empty()
    }

    pub(super) fn are_numbered(&self) -> bool {
        self.by_numbers().next().is_some()
    }

    pub(super) fn are_conventional(&self) -> bool {
        self.by_convention().next().is_some()
    }

    /// The columns that are neither a data frame's index nor an attribute.
    pub(super) fn candidates(&self) -> Vec<usize> {
        let is_explained =
            |key: &str| matches!(key, "" | "unnamed0" | "index") || is_attribute(key);
        (0..self.0.len()).filter(|&column| !is_explained(&self.0[column])).collect()
    }

    /// The ends, unless two other columns might be them just as well.
    pub(super) fn ends(&self) -> Option<[usize; 2]> {
        let (roles, candidates) = (self.by_roles(), self.candidates());

        let plain = roles.iter().filter(|(_, rest)| rest.is_empty()).map(|&(pair, _)| pair);
        let named = roles
            .iter()
            .map(|&(pair, _)| pair)
            .chain(self.by_numbers())
            .chain(self.by_convention());
        // Ends come early. In `node,neighbour1,neighbour2`, the pair is not they.
        let comes_first = |pair: &[usize; 2]| {
            let mut before = candidates.iter().take_while(|column| !pair.contains(column));
            before.all(|&column| is_index_column(&self.0[column]))
        };
        let plain = plain.exactly_one().ok();
        plain
            .or_else(|| named.exactly_one().ok().filter(comes_first))
            .or_else(|| candidates.iter().copied().collect_array())
    }

    /// The column in which Gephi says whether an edge is directed.
    pub(super) fn kind(&self) -> Option<usize> {
        self.find("type")
    }
}
