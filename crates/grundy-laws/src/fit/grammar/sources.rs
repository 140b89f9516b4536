//! The rows that the arguments give: as they are, or from their fields, lines, digits or vertices.

use grundy_core::Kind;
use grundy_terms::Op::*;
use grundy_terms::{Binding, Each, Interpreter, Term, is_plain};

use super::facts::Facts;
use super::row::{Items, Type};
use super::steps::{Makes, Step, X, Y, numbers, of_two, summaries_of};
use crate::fit::Data;

/// The variable of a comprehension over lines, which those within it leave alone.
const LINE: usize = 2;
/// The most fields of a record that are read.
const MAX_FIELDS: usize = 4;

struct Sources<'a> {
    all: Vec<Step>,
    data: &'a Data<'a>,
    facts: &'a Facts,
}

pub(super) fn sources(data: &Data<'_>, facts: &Facts) -> Vec<Step> {
    let mut sources = Sources { all: Vec::new(), data, facts };
    for (place, kind) in data.kinds.iter().enumerate() {
        let is_ordered = !matches!(kind, Kind::Set(_)) && !facts.unordered.contains(&place);
        match (kind, kind.item()) {
            (Kind::Str, _) => sources.of_row(place, Type { items: Items::Letters, is_ordered }),
            (Kind::Set(_), Some(item)) if is_plain(item) => {
                sources.add(Term::Argument(place).then(Sorted), 0, numbers(true));
            }
            (_, Some(item)) if is_plain(item) => {
                sources.of_row(place, Type { items: Items::Numbers, is_ordered });
                if matches!(kind, Kind::Row(_)) {
                    sources.of_parents(place);
                }
            }
            (_, Some(Kind::Record(fields))) if fields.iter().all(is_plain) => {
                sources.of_records(place, fields.len(), is_ordered);
            }
            (Kind::Row(_), Some(Kind::Str)) => sources.of_lines(place, Items::Letters),
            (Kind::Row(_), Some(Kind::Row(item))) if is_plain(item) => {
                sources.of_lines(place, Items::Numbers)
            }
            _ => {}
        }
    }
    sources.side_by_side();
    sources.of_numbers();
    for (weight, (term, ty)) in (1..3)
        .zip(&facts.sufficient)
        .filter(|_| !data.has_only_numbers() || facts.symmetric.len() < 3)
    {
        sources.add(term.clone(), weight, Makes::Exactly(*ty));
    }
    sources.all
}

fn each_line(over: Term, binding: Binding, body: Term) -> Term {
    Term::Each(Box::new(Each { over, binding, first: LINE, body }))
}

impl Sources<'_> {
    fn add(&mut self, term: Term, weight: u32, makes: Makes) {
        self.all.push(Step { term, weight, needs: 0, makes: Some(makes) });
    }

    fn of_row(&mut self, place: usize, ty: Type) {
        self.add(Term::Argument(place), 0, Makes::Exactly(ty));
        if !ty.is_ordered {
            self.add(
                Term::Argument(place).then(Sorted),
                1,
                Makes::Exactly(Type { is_ordered: true, ..ty }),
            );
        }
    }

    /// Two rows or words that are always as long as each other.
    fn side_by_side(&mut self) {
        let (data, is_row) =
            (self.data, |kind: &Kind| matches!(kind, Kind::Row(item) if is_plain(item)));
        for (one, other) in
            (0..data.kinds.len()).flat_map(|other| (0..other).map(move |one| (one, other)))
        {
            if !data
                .points
                .iter()
                .all(|point| point[one].items().len() == point[other].items().len())
            {
                continue;
            }
            let where_is = |tested: Term, kept: Term| {
                let letters = data.alphabet.iter().take(4).map(|&letter| Term::Character(letter));
                Vec::from_iter(letters.map(|letter| {
                    (tested.clone().with(Equal, letter).with(Where, kept.clone()), 1)
                }))
            };
            let bodies = match (&data.kinds[one], &data.kinds[other]) {
                (Kind::Str, Kind::Str) => {
                    [Equal, NotEqual, Less, Greater].map(|op| (X.with(op, Y), 1)).into()
                }
                (row, Kind::Str) if is_row(row) => where_is(Y, X),
                (Kind::Str, row) if is_row(row) => where_is(X, Y),
                (first, second) if is_row(first) && is_row(second) => of_two(X, Y),
                _ => continue,
            };
            for (body, weight) in bodies {
                let (first, second) = (Term::Argument(one), Term::Argument(other));
                let pairs = [
                    (first.clone().with(Zip, second.clone()), 0),
                    (first.clone().with(Zip, second.clone().then(Stride { skip: 0, step: -1 })), 2),
                    (first.then(Sorted).with(Zip, second.then(Sorted)), 3),
                ];
                for (pairs, more) in pairs {
                    self.add(
                        pairs.each_with(Binding::Fields(2), body.clone()),
                        weight + more,
                        numbers(true),
                    );
                }
            }
        }
    }

    fn of_records(&mut self, place: usize, width: usize, is_ordered: bool) {
        let is_tree = width > 1 && self.of_graph(Term::Argument(place));
        if width > MAX_FIELDS {
            return;
        }
        // The names of a tree's vertices say nothing.
        let fields = if is_tree { 2 } else { 0 }..width;
        let mut bodies = Vec::from_iter(fields.clone().map(|field| (Term::Item(field), 0)));
        for (one, other) in
            fields.clone().flat_map(|other| (fields.start..other).map(move |one| (one, other)))
        {
            bodies.extend(of_two(Term::Item(one), Term::Item(other)));
        }
        for (body, weight) in bodies {
            let term = Term::Argument(place).each_with(Binding::Fields(width), body);
            self.add(term, weight, numbers(is_ordered));
        }
    }

    /// A row may list the parent of each vertex but the root, which may have a place of its own.
    fn of_parents(&mut self, place: usize) {
        let parents = [Term::Argument(place), Term::Argument(place).with(Tail, 1)];
        let mut ways =
            parents.iter().flat_map(|row| [1, 2].map(|first| row.clone().with(Edges, first)));
        ways.any(|edges| self.of_graph(edges));
    }

    /// Says whether these edges are always those of a tree.
    fn of_graph(&mut self, edges: Term) -> bool {
        let (mut interpreter, mut first) = (Interpreter::default(), None);
        let is_tree = self.data.points.iter().take(2000).all(|point| {
            interpreter.graph_at(&edges, point).is_some_and(|graph| {
                first = first.or(graph.vertices().first().copied());
                graph.is_a_tree()
            })
        });
        if let Some(first) = first.filter(|_| is_tree) {
            self.of_tree(edges, first);
        }
        is_tree
    }

    fn of_tree(&mut self, edges: Term, first: i64) {
        const CHILDREN: Term = Term::Item(LINE);
        let given = self.facts.parameters.iter().take(3).map(|&place| (Term::Argument(place), 0));
        let roots = Vec::from_iter(
            given.chain([(first.into(), if self.facts.parameters.is_empty() { 0 } else { 2 })]),
        );
        let (degrees, from) = (edges.clone().then(Degrees), |root: &Term| {
            edges.clone().with(Distances, root.clone())
        });
        self.add(degrees.clone(), 0, numbers(false));
        self.add(edges.clone().then(Eccentricities), 1, numbers(false));
        let folds = [
            (CHILDREN.then(Sum).with(Add, 1), 1),
            (CHILDREN.each(X.with(Add, 1)).then(Greatest), 1),
            (CHILDREN.then(Any).then(Not), 1),
            (CHILDREN.each(X.with(Add, 1)).then(Xor), 2),
            (CHILDREN.each(X.with(Add, 1)).then(Least), 2),
            (CHILDREN.then(Length), 2),
            (CHILDREN.then(Sum).with(Max, 1), 3),
            (CHILDREN.with(Mex, 0), 3),
            (CHILDREN.then(Xor).with(Add, 1), 3),
            (CHILDREN.then(Sum).with(Less, 2), 4),
            (CHILDREN.then(Sum).with(Subtract, 1).then(Abs), 4),
        ];
        for (place, (root, weight)) in roots.iter().enumerate() {
            self.add(from(root), *weight, numbers(false));
            for (body, more) in &folds {
                let term = each_line(
                    edges.clone().with(Rooted, root.clone()),
                    Binding::Children,
                    body.clone(),
                );
                self.add(term, weight + more, numbers(true));
            }
            let at_leaves = from(root)
                .with(Zip, degrees.clone())
                .each_with(Binding::Fields(2), Y.with(Equal, 1).with(Where, X));
            self.add(at_leaves, weight + 2, numbers(false));
            for values in self.at_vertices(&edges) {
                let by_depth =
                    (0..2).map(|rest| (X.with(Modulo, 2).with(Equal, rest).with(Where, Y), 1));
                for (body, more) in
                    by_depth.chain([(X.with(Multiply, Y), 2), (X.with(Equal, 1).with(Where, Y), 2)])
                {
                    let term =
                        from(root).with(Zip, values.clone()).each_with(Binding::Fields(2), body);
                    self.add(term, weight + more, numbers(false));
                }
            }
            for (other, more) in &roots[..place] {
                for (body, most) in of_two(X, Y) {
                    let term =
                        from(other).with(Zip, from(root)).each_with(Binding::Fields(2), body);
                    self.add(term, weight + more + most, numbers(false));
                }
            }
        }
    }

    /// The rows that have a number for each vertex of a tree.
    fn at_vertices(&self, edges: &Term) -> Vec<Term> {
        let count =
            |point| Some(Interpreter::default().graph_at(edges, point)?.vertices().len().max(1));
        let suits = |&place: &usize| {
            matches!(&self.data.kinds[place], Kind::Row(item) if is_plain(item))
                && !edges.contains(&|term| *term == Term::Argument(place))
                && self
                    .data
                    .points
                    .iter()
                    .take(2000)
                    .all(|point| Some(point[place].items().len()) == count(point))
        };
        (0..self.data.kinds.len()).filter(suits).map(Term::Argument).collect()
    }

    fn of_lines(&mut self, place: usize, items: Items) {
        let width = |point: &&[grundy_terms::Value]| {
            point[place]
                .items()
                .windows(2)
                .all(|pair| pair[0].items().len() == pair[1].items().len())
        };
        let columns =
            self.data.points.iter().all(width).then(|| Term::Argument(place).then(Columns));
        for lines in [Term::Argument(place)].into_iter().chain(columns) {
            for (body, weight) in summaries_of(LINE, items, self.data, self.facts) {
                self.add(each_line(lines.clone(), Binding::Line, body), weight - 1, numbers(true));
            }
        }
    }

    /// Several numbers as a row, and the rows that are hidden in one number or in two.
    fn of_numbers(&mut self) {
        let tuple = |places: &[usize]| {
            Term::Apply(Tuple, places.iter().copied().map(Term::Argument).collect())
        };
        let Facts { parameters, symmetric, .. } = self.facts;
        if symmetric.len() > 2 {
            self.add(tuple(symmetric), 2, numbers(false));
        } else if parameters.len() > 2 && self.data.has_only_numbers() {
            self.add(tuple(parameters), 7, numbers(true));
        }
        if !self.data.has_only_numbers() || parameters.len() > 2 {
            return;
        }
        let given = Vec::from_iter(parameters.iter().copied().map(Term::Argument));
        for number in &given {
            let weight = 5 + given.len() as u32;
            [Bits, Digits, PrimeFactors]
                .into_iter()
                .for_each(|op| self.add(number.clone().then(op), weight, numbers(true)));
        }
        if let [a, b] = &given[..] {
            self.add(
                Quotients.of([a.clone().with(Max, b.clone()), a.clone().with(Min, b.clone())]),
                6,
                numbers(true),
            );
            self.add(a.clone().with(Quotients, b.clone()), 7, numbers(true));
        }
    }
}
