//! The value of a picture, and what each cut makes of it, from one depth-first search.
//!
//! By the fusion principle, a *block* of vertices that no one cut separates is a single vertex with a loop
//! for each of its edges. By the colon principle, a bridge is worth one more than what it carries.

use grundy_core::{Budget, Reservation, Result, Ticker};
use itertools::Itertools;

use super::stalks::Stalks;
use crate::graphs::graph::Adjacency;

const NONE: u32 = u32::MAX;

/// A vertex that stands, with the edge by which the search came to it. They are numbered as they are met.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    edge: u32,
    /// How many chords pass over that edge. It is a bridge if none does.
    chords: u32,
    /// The xor of what is in its subtree and its block: 1 for each edge, and each bridge's worth.
    value: u32,
}

/// An edge that is not in the tree, by its node further from the ground and its nearer one.
#[derive(Clone, Copy)]
struct Chord {
    far: u32,
    near: u32,
    edge: u32,
}

pub(super) struct Picture {
    nodes: Vec<Node>,
    chords: Vec<Chord>,
    _held: Reservation,
}

impl Picture {
    /// `edges` is how many there were, and `cut` is sorted.
    pub(super) fn new(
        adjacency: &Adjacency,
        edges: usize,
        ground: u32,
        cut: &[u32],
        budget: &Budget,
    ) -> Result<Self> {
        let held = Reservation::new(96 * adjacency.order() + 40 * edges, budget)?;
        let (mut numbers, mut ticker) = (vec![NONE; adjacency.order()], Ticker::default());
        let (mut nodes, mut chords) = (vec![Node { edge: NONE, ..Node::default() }], Vec::new());
        let mut path = vec![(0, adjacency.from(ground).iter())];
        numbers[ground as usize] = 0;
        while let Some((own, arcs)) = path.last_mut() {
            ticker.tick(1, budget)?;
            let (own, fresh) = (*own, nodes.len() as u32);
            match arcs.next().map(|arc| (arc, numbers[arc.to as usize])) {
                None => drop(path.pop()),
                Some((arc, _))
                    if arc.edge == nodes[own as usize].edge
                        || cut.binary_search(&arc.edge).is_ok() => {}
                Some((arc, NONE)) => {
                    numbers[arc.to as usize] = fresh;
                    nodes.push(Node { parent: own, edge: arc.edge, ..Node::default() });
                    path.push((fresh, adjacency.from(arc.to).iter()));
                }
                Some((arc, near)) => {
                    chords.extend((near <= own).then_some(Chord { far: own, near, edge: arc.edge }))
                }
            }
        }
        for &Chord { far, near, .. } in &chords {
            nodes[far as usize].value ^= 1;
            nodes[far as usize].chords = nodes[far as usize].chords.wrapping_add(1);
            nodes[near as usize].chords = nodes[near as usize].chords.wrapping_sub(1);
        }
        for own in (1..nodes.len()).rev() {
            let Node { parent, chords, value, .. } = nodes[own];
            let parent = &mut nodes[parent as usize];
            parent.chords = parent.chords.wrapping_add(chords);
            parent.value ^= if chords == 0 { value + 1 } else { value ^ 1 };
        }
        Ok(Self { nodes, chords, _held: held })
    }

    pub(super) fn value(&self) -> u32 {
        self.nodes[0].value
    }

    /// The edges that stand, in rising order.
    pub(super) fn edges(&self) -> Vec<u32> {
        let tree = self.nodes[1..].iter().map(|node| node.edge);
        tree.chain(self.chords.iter().map(|chord| chord.edge)).sorted_unstable().collect()
    }

    /// The edges whose cut leaves this value, in rising order.
    pub(super) fn cuts_to(&self, value: u32, budget: &Budget) -> Result<Vec<u32>> {
        let (nodes, mut cuts) = (&self.nodes, Vec::new());
        // For each node, by what xor the value of its block has to change, if any change will do.
        let mut changes = vec![Some(self.value() ^ value); nodes.len()];
        for (own, node) in nodes.iter().enumerate().skip(1) {
            changes[own] = changes[node.parent as usize];
            if node.chords == 0 {
                let worth = changes[own].map(|change| change ^ (node.value + 1));
                cuts.extend((worth == Some(0)).then_some(node.edge));
                changes[own] = worth.and_then(|worth| Some(worth.checked_sub(1)? ^ node.value));
            }
        }
        let (mut stalks, mut ticker) =
            (Stalks::new(nodes.len() + self.chords.len()), Ticker::default());
        let mut is_lone = vec![true; self.chords.len()];
        self.for_each_ring(budget, |ring, chord| {
            ticker.tick(ring.len(), budget)?;
            chord.into_iter().for_each(|chord| is_lone[chord] = false);
            let Some(change) = changes[ring[0]] else { return Ok(()) };
            let (top, bottom) = (nodes[ring[0]].value, nodes[ring[ring.len() - 1]].value);
            let mut edges: Vec<u32> = ring.iter().map(|&own| nodes[own].edge).collect();
            let mut beads: Vec<u32> = ring
                .windows(2)
                .map(|pair| nodes[pair[0]].value ^ nodes[pair[1]].value ^ 1)
                .collect();
            // Without a chord in the ring, what is past its last edge is part of the bead at the ground.
            let fused = chord.map_or(top ^ bottom ^ 1, |chord| {
                edges.push(self.chords[chord].edge);
                beads.push(bottom ^ 1);
                top ^ 1
            });
            let before = stalks.beginnings(&beads);
            beads.reverse();
            let after = stalks.beginnings(&beads);
            let left = before.iter().zip(after.iter().rev()).map(|(one, other)| one ^ other);
            cuts.extend(
                edges
                    .into_iter()
                    .zip(left)
                    .filter(|&(_, left)| left ^ fused == change)
                    .map(|(edge, _)| edge),
            );
            Ok(())
        })?;
        let lone = self
            .chords
            .iter()
            .zip(is_lone)
            .filter(|&(chord, is_lone)| is_lone && changes[chord.far as usize] == Some(1));
        cuts.extend(lone.map(|(chord, _)| chord.edge));
        cuts.sort_unstable();
        Ok(cuts)
    }

    /// Visits each *ring*: a largest set of edges of which any cut makes the others bridges. Those are
    /// tree edges with the same chords over them, nearest the ground first, and that chord if it is alone.
    fn for_each_ring(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(&[usize], Option<usize>) -> Result<()>,
    ) -> Result<()> {
        let (nodes, shortest) = (&self.nodes, self.shortest_chords(budget)?);
        // For each count of chords, the last node on the way from the ground that has it.
        let (mut latest, mut path) = (vec![NONE; self.chords.len() + 1], Vec::<(u32, u32)>::new());
        let (mut next, mut is_first) = (vec![NONE; nodes.len()], vec![true; nodes.len()]);
        for (own, node) in (0..).zip(nodes).skip(1) {
            while let Some((left, before)) = path.pop_if(|(last, _)| *last != node.parent) {
                latest[nodes[left as usize].chords as usize] = before;
            }
            let above = std::mem::replace(&mut latest[node.chords as usize], own);
            path.push((own, above));
            // If every chord over this edge passes over that one too, they have the same.
            if node.chords > 0
                && above != NONE
                && self.chords[shortest[own as usize] as usize].near < above
            {
                (next[above as usize], is_first[own as usize]) = (own, false);
            }
        }
        for first in (1..nodes.len()).filter(|&own| is_first[own] && nodes[own].chords > 0) {
            let ring: Vec<usize> = std::iter::successors(Some(first), |&own| {
                (next[own] != NONE).then(|| next[own] as usize)
            })
            .collect();
            visit(&ring, (nodes[first].chords == 1).then(|| shortest[first] as usize))?;
        }
        Ok(())
    }

    /// For each tree edge, the chord over it whose near end is furthest from the ground.
    fn shortest_chords(&self, budget: &Budget) -> Result<Vec<u32>> {
        let (mut order, mut ticker) =
            (Vec::from_iter(0..self.chords.len() as u32), Ticker::default());
        order.sort_unstable_by_key(|&chord| !self.chords[chord as usize].near);
        // Each node leads to the nearest one towards the ground whose edge has no chord yet.
        let (mut shortest, mut skip) =
            (vec![NONE; self.nodes.len()], Vec::from_iter(0..self.nodes.len() as u32));
        for chord in order {
            let Chord { far: mut own, near, .. } = self.chords[chord as usize];
            while own > near {
                ticker.tick(1, budget)?;
                let above = skip[own as usize];
                if above == own {
                    (shortest[own as usize], skip[own as usize]) =
                        (chord, self.nodes[own as usize].parent);
                } else {
                    skip[own as usize] = skip[above as usize];
                }
                own = skip[own as usize];
            }
        }
        Ok(shortest)
    }
}
