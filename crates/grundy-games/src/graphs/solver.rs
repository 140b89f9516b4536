//! What all the games on graphs share: how positions are written, and tables.
//!
//! A position is the name of its graph, a vertex, and the choices that have been made since.

use grundy_core::wording::abridged;
use grundy_core::words::unquoted;
use grundy_core::{
    Budget, Datum, Error, Kind, Parameter, Range, Result, Signature, for_each_in_box, number,
};
use grundy_formats::FileName;
use grundy_search::{
    Files, GameSolver, Move, Moves, Notation, Position, Resumable, RowSink, TableQuery, Verdict,
    Want, first_move, tabulate_one,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cache::GraphCache;
use super::families;
use super::graph::Direction;
use super::rules::{Play, Rules};
use crate::visit::Visit;

impl Play {
    fn position(&self) -> Position {
        let chosen = self.chosen.iter().copied().collect();
        Position(Datum::List(vec![Datum::Str(self.name.to_string()), self.root.into(), chosen]))
    }

    fn to_move<R: Rules>(&self, choice: u32) -> Move {
        Move { text: R::describe(&self.graph, choice).0, to: self.after::<R>(choice).position() }
    }
}

/// The name, the root and the choices.
fn fields(position: &Position) -> (&str, u32, Vec<u32>) {
    match position.0.as_list() {
        Some([Datum::Str(name), root, chosen]) => (
            name,
            root.as_u64().unwrap_or(0) as u32,
            chosen.naturals().filter_map(ToPrimitive::to_u32).collect(),
        ),
        _ => ("", 0, Vec::new()),
    }
}

pub(super) struct OnGraph<R> {
    rules: R,
    cache: GraphCache,
    signature: Signature,
}

impl<R: Rules> OnGraph<R> {
    pub(super) fn open(rules: R) -> Result<Box<dyn GameSolver>> {
        let root = R::ROOT.map(|noun| Parameter::new("vertex", noun, Kind::Str));
        let signature = Signature {
            parameters: [Parameter::new("graph", "graph", Kind::Str)]
                .into_iter()
                .chain(root)
                .collect(),
            example: if R::ROOT.is_some() { "grid:3x4 0" } else { "grid:3x4" }.into(),
            has_notation: true,
            ..Signature::default()
        };
        Ok(Box::new(Self { rules, cache: GraphCache::default(), signature }))
    }

    fn play(&mut self, position: &Position, budget: &Budget) -> Result<Play> {
        let (name, root, chosen) = fields(position);
        Ok(Play { name: name.into(), graph: self.cache.get(name, budget)?, root, chosen })
    }

    /// The name of the graph, which it has then read, and the text that follows.
    fn read<'a>(
        &mut self,
        text: &'a str,
        files: &Files<'_>,
        budget: &Budget,
    ) -> Result<(&'a str, &'a str)> {
        let quoted =
            ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
        let (name, rest) =
            quoted.or_else(|| text.split_once(char::is_whitespace)).unwrap_or((text, ""));
        if name.is_empty() {
            return Err(Error::input("the graph is missing").with_help(families::HELP));
        }
        self.cache.load(name, files, budget)?;
        if R::ROOT.is_none() && !rest.trim().is_empty() {
            drop(graphs(name)?);
            return Err(Error::input(format!(
                "unexpected `{}` after the graph",
                abridged(rest.trim())
            ))
            .with_help("this game has no start vertex"));
        }
        Ok((name, unquoted(rest.trim())))
    }

    fn choices_to(
        &mut self,
        position: &Position,
        value: Option<&BigUint>,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        let play = self.play(position, budget)?;
        self.rules.choices_to(&play, value, budget, &mut |choice| visit(play.to_move::<R>(choice)))
    }
}

/// The names of the graphs that a file's name, or a family with ranges of sizes, stands for.
fn graphs(name: &str) -> Result<Box<dyn ExactSizeIterator<Item = String>>> {
    Ok(match FileName::parse(name) {
        Some(_) => Box::new(std::iter::once(name.to_owned())),
        None => Box::new(families::members(name)?),
    })
}

fn text_of(argument: &Datum) -> String {
    if let Datum::Str(text) = argument { text.clone() } else { argument.to_string() }
}

impl<R: Rules> Notation for OnGraph<R> {
    fn small_ranges(&self) -> &'static str {
        if R::ROOT.is_some() { "grid:3x3..6" } else { "grid:1..5x1..6" }
    }

    fn separator(&self) -> &'static str {
        " "
    }

    fn arguments(&mut self, text: &str, files: &Files<'_>, budget: &Budget) -> Result<Vec<Datum>> {
        let (name, root) = self.read(text, files, budget)?;
        if let Some(noun) = R::ROOT.filter(|_| root.is_empty()) {
            let graph = self.cache.get(name, budget)?;
            return Err(Error::input(format!("the position lacks its {noun}")).with_help(format!(
                "name it after the graph, as in `{} {}`",
                abridged(name),
                abridged(graph.name(0))
            )));
        }
        Ok([name, root][..self.signature.parameters.len()]
            .iter()
            .map(|&word| Datum::Str(word.into()))
            .collect())
    }

    /// The first range is the text that names the graphs, and an empty list of vertices stands for them all.
    fn ranges(&mut self, text: &str, files: &Files<'_>, budget: &Budget) -> Result<Vec<Range>> {
        let (name, root) = self.read(text, files, budget)?;
        drop(graphs(name)?);
        let roots = match root {
            "" => Range::Only(Datum::List(Vec::new())),
            _ if root.contains("..") => number::span(root, number::integer)
                .map(|(first, last)| Range::integers(first, last))?,
            _ => Range::Only(Datum::Str(root.into())),
        };
        Ok([Range::Only(Datum::Str(name.into()))]
            .into_iter()
            .chain(R::ROOT.map(|_| roots))
            .collect())
    }
}

impl<R: Rules> GameSolver for OnGraph<R> {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn notation(&mut self) -> Option<&mut dyn Notation> {
        Some(self)
    }

    fn start(&mut self, arguments: &[Datum], budget: &Budget) -> Result<Position> {
        let name = text_of(&arguments[0]);
        let graph = self.cache.get(&name, budget)?;
        let path = FileName::parse(&name).map_or(&*name, |file| file.path);
        if graph.direction == Direction::OneWay && !R::IS_DIRECTED {
            return Err(Error::input(
                "the file has arrows, but this game takes each edge both ways",
            )
            .at(path)
            .with_help(format!(
                "write edges:@{path} to drop the directions, or play `token`, which follows them"
            )));
        }
        let root = R::admit(&graph)
            .and_then(|()| arguments.get(1).map_or(Ok(0), |root| graph.vertex(&text_of(root))));
        let root = root.map_err(|error| error.at(abridged(path)))?;
        Ok(Play { name: name.into(), graph, root, chosen: Vec::new() }.position())
    }

    fn decide(&mut self, position: &Position, want: Want, budget: &Budget) -> Result<Verdict> {
        let play = self.play(position, budget)?;
        self.rules.decide(&play, want, budget)
    }

    fn moves(&mut self, position: &Position, budget: &Budget) -> Result<Moves> {
        let play = self.play(position, budget)?;
        Ok(Box::new(
            self.rules
                .choices(&play, budget)?
                .into_iter()
                .map(move |choice| play.to_move::<R>(choice)),
        ))
    }

    fn winning_move(&mut self, position: &Position, budget: &Budget) -> Result<Option<Move>> {
        first_move(|visit| self.choices_to(position, None, budget, visit))
    }

    fn winning_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        self.choices_to(position, None, budget, visit)
    }

    fn moves_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        self.choices_to(position, Some(value), budget, visit)
    }

    fn caption(&mut self, position: &Position, budget: &Budget) -> Result<String> {
        let Play { name, graph, root, chosen } = self.play(position, budget)?;
        let root = R::ROOT.map(|noun| {
            format!(", {} {}", if R::CAN_CYCLE { "at" } else { noun }, graph.name(root))
        });
        let chosen = chosen.iter().map(|&choice| R::describe(&graph, choice).1.to_string());
        let chosen = Some(chosen.collect::<Vec<_>>().join(", ")).filter(|all| !all.is_empty());
        Ok(format!(
            "{name}{}{}",
            root.unwrap_or_default(),
            chosen.map(|all| format!(", after {all}")).unwrap_or_default()
        ))
    }

    fn shown(&mut self, to: Position, budget: &Budget) -> Result<Datum> {
        let play = self.play(&to, budget)?;
        Ok(R::describe(&play.graph, play.chosen.last().copied().unwrap_or(play.root)).1)
    }

    fn picture(
        &mut self,
        position: &Position,
        after: Option<&Position>,
        budget: &Budget,
    ) -> Option<String> {
        let play = self.play(after.unwrap_or(position), budget).ok()?;
        let columns =
            play.graph.columns.filter(|&columns| columns > 0 && play.graph.order <= 1_000)?;
        let marks = R::marks(&play)?;
        crate::boards::picture((marks.len() / columns, columns), |row, column| {
            marks[row * columns + column]
        })
    }

    fn distance(&mut self, position: &Position, budget: &Budget) -> Result<Option<u64>> {
        let play = self.play(position, budget)?;
        self.rules.distance(&play, budget)
    }

    fn pieces(&self, position: Position) -> Vec<Position> {
        let (name, root, mut chosen) = fields(&position);
        R::forget_order(&mut chosen);
        vec![Position(Datum::List(vec![
            Datum::Str(name.into()),
            root.into(),
            chosen.into_iter().collect(),
        ]))]
    }

    fn is_acyclic(&self) -> bool {
        !R::CAN_CYCLE
    }

    fn has_values(&self) -> bool {
        self.rules.has_values()
    }

    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        self.rules.resumable()
    }

    fn table(
        &mut self,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        let (names, mut done) = (graphs(&text_of(&ranges[0].first()))?, 0);
        let count = names.len();
        // `each` is the number of rows of a graph, if all the graphs are known to have as many.
        let mut row = |this: &mut Self, arguments: &[Datum], each: Option<u64>| {
            budget.report("rows", done, each.and_then(|each| each.checked_mul(count as u64)))?;
            done += 1;
            tabulate_one(this, arguments, query, budget, sink)
        };
        for name in names.map(Datum::Str) {
            let name = &name;
            match ranges.get(1) {
                None => row(self, std::slice::from_ref(name), Some(1)),
                Some(Range::Only(root)) => {
                    let graph = self.cache.get(&text_of(name), budget)?;
                    let (mut vertices, each) = if root.as_list().is_some() {
                        (0..graph.order as u32, (count == 1).then_some(graph.order as u64))
                    } else {
                        let vertex = graph.vertex(&text_of(root))?;
                        (vertex..vertex + 1, Some(1))
                    };
                    vertices.try_for_each(|vertex| {
                        row(self, &[name.clone(), graph.datum(vertex)], each)
                    })
                }
                Some(roots) => {
                    let (each, sides) = (roots.size(), [Range::Only(name.clone()), roots.clone()]);
                    for_each_in_box(&sides, |arguments| row(self, arguments, each))
                }
            }?;
        }
        Ok(())
    }
}
