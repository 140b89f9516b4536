//! A graph as it was given, and the lists of neighbours that games make of it.

use grundy_core::wording::{abridged, grouped, nearest};
use grundy_core::{Budget, Datum, Error, Reservation, Result, Ticker};
use itertools::Itertools;

use super::canonical::canonical;
use super::names::{NameList, Names};

/// The most vertices, and the most edges.
pub(super) const MAX_ITEMS: usize = 50_000_000;

/// What the source of a graph says about the way that its edges lead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Direction {
    /// A game that needs directions takes each edge from its first end to its second.
    #[default]
    Unstated,
    /// They are arrows, which a game without directions cannot take.
    OneWay,
    TwoWay,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    /// How many vertices there are.
    pub(super) order: usize,
    /// From and to, with any loops and repeats.
    pub(super) edges: Vec<[u32; 2]>,
    pub(super) direction: Direction,
    /// The number of columns, if the vertices are the squares of a board.
    pub(super) columns: Option<usize>,
    /// None where vertices are named by their numbers.
    names: Names,
    /// The name of vertex 0, where they are.
    pub(super) first_number: u32,
    held: Reservation,
}

fn too_large() -> Error {
    Error::input("the graph is too large")
        .with_help(format!("the limit is {} vertices, and as many edges", grouped(MAX_ITEMS)))
        .past_limit()
}

impl Graph {
    /// Vertices numbered from 0, and room for so many edges.
    pub(super) fn numbered(order: u128, edges: u128, budget: &Budget) -> Result<Self> {
        if order.max(edges) > MAX_ITEMS as u128 {
            return Err(too_large());
        }
        let mut graph = Self { order: order as usize, ..Self::default() };
        graph.held.make_room(&mut graph.edges, edges as usize, budget)?;
        Ok(graph)
    }

    /// Adds the edge between each two names, and any new vertices. A pair whose second name is empty
    /// is a lone vertex.
    pub(super) fn add_rows(&mut self, rows: &NameList, budget: &Budget) -> Result<()> {
        let vertices = self.names.intern(rows, budget)?;
        self.order = self.names.len();
        if self.order > MAX_ITEMS {
            return Err(too_large());
        }
        let mut edges = vertices.as_chunks().0.iter().filter_map(|&[from, to]| Some([from?, to?]));
        edges.try_for_each(|edge| self.add_edge(edge, budget))
    }

    pub(super) fn add_edge(&mut self, edge: [u32; 2], budget: &Budget) -> Result<()> {
        if self.edges.len() == MAX_ITEMS {
            return Err(too_large());
        }
        self.held.make_room(&mut self.edges, 1, budget)?;
        self.edges.push(edge);
        Ok(())
    }

    /// The names that a file gave the vertices.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter()
    }

    fn is_numbered(&self) -> bool {
        self.names.len() == 0
    }

    pub(super) fn name(&self, vertex: u32) -> String {
        match self.is_numbered() {
            true => (vertex + self.first_number).to_string(),
            false => self.names.get(vertex).into(),
        }
    }

    /// A vertex as JSON shows it: a number where its name is one.
    pub(super) fn datum(&self, vertex: u32) -> Datum {
        let name = self.name(vertex);
        name.parse::<i64>()
            .ok()
            .filter(|number| number.to_string() == name)
            .map_or(Datum::Str(name), Datum::from)
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        if !self.is_numbered() {
            return self.names.find(name).or_else(|| self.names.find(&canonical(name)));
        }
        let number = u32::try_from(grundy_core::number::natural(name).ok()?).ok()?;
        number.checked_sub(self.first_number).filter(|&vertex| (vertex as usize) < self.order)
    }

    pub(super) fn vertex(&self, name: &str) -> Result<u32> {
        self.find(name).ok_or_else(|| {
            let help = match nearest(name, self.names().take(10_000)) {
                _ if self.order == 0 => "it has no vertices".into(),
                _ if self.is_numbered() => format!(
                    "its vertices are {} to {}",
                    self.name(0),
                    self.name(self.order as u32 - 1)
                ),
                Some(likely) if name.parse::<i64>().is_err() => {
                    format!("did you mean `{}`?", abridged(likely))
                }
                _ => format!("its vertices are {}", abridged(self.names().take(50).join(", "))),
            };
            Error::input(format!("the graph has no vertex `{}`", abridged(name))).with_help(help)
        })
    }

    /// Each edge both ways, with its place.
    pub(super) fn both_ways(&self) -> impl Iterator<Item = (u32, Arc)> + Clone {
        let both = |(edge, &[a, b]): (u32, &[u32; 2])| {
            [(a, Arc { to: b, edge }), (b, Arc { to: a, edge })]
        };
        (0..).zip(&self.edges).flat_map(both)
    }
}

/// An edge, seen from one end.
#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub(super) to: u32,
    pub(super) edge: u32,
}

/// The arcs from each vertex, in the order in which they were given.
pub(super) struct Adjacency {
    starts: Vec<u32>,
    arcs: Vec<Arc>,
    _held: Reservation,
}

impl Adjacency {
    pub(super) fn new(
        order: usize,
        arcs: impl Iterator<Item = (u32, Arc)> + Clone,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut held, mut ticker) =
            (Reservation::new(4 * (order + 2), budget)?, Ticker::default());
        let mut starts = vec![0; order + 2];
        for (from, _) in arcs.clone() {
            ticker.tick(1, budget)?;
            starts[from as usize + 2] += 1;
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        held.grow(size_of::<Arc>() * starts[order + 1] as usize, budget)?;
        let mut sorted = vec![Arc::default(); starts[order + 1] as usize];
        for (from, arc) in arcs {
            ticker.tick(1, budget)?;
            sorted[starts[from as usize + 1] as usize] = arc;
            starts[from as usize + 1] += 1;
        }
        Ok(Self { starts, arcs: sorted, _held: held })
    }

    pub(super) fn order(&self) -> usize {
        self.starts.len() - 2
    }

    #[inline]
    pub(super) fn from(&self, vertex: u32) -> &[Arc] {
        &self.arcs[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// Where the arcs from a vertex lead, each place once and in rising order.
    pub(super) fn targets(&self, vertex: u32) -> Vec<u32> {
        self.from(vertex).iter().map(|arc| arc.to).sorted_unstable().dedup().collect()
    }
}
