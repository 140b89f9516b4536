//! A graph whose vertices are places.

use std::fmt;
use std::io::Read;

use grundy_core::Convention;

use super::vertices::Vertices;
use crate::arena::{self, Arena, Layout, item};

const KIND: u8 = 3;

/// The neighbours of each vertex.
#[derive(PartialEq)]
pub(super) struct Neighbours(pub(super) Vec<u128>);

impl Layout for Neighbours {
    fn open(&self, convention: Convention) -> Box<dyn Arena> {
        arena::open(Vertices::new(&self.0, arena::has_mirror_play(convention)), convention)
    }

    fn saved(&self) -> (u8, usize, Vec<u8>) {
        (KIND, self.0.len(), self.0.iter().flat_map(|set| set.to_le_bytes()).collect())
    }

    fn restored(kind: u8, count: usize, items: &mut dyn Read) -> Option<Self> {
        let is_within = |set: &u128| set.unbounded_shr(count as u32) == 0;
        let sets = (0..count).map(|_| item(items).map(u128::from_le_bytes).filter(is_within));
        (kind == KIND).then(|| sets.collect::<Option<_>>())?.map(Self)
    }
}

impl fmt::Display for Neighbours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "another graph, of order {}", self.0.len())
    }
}
