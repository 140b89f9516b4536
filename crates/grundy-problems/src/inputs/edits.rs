//! Small changes to a case, which is then repaired: to shrink it, or to look near it.

use fastrand::Rng;
use grundy_core::{Budget, Datum, Result};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::layout::{Case, Entry, Layout};

/// The most places at which a cut is tried, and the most items that are lowered one by one.
const MAX_CUTS: usize = 24;
const MAX_ITEMS: usize = 48;
/// Up to so many vertices are taken out of a tree with care for its shape.
const MAX_CONTRACTED: usize = 4;

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Takes so many items from a size or a word, at a place.
    Cut { entry: usize, count: usize, at: usize },
    /// Adds so many, by repeating those that there are.
    Extend { entry: usize, count: usize },
    /// Changes the numbers and letters, in the order of the input, whose places are in this range.
    Items(std::ops::Range<usize>, Change),
    /// Gives the numbers at two places these values.
    Both([(usize, BigInt); 2]),
    /// Changes every number that equals this one.
    Equal(BigInt, Change),
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// To 0, or to the first letter.
    Simplest,
    Parity,
    /// Towards 0, by this power of a half of itself.
    Part(u64),
    /// Away from 0 by so much, or to a later letter.
    Step(i64),
    Double,
    To(BigInt),
}

impl Change {
    fn of(&self, number: &BigInt) -> BigInt {
        match self {
            Self::Simplest => BigInt::ZERO,
            Self::Parity => (number - 1) % 2 + 1,
            Self::Part(power) => number - number / (BigInt::from(1) << power),
            Self::Step(step) => number + if number.is_negative() { -step } else { *step },
            Self::Double => 2 * number,
            Self::To(other) => other.clone(),
        }
    }
}

enum Item<'a> {
    Number(&'a mut BigInt),
    Letter(&'a mut char, &'a [char]),
}

/// Visits the numbers and letters of a value, apart from sizes and the ends of a tree's edges.
fn for_each_item(entry: &Entry, value: &mut Datum, visit: &mut dyn FnMut(Item<'_>)) {
    match (value, entry.domain().and_then(|domain| domain.letters.as_deref())) {
        (Datum::Int(number), _) if !entry.is_size => visit(Item::Number(number)),
        (Datum::Str(word), Some(letters)) => {
            let mut own: Vec<char> = word.chars().collect();
            own.iter_mut().for_each(|letter| visit(Item::Letter(letter, letters)));
            *word = own.into_iter().collect();
        }
        (Datum::List(items), _) => {
            let kept: Vec<&Entry> =
                entry.fields().iter().filter(|field| !field.is_length).collect();
            for item in items {
                match (&kept[..], item) {
                    ([], item) => for_each_item(entry, item, visit),
                    ([only], item) => for_each_item(only, item, visit),
                    (_, Datum::List(values)) => {
                        let fields =
                            kept.iter().zip(values).skip(if entry.is_tree() { 2 } else { 0 });
                        fields.for_each(|(field, value)| for_each_item(field, value, visit));
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// Each of those items: a number, or `None` for a letter.
fn items_of(layout: &Layout, case: &Case) -> Vec<Option<BigInt>> {
    let mut items = Vec::new();
    for (entry, value) in layout.entries.iter().zip(&mut case.clone()) {
        for_each_item(entry, value, &mut |item| {
            items.push(if let Item::Number(number) = item { Some(number.clone()) } else { None });
        });
    }
    items
}

/// The place of each size, word or list of records, with its length and how far that can fall.
fn lengths<'a>(layout: &'a Layout, case: &'a Case) -> impl Iterator<Item = (usize, usize, usize)> {
    layout.entries.iter().zip(case).enumerate().filter_map(|(place, (entry, value))| {
        let length = match value {
            Datum::Str(word) if entry.length().is_none() => word.chars().count(),
            Datum::Int(size) if entry.is_size => size.to_usize()?,
            _ => return None,
        };
        Some((
            place,
            length,
            length.saturating_sub(entry.domain()?.widest.low.to_usize().unwrap_or(0)),
        ))
    })
}

/// A number, its half, and so on down to 2 and 1.
fn halves(most: usize) -> impl Iterator<Item = usize> {
    let large =
        std::iter::successors(Some(most), |count| Some(count / 2)).take_while(|&count| count > 2);
    large.chain([2, 1].into_iter().filter(move |&count| count <= most))
}

impl Edit {
    /// The edits that may make a case smaller, with the boldest first.
    pub(crate) fn shrinking(layout: &Layout, case: &Case) -> Vec<Self> {
        let (items, mut edits) = (items_of(layout, case), Vec::new());
        let all = 0..items.len();
        let changes = [
            Change::Simplest,
            Change::Parity,
            Change::Part(1),
            Change::Part(3),
            Change::Step(-2),
            Change::Step(-1),
        ];
        edits.extend(changes[..3].iter().map(|change| Self::Items(all.clone(), change.clone())));
        for (entry, length, room) in lengths(layout, case) {
            for count in halves(room) {
                let places =
                    (0..length - count + 1).rev().step_by(if count > 2 { count } else { 1 });
                let stride = places.len().div_ceil(if length > MAX_CUTS { 4 } else { MAX_CUTS });
                edits.extend(places.step_by(stride).map(|at| Self::Cut { entry, count, at }));
            }
        }
        edits.extend(changes[3..].iter().map(|change| Self::Items(all.clone(), change.clone())));
        let width = items.len().div_ceil(MAX_ITEMS).max(1);
        for (first, number) in items.iter().enumerate().step_by(width) {
            let is_repeated =
                number.is_some() && items.iter().filter(|other| *other == number).count() > 1;
            // Ever smaller parts find the threshold of an overflow, which steps of 1 never would.
            let parts = (6..number.as_ref().map_or(0, BigInt::bits)).step_by(3).map(Change::Part);
            let own = changes[..4].iter().cloned().chain(parts).chain(changes[4..].iter().cloned());
            for change in own.take(if number.is_some() { usize::MAX } else { 1 }) {
                edits.extend(
                    number
                        .clone()
                        .filter(|_| is_repeated)
                        .map(|number| Self::Equal(number, change.clone())),
                );
                edits.push(Self::Items(first..first + width, change.clone()));
            }
        }
        edits
    }

    /// A random edit that makes a case larger.
    pub(crate) fn growing(layout: &Layout, case: &Case, rng: &mut Rng) -> Self {
        match rng.choice(Vec::from_iter(lengths(layout, case))).filter(|_| rng.bool()) {
            Some((entry, length, _)) => {
                Self::Extend { entry, count: [1, 2, length, 2 * length][rng.usize(..4)] }
            }
            None if rng.u8(..4) == 0 => Self::Items(0..usize::MAX, Change::Step(rng.i64(1..5))),
            None => Self::Items(0..usize::MAX, Change::Double),
        }
    }

    /// A random edit of one item. The xor and the sum of the others often decide a game.
    pub(crate) fn nudging(layout: &Layout, case: &Case, rng: &mut Rng) -> Self {
        let items = items_of(layout, case);
        let place = rng.usize(..items.len().max(1));
        let others = items
            .iter()
            .enumerate()
            .filter(|(own, _)| *own != place)
            .filter_map(|(_, item)| item.as_ref());
        let change = match rng.u8(..12) {
            0 => Change::To(others.fold(BigInt::ZERO, |total, number| total ^ number)),
            1 => Change::To(others.sum()),
            2 => rng.choice(&items).cloned().flatten().map_or(Change::Simplest, Change::To),
            3 | 4 => Change::Step(rng.i64(-32..=32)),
            _ => Change::Step([-3, -2, -1, -1, 1, 1, 2, 3][rng.usize(..8)]),
        };
        Self::Items(place..place + 1, change)
    }

    /// A random edit of one item or two, or of a length by as little.
    pub(crate) fn any_small(layout: &Layout, case: &Case, rng: &mut Rng) -> Self {
        let (items, count) = (items_of(layout, case), rng.usize(1..3));
        let [one, other] = [(); 2].map(|()| rng.usize(..items.len().max(1)));
        let number = |place: usize| items.get(place).cloned().flatten();
        match (
            rng.u8(..8),
            rng.choice(Vec::from_iter(lengths(layout, case))),
            number(one).zip(number(other)),
        ) {
            (0, Some((entry, ..)), _) => Self::Extend { entry, count },
            (1, Some((entry, length, room)), _) if count <= room => {
                Self::Cut { entry, count, at: rng.usize(..=length - count) }
            }
            (2, _, Some((first, second))) => Self::Both([(one, second), (other, first)]),
            (3, _, Some((first, second))) => {
                Self::Both([(one, first + 1), (other, second + [1, -1][count - 1])])
            }
            _ => Self::nudging(layout, case, rng),
        }
    }

    /// The valid case that this makes of one, if there is one.
    pub(crate) fn apply(
        &self,
        layout: &Layout,
        case: &Case,
        budget: &Budget,
    ) -> Result<Option<Case>> {
        let (mut case, mut cut_at) = (case.clone(), usize::MAX);
        match *self {
            Self::Cut { entry, count, at } => {
                cut_at = at;
                let is_its_tree = |own: &Entry| {
                    own.is_tree() && own.count.as_ref().is_some_and(|count| count.reads == [entry])
                };
                for tree in (0..case.len())
                    .filter(|&place| count <= MAX_CONTRACTED && is_its_tree(&layout.entries[place]))
                {
                    (0..count).for_each(|_| contract(layout, &mut case, tree, at));
                }
                match &mut case[entry] {
                    Datum::Str(word) => {
                        *word = word.chars().take(at).chain(word.chars().skip(at + count)).collect()
                    }
                    size => *size = (size.as_int().cloned().unwrap_or_default() - count).into(),
                }
            }
            Self::Extend { entry, count } => match &mut case[entry] {
                Datum::Str(word) => *word += &word.chars().cycle().take(count).collect::<String>(),
                size => *size = (size.as_int().cloned().unwrap_or_default() + count).into(),
            },
            Self::Both(ref values) => {
                let mut places = 0..;
                let mut visit = |item: Item<'_>| {
                    let place = places.next();
                    if let (Item::Number(number), Some((_, value))) =
                        (item, values.iter().find(|own| Some(own.0) == place))
                    {
                        number.clone_from(value);
                    }
                };
                layout
                    .entries
                    .iter()
                    .zip(&mut case)
                    .for_each(|(entry, value)| for_each_item(entry, value, &mut visit));
            }
            Self::Items(_, ref change) | Self::Equal(_, ref change) => {
                let mut places = 0..;
                let mut visit = |item: Item<'_>| match (self, places.next(), item) {
                    (Self::Items(chosen, _), Some(place), _) if !chosen.contains(&place) => {}
                    (Self::Equal(chosen, _), _, Item::Number(number)) if number != chosen => {}
                    (_, _, Item::Number(number)) => *number = change.of(number),
                    (Self::Items(..), _, Item::Letter(letter, letters)) => {
                        let place =
                            letters.iter().position(|own| own == letter).unwrap_or(0) as i64;
                        *letter = match change {
                            Change::Simplest => letters[0],
                            Change::Step(step) => {
                                letters[(place + step).rem_euclid(letters.len() as i64) as usize]
                            }
                            _ => *letter,
                        };
                    }
                    _ => {}
                };
                layout
                    .entries
                    .iter()
                    .zip(&mut case)
                    .for_each(|(entry, value)| for_each_item(entry, value, &mut visit));
            }
        }
        layout.repaired(&case, cut_at, budget)
    }
}

/// Merges a vertex of a tree into a neighbour, and numbers the later ones anew. So it does for every
/// other name that has the range of a vertex.
fn contract(layout: &Layout, case: &mut Case, tree: usize, index: usize) {
    let Some(vertices) = layout.entries[tree].fields()[0].domain() else { return };
    let (gone, Datum::List(edges)) = (Datum::from(&vertices.widest.low + index), &mut case[tree])
    else {
        return;
    };
    let neighbour = |edge: &Datum| {
        Some(edge.as_list()?[1 - edge.as_list()?[..2].iter().position(|end| *end == gone)?].clone())
    };
    let Some((place, heir)) =
        edges.iter().enumerate().find_map(|(place, edge)| Some((place, neighbour(edge)?)))
    else {
        return;
    };
    let renumber = |vertex: &mut Datum| {
        let new = if *vertex == gone { &heir } else { &*vertex };
        *vertex = (new.as_int().cloned().unwrap_or_default() - u8::from(*new > gone)).into();
    };
    edges.remove(place);
    for edge in edges {
        if let Datum::List(fields) = edge {
            fields[..2].iter_mut().for_each(renumber);
        }
    }
    let is_vertex =
        |entry: &Entry| entry.as_number().is_some_and(|own| own.high.text == vertices.high.text);
    layout
        .entries
        .iter()
        .zip(case)
        .filter(|(entry, _)| is_vertex(entry))
        .for_each(|(_, value)| renumber(value));
}
