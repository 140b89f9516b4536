//! The games on graphs against their plain rules, and the ways to write a graph.

use grundy_core::{Result, Source};
use grundy_search::{AnyPosition, AnySolver, Search, TableQuery, Target, Want};
use proptest::prelude::*;

use super::families;
use crate::testing::{Plain, assert_agrees, budget, collected, convention, seeded};

type Edges = Vec<[u32; 2]>;

/// A position is a vertex and a set: of the vertices that are left, or in Hackenbush of the edges.
struct Rules<'a>(&'a str, &'a Edges);

impl Rules<'_> {
    fn beside(&self, vertex: u32) -> u64 {
        let ends = self.1.iter().flat_map(|&[a, b]| {
            [[a, b], [b, a]].into_iter().take(if self.0 == "token" { 1 } else { 2 })
        });
        ends.filter(|ends| ends[0] == vertex).fold(0, |all, ends| all | 1 << ends[1])
    }

    fn standing(&self, ground: u32, edges: u64) -> u64 {
        let (mut reached, mut standing) = (1u64 << ground, 0);
        for edge in (0..self.1.len()).flat_map(|_| places(edges)) {
            let ends = self.1[edge as usize].iter().fold(0, |all, end| all | 1 << end);
            if ends & reached != 0 {
                (reached, standing) = (reached | ends, standing | 1 << edge);
            }
        }
        standing
    }

    fn options(&self, &(at, set): &(u32, u64)) -> Vec<(u32, u64)> {
        let ends = |edge: u32| self.1[edge as usize].iter().fold(0u64, |all, end| all | 1 << end);
        let is_first =
            |&edge: &u32| places(set).find(|&other| ends(other) == ends(edge)) == Some(edge);
        let taking = |vertex: u32| (0, set & !(self.beside(vertex) | 1 << vertex));
        let cutting = |edge: u32| (at, self.standing(at, set ^ 1 << edge));
        match self.0 {
            "node-kayles" => places(set).map(taking).collect(),
            "geography" => places(set & self.beside(at)).map(|to| (to, set ^ 1 << to)).collect(),
            "token" => places(self.beside(at)).map(|to| (to, 0)).collect(),
            _ => places(set).filter(is_first).map(cutting).collect(),
        }
    }

    fn start(&self, order: u32, root: u32) -> (u32, u64) {
        match self.0 {
            "hackenbush" => (root, self.standing(root, (1 << self.1.len()) - 1)),
            "node-kayles" => (0, (1 << order) - 1),
            _ => (root, !(1 << root)),
        }
    }
}

fn places(set: u64) -> impl Iterator<Item = u32> {
    crate::arena::members(set.into()).map(|place| place as u32)
}

fn open(
    game: &str,
    is_misere: bool,
    position: &str,
    file: &str,
) -> Result<(Box<dyn AnySolver>, AnyPosition)> {
    let entry = crate::CATALOGUE.iter().find(|entry| entry.name == game).unwrap();
    let mut solver = (entry.open)(None, convention(is_misere), &budget())?;
    let arguments = solver.notation().unwrap().arguments(
        position,
        &|path| Ok(Source::file(path, file.into())),
        &budget(),
    )?;
    let at = solver.start(&arguments, &budget())?;
    Ok((solver, at))
}

fn written(order: u32, edges: &Edges) -> String {
    (0..order)
        .map(|vertex| format!("{vertex}\n"))
        .chain(edges.iter().map(|[a, b]| format!("{a} {b}\n")))
        .collect()
}

fn compare(game: &str, is_misere: bool, order: u32, edges: &Edges) {
    let position = if game == "node-kayles" { "edges:@graph" } else { "edges:@graph 0" };
    let (mut solver, at) = open(game, is_misere, position, &written(order, edges)).unwrap();
    let rules = Rules(game, edges);
    let options = |at: &(u32, u64)| rules.options(at);
    let mut search = Search::new(Plain(&options), convention(is_misere));
    assert_agrees((&mut *solver, &at), (&mut search, rules.start(order, 0)));
}

fn graph(most_order: u32, most_edges: usize) -> impl Strategy<Value = (u32, Edges)> {
    (1..=most_order).prop_flat_map(move |order| {
        (Just(order), prop::collection::vec([0..order, 0..order], 0..=most_edges))
    })
}

/// Ears of random lengths, which make long rings with much hanging from them.
fn ears() -> impl Strategy<Value = (u32, Edges)> {
    prop::collection::vec(
        (any::<u32>(), prop::option::of(any::<u32>()), prop_oneof![4 => 0u32..4, 1 => 50u32..90]),
        1..14,
    )
    .prop_map(|ears| {
        let (mut order, mut edges) = (1, Vec::new());
        for (from, to, length) in ears {
            let path: Vec<u32> = [from % order]
                .into_iter()
                .chain(order..order + length)
                .chain(to.map(|to| to % order))
                .collect();
            edges.extend(path.windows(2).map(|pair| [pair[0], pair[1]]));
            order += length;
        }
        (order, edges)
    })
}

proptest! {
    #![proptest_config(seeded(75, 250))]

    #[test]
    fn node_kayles_agrees_with_search((order, edges) in graph(13, 24), is_misere: bool) {
        compare("node-kayles", is_misere, order, &edges);
    }

    #[test]
    fn geography_agrees_with_search((order, edges) in graph(14, 26), is_misere: bool) {
        compare("geography", is_misere, order, &edges);
    }

    #[test]
    fn token_agrees_with_search((order, edges) in graph(12, 18), is_misere: bool) {
        compare("token", is_misere, order, &edges);
    }

    #[test]
    fn hackenbush_agrees_with_search((order, edges) in graph(8, 11), is_misere: bool) {
        compare("hackenbush", is_misere, order, &edges);
    }

    #[test]
    fn cuts_to_a_value_are_those_of_trying_each((order, edges) in ears(), pick: prop::sample::Index) {
        let (mut solver, at) = open("hackenbush", false, "edges:@graph 0", &written(order, &edges)).unwrap();
        let moves: Vec<_> = solver.moves(&at, usize::MAX, &budget()).unwrap().collect();
        let values: Vec<_> = moves.iter().map(|found| solver.decide(&found.to, Want::Value, &budget()).unwrap().value.unwrap()).collect();
        for wanted in [Some(&0u32.into()), values.get(pick.index(values.len().max(1)))].into_iter().flatten() {
            let plain = moves.iter().zip(&values).filter(|&(_, value)| value == wanted).map(|(found, _)| found.clone());
            prop_assert_eq!(collected(|visit| solver.moves_to(&at, Target::Value(wanted), &budget(), visit)), Vec::from_iter(plain));
        }
    }
}

#[test]
fn graphs_with_many_symmetries_agree_with_search() {
    for name in [
        "path:12",
        "cycle:12",
        "cycle:15",
        "complete:7",
        "grid:4x4",
        "grid:2x9",
        "queens:6",
        "queens:4x7",
        "petersen:5,2",
        "petersen:8,3",
    ] {
        let graph = families::build(name, &budget()).unwrap();
        for is_misere in [false, true] {
            compare("node-kayles", is_misere, graph.order as u32, &graph.edges);
        }
    }
}

/// The values of paths are those of Dawson's chess, which have period 34 from 52 (Guy and Smith).
#[test]
fn vertices_past_one_word_keep_the_period_of_paths() {
    let value = |order: u32| {
        let (mut solver, at) = open("node-kayles", false, &format!("path:{order}"), "").unwrap();
        solver.decide(&at, Want::Value, &budget()).unwrap().value.unwrap()
    };
    assert_eq!([value(94), value(128), value(97)], [value(60), value(60), value(63)]);
}

#[test]
fn families_have_their_sizes() {
    for (name, order, size) in [
        ("path:5", 5, 4),
        ("cycle:5", 5, 5),
        ("complete:5", 5, 10),
        ("GRID:3x7", 21, 32),
        ("queens:8", 64, 728),
        ("petersen:7,2", 14, 21),
        ("path:0", 0, 0),
        ("queens:3x1", 3, 3),
    ] {
        let graph = families::build(name, &budget()).unwrap();
        assert_eq!((graph.order, graph.edges.len()), (order, size), "{name}");
    }
}

#[test]
fn a_table_that_is_stopped_counts_the_rows_of_all_its_graphs() {
    for (game, position, text, progress) in [
        ("node-kayles", "path:1", "path:1..5", "3 of 5 rows"),
        ("token", "path:1 0", "grid:3x4", "3 of 12 rows"),
        ("token", "path:1 0", "path:2..3 0..1", "3 of 4 rows"),
        ("token", "path:1 0", "path:2..3", "3 rows"),
    ] {
        let (mut solver, _) = open(game, false, position, "").unwrap();
        let (budget, mut rows) = (budget(), 0);
        let ranges = solver.notation().unwrap().ranges(text, &|_| unreachable!(), &budget).unwrap();
        let stopped = solver.table(&ranges, TableQuery::default(), &budget, &mut |_| {
            rows += 1;
            if rows == 3 {
                budget.cancel();
            }
            Ok(())
        });
        assert_eq!(stopped.unwrap_err().to_string(), format!("interrupted after {progress}"));
    }
}
