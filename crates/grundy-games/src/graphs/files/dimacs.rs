//! The DIMACS formats: `p edge N M`, and then `e U V` for each edge or `a U V` for each arc.

use grundy_core::wording::abridged;
use grundy_core::{Budget, Error, Result, Source, Ticker};

use super::contest::Counted;
use super::lines::content;
use crate::graphs::graph::{Direction, Graph};

/// The lines that are not comments, as their first words.
fn lines(file: &Source) -> impl Iterator<Item = (usize, &str, [&str; 5])> {
    content(file).filter_map(|(number, line)| {
        let mut words = line.split_whitespace();
        let words = std::array::from_fn(|_| words.next().unwrap_or_default());
        (words[0] != "c").then_some((number, line, words))
    })
}

fn numbers(words: [&str; 2]) -> Option<[u64; 2]> {
    Some([words[0].parse().ok()?, words[1].parse().ok()?])
}

fn counts(words: [&str; 5]) -> Option<[u64; 2]> {
    let ["p", _, order, size, ""] = words else { return None };
    numbers([order, size])
}

pub(super) fn is_one(file: &Source) -> bool {
    lines(file).next().is_some_and(|(_, _, words)| counts(words).is_some())
}

pub(super) fn read(file: &Source, budget: &Budget) -> Result<Graph> {
    let (mut lines, mut ticker, mut direction) = (lines(file), Ticker::default(), None);
    let (first, [order, size]) =
        lines.next().and_then(|(line, _, words)| Some((line, counts(words)?))).unwrap_or_default();
    let mut graph =
        Counted::new(first, order, size, budget).map_err(|error| file.blame(first, error))?;
    for (line, text, words) in lines {
        ticker.tick(4, budget)?;
        let (ends, own) = match words {
            // This describes a vertex.
            ["n", _, _, "", _] => continue,
            ["a", from, to, _, ""] => ([from, to], Direction::OneWay),
            // The PACE challenges leave out the `e`.
            ["e", from, to, _, ""] | [from, to, "", ..] => ([from, to], Direction::TwoWay),
            _ => (["", ""], Direction::Unstated),
        };
        let ends = numbers(ends).filter(|_| *direction.get_or_insert(own) == own).ok_or_else(|| {
            Error::input(format!("`{}` is out of place in DIMACS", abridged(text.trim())))
                .with_help("after the `p` line, write either `e U V` for each edge or `a U V` for each arc")
        });
        ends.and_then(|ends| graph.add(ends, budget)).map_err(|error| file.blame(line, error))?;
    }
    graph.finish(file, direction.unwrap_or_default())
}
