//! The ways from a row to another row, or to a number. Each has a weight, which is about how many
//! bits it takes to guess it.

use grundy_terms::Op::*;
use grundy_terms::compose::linear;
use grundy_terms::{Binding, Each, Op, Term};

use super::facts::Facts;
use super::row::{HOLE, Items, Row, Type};
use crate::fit::Data;

pub(super) const X: Term = Term::Item(0);
pub(super) const Y: Term = Term::Item(1);
const ROW: Term = Term::Item(HOLE);
/// The most letters that are tested for one by one.
const MAX_LETTERS: usize = 6;

/// What a step asks of its row.
pub(super) type Needs = u16;
const NUMBERS: Needs = 1;
const LETTERS: Needs = 2;
const ORDER: Needs = 4;
/// More than two different numbers, so that a function of them can say something new.
const SPREAD: Needs = 8 | NUMBERS;
const NATURALS: Needs = 16 | SPREAD;
/// A list or a word, which Python can count in, unlike a set.
const LIST: Needs = 32;
/// An item at every point, and two at some.
const AN_ITEM: Needs = 64;
const PAIRS: Needs = 128;
/// More than a few arguments side by side. The prover can follow those only while their number stays.
const FREE: Needs = 256;

/// How the type of a step's row follows from that of the one before.
#[derive(Clone, Copy)]
pub(super) enum Makes {
    Same,
    /// Numbers, in the same order.
    Numbers,
    /// The same items, with an order or without one.
    Ordered(bool),
    Exactly(Type),
}

pub(super) struct Step {
    /// It reads its row as the variable [`HOLE`].
    pub(super) term: Term,
    pub(super) weight: u32,
    pub(super) needs: Needs,
    /// `None` for a number.
    pub(super) makes: Option<Makes>,
}

pub(super) const fn numbers(is_ordered: bool) -> Makes {
    Makes::Exactly(Type { items: Items::Numbers, is_ordered })
}

impl Step {
    pub(super) fn suits(&self, row: &Row) -> bool {
        let is_set = matches!(row.fit.term, Term::Apply(Distinct, _));
        let is_of_arguments = |term: &Term| matches!(term, Term::Apply(Tuple, of) if matches!(of[0], Term::Argument(_)));
        let of_numbers = match (row.greatest - row.least > 1, row.least >= 0) {
            (true, true) => NATURALS,
            (true, false) => SPREAD,
            _ => NUMBERS,
        };
        let has = [
            (true, if row.ty.items == Items::Letters { LETTERS } else { of_numbers }),
            (row.ty.is_ordered, ORDER),
            (!is_set, LIST),
            (!row.fit.term.contains(&is_of_arguments), FREE),
            (row.shortest > 0, AN_ITEM),
            (row.longest > 1, PAIRS),
        ];
        self.needs & !has.iter().filter(|own| own.0).fold(0, |all, own| all | own.1) == 0
    }

    pub(super) fn type_after(&self, from: Option<&Row>) -> Option<Type> {
        let before = || from.map(|row| row.ty);
        match self.makes? {
            Makes::Same => before(),
            Makes::Numbers => Some(Type { items: Items::Numbers, ..before()? }),
            Makes::Ordered(is_ordered) => Some(Type { is_ordered, ..before()? }),
            Makes::Exactly(ty) => Some(ty),
        }
    }
}

struct Steps<'a> {
    all: Vec<Step>,
    data: &'a Data<'a>,
    facts: &'a Facts,
}

pub(super) fn steps(data: &Data<'_>, facts: &Facts) -> Vec<Step> {
    let mut steps = Steps { all: Vec::new(), data, facts };
    steps.summaries();
    steps.maps();
    steps.tests();
    steps.rearrangements();
    steps.slices();
    steps.pairs();
    steps.folds();
    steps.all
}

/// The lightest steps to a number, on a row that is this variable.
pub(super) fn summaries_of(
    variable: usize,
    items: Items,
    data: &Data<'_>,
    facts: &Facts,
) -> Vec<(Term, u32)> {
    let mut steps = Steps { all: Vec::new(), data, facts };
    steps.summaries();
    steps.number(ROW.then(Any), 2, NUMBERS);
    let other = if items == Items::Letters { NUMBERS } else { LETTERS };
    let kept = steps.all.into_iter().filter(|step| step.needs & other == 0 && step.weight <= 3);
    kept.map(|step| (step.term.with_item(HOLE, &Term::Item(variable)), step.weight)).collect()
}

/// The functions of two numbers, some of which drop a pair.
pub(super) fn of_two(x: Term, y: Term) -> Vec<(Term, u32)> {
    let of = |op| x.clone().with(op, y.clone());
    let back = |op| y.clone().with(op, x.clone());
    let mut all = vec![(back(Subtract), 1), (of(Subtract), 2), (of(Subtract).then(Abs), 2)];
    all.extend([Add, Min, Max, Equal].map(|op| (of(op), 1)));
    all.extend([Less, Greater, NotEqual, Multiply, BitXor].map(|op| (of(op), 2)));
    all.extend([Divide, Modulo].into_iter().flat_map(|op| [(of(op), 4), (back(op), 4)]));
    all.extend([(of(Gcd), 4), (of(BitAnd), 5)]);
    for op in [Less, Greater] {
        all.extend([x.clone(), y.clone()].map(|kept| (of(op).with(Where, kept), 4)));
    }
    all
}

impl Steps<'_> {
    fn number(&mut self, term: Term, weight: u32, needs: Needs) {
        self.all.push(Step { term, weight, needs, makes: None });
    }

    fn row(&mut self, term: Term, weight: u32, needs: Needs, makes: Makes) {
        self.all.push(Step { term, weight, needs, makes: Some(makes) });
    }

    /// The letters that are worth a test of their own, and what each adds to a weight.
    fn letters(&self) -> Vec<(Term, u32)> {
        let letters = self.data.alphabet.iter().take(MAX_LETTERS).filter(|_| self.data.has_text());
        (0..).zip(letters).map(|(place, &letter)| (Term::Character(letter), place / 2)).collect()
    }

    fn parameters(&self) -> Vec<Term> {
        self.facts.parameters.iter().take(3).copied().map(Term::Argument).collect()
    }

    fn summaries(&mut self) {
        self.number(ROW.then(Length), 2, 0);
        [Sum, Greatest, Least].into_iter().for_each(|op| self.number(ROW.then(op), 2, NUMBERS));
        self.number(ROW.then(Xor), 2, SPREAD);
        self.number(ROW.then(Sum).with(Modulo, 2), 3, NUMBERS);
        self.number(ROW.then(CommonDivisor), 4, SPREAD);
        self.number(ROW.then(Inversions), 6, NUMBERS | ORDER | PAIRS);
        (0..2).for_each(|least| self.number(ROW.with(Mex, least), 4 + least as u32, SPREAD));
        for (index, weight) in [(0, 3), (-1, 3), (1, 4), (-2, 4), (2, 6), (-3, 6)] {
            self.number(ROW.then(Nth(index)), weight, NUMBERS | ORDER);
        }
        let length = || ROW.then(Length);
        let mut places =
            vec![(length().with(Divide, 2), 4), (length().with(Subtract, 1).with(Divide, 2), 5)];
        places.extend(
            self.parameters().into_iter().flat_map(|k| [(k.clone(), 3), (k.with(Subtract, 1), 3)]),
        );
        for (place, weight) in places {
            self.number(ROW.with(Index, place), weight, NUMBERS | ORDER | AN_ITEM | PAIRS);
        }
        let mut items = vec![(0.into(), 3), (1.into(), 3), (2.into(), 5)];
        items.extend([(ROW.then(Least), 4), (ROW.then(Greatest), 4), (ROW.then(Xor), 6)]);
        items.extend(self.parameters().into_iter().map(|parameter| (parameter, 4)));
        items
            .into_iter()
            .for_each(|(item, weight)| self.number(ROW.with(Count, item), weight, NUMBERS | LIST));
        for extreme in [Least, Greatest] {
            self.number(ROW.with(Place, ROW.then(extreme)), 5, SPREAD | ORDER | AN_ITEM | PAIRS);
        }
        let reversed = ROW.then(Stride { skip: 0, step: -1 });
        let letters = self.letters().into_iter().map(|(letter, more)| (letter, more, LETTERS));
        for (item, more, needs) in letters.chain([0, 1].map(|item| (item.into(), 0, NUMBERS))) {
            self.number(ROW.with(LeadingRun, item.clone()), 5 + more, needs | ORDER);
            self.number(reversed.clone().with(LeadingRun, item), 6 + more, needs | ORDER);
        }
        for (letter, more) in self.letters() {
            self.number(ROW.with(Count, letter.clone()), 2 + more, LETTERS | LIST);
            for end in [0, -1] {
                let is_there = ROW.with(Index, end).with(Equal, letter.clone());
                self.number(is_there, 3 + more, LETTERS | ORDER | AN_ITEM);
            }
        }
        let ends = ROW.with(Index, 0).with(Equal, ROW.with(Index, -1));
        self.number(ends, 4, LETTERS | ORDER | AN_ITEM);
    }

    fn maps(&mut self) {
        let of = |op, number: i64| X.with(op, number);
        let mut bodies =
            vec![(of(Modulo, 2), 2), (of(Modulo, 3), 3), (of(Modulo, 4), 4), (of(Subtract, 1), 4)];
        bodies.extend([
            (of(Divide, 2), 4),
            (of(Add, 1), 5),
            (of(Add, 1).with(Divide, 2), 5),
            (X.then(Abs), 4),
        ]);
        bodies.extend([
            (of(Min, 2), 5),
            (of(Min, 3), 6),
            (of(Max, 0), 5),
            (of(Divide, 3), 6),
            (X.then(Square), 6),
        ]);
        bodies.extend([1, 2].map(|spare| (of(Subtract, spare).with(Max, 0), 3 + spare as u32)));
        bodies.extend([(of(Subtract, 1).with(Divide, 2), 5), (of(Add, 1).with(Modulo, 3), 6)]);
        bodies.extend((5..=10).map(|modulus| (of(Modulo, modulus), 6)));
        bodies.extend(self.data.constants().map(|modulus| (of(Modulo, modulus), 5)));
        for k in self.parameters() {
            bodies.extend([Modulo, Divide, Min, Subtract].map(|op| (X.with(op, k.clone()), 4)));
            bodies.push((X.with(Modulo, k.with(Add, 1)), 4));
        }
        bodies.extend([Modulo, Divide, Min].map(|op| (X.with(op, ROW.then(Length)), 6)));
        bodies.push((X.with(Subtract, ROW.then(Least)), 5));
        bodies.push((X.with(Divide, ROW.then(CommonDivisor).with(Max, 1)), 5));
        bodies
            .into_iter()
            .for_each(|(body, weight)| self.row(ROW.each(body), weight, SPREAD, Makes::Numbers));
        let rare = [BitLength, BitCount, FactorCount].map(|op| (X.then(op), 5)).into_iter();
        let rarer = [LowestBit, Isqrt, DigitSum, DigitCount, DistinctFactorCount, TriangularRoot]
            .map(|op| (X.then(op), 7));
        for (body, weight) in
            rare.chain(rarer).chain([(of(Valuation, 2), 5), (of(Valuation, 10), 7)])
        {
            self.row(ROW.each(body), weight, NATURALS, Makes::Numbers);
        }
        let (bit, places) = (Y.with(Bit, X), ROW.then(Greatest).then(BitLength).then(Range));
        let column =
            Term::Each(Box::new(Each { over: ROW, binding: Binding::Item, first: 1, body: bit }));
        self.row(places.each(column.then(Sum)), 4, NATURALS | PAIRS | FREE, numbers(true));
        self.row(ROW.each(X.then(Digit)), 1, LETTERS, Makes::Numbers);
        if self.data.alphabet.iter().any(char::is_ascii_digit) {
            let is_a_digit = X
                .with(GreaterOrEqual, Term::Character('0'))
                .with(And, X.with(LessOrEqual, Term::Character('9')));
            self.row(
                ROW.each(Choice.of([is_a_digit, X.then(Digit), 0.into()])),
                2,
                LETTERS,
                Makes::Numbers,
            );
        }
        self.row(ROW.each(X.then(Ord)), 3, LETTERS, Makes::Numbers);
        if let letters @ [_, _, _] | letters @ [_, _, _, _] = self.data.alphabet {
            let is = |&letter: &char| X.with(Equal, Term::Character(letter));
            self.row(
                ROW.each(linear((0..).zip(letters.iter().map(is)), 0)),
                4,
                LETTERS,
                Makes::Numbers,
            );
        }
    }

    /// Each test gives a row of truths, and the row of the items that pass it.
    fn tests(&mut self) {
        let of = |op, number: i64| X.with(op, number);
        let leaves = |modulus: i64, rest: i64| of(Modulo, modulus).with(Equal, rest);
        let mut tests =
            vec![(of(Greater, 0), 3), (of(Greater, 1), 3), (of(Equal, 0), 4), (of(Equal, 1), 4)];
        tests.extend([
            (leaves(2, 0), 3),
            (leaves(2, 1), 3),
            (of(Less, 0), 4),
            (of(Greater, 2), 5),
            (of(Equal, 2), 5),
        ]);
        tests.extend((0..3).map(|rest| (leaves(3, rest), 4)));
        tests.extend((0..4).map(|rest| (leaves(4, rest), 6)));
        for k in self.parameters() {
            tests.extend(
                [Greater, GreaterOrEqual, Less, LessOrEqual].map(|op| (X.with(op, k.clone()), 4)),
            );
        }
        tests
            .extend([(X.with(Greater, ROW.then(Least)), 5), (X.with(Less, ROW.then(Greatest)), 5)]);
        tests.push((X.then(IsPrime), 7));
        let mut tests =
            Vec::from_iter(tests.into_iter().map(|(test, weight)| (test, weight, SPREAD)));
        tests.push((ROW.with(Count, X).with(Equal, 1), 5, SPREAD | LIST));
        tests.push((ROW.with(Count, X).with(Modulo, 2).with(Equal, 1), 3, SPREAD | LIST));
        for (letter, more) in self.letters() {
            tests.extend(
                [(Equal, 2), (NotEqual, 5)]
                    .map(|(op, own)| (X.with(op, letter.clone()), own + more, LETTERS)),
            );
        }
        for class in &self.facts.letter_classes {
            let listed = Term::Apply(Tuple, class.iter().copied().map(Term::Character).collect());
            tests.push((X.with(In, listed), 1, LETTERS));
        }
        for (test, weight, needs) in tests {
            self.row(ROW.each(test.clone()), weight, needs, Makes::Numbers);
            self.row(ROW.each(test.clone().with(Where, X)), weight + 1, needs | FREE, Makes::Same);
            let places = ROW.each_with(Binding::Numbered, test.with(Where, Y));
            self.row(places, weight + 2, needs | ORDER | FREE, Makes::Numbers);
        }
        for item in 0..2 {
            let places = ROW.each_with(Binding::Numbered, of(Equal, item).with(Where, Y));
            self.row(places, 4, NUMBERS | ORDER, Makes::Numbers);
        }
    }

    fn rearrangements(&mut self) {
        self.row(ROW.then(Sorted), 2, PAIRS, Makes::Ordered(true));
        for k in self.parameters() {
            let matched = ROW.with(Count, X).with(Min, ROW.with(Count, k.with(Subtract, X)));
            self.row(
                ROW.then(Distinct).each(matched),
                6,
                SPREAD | PAIRS | LIST | FREE,
                numbers(false),
            );
        }
        self.row(ROW.each(ROW.with(Count, X)), 4, PAIRS | LIST, Makes::Numbers);
        self.row(ROW.then(Distinct), 3, PAIRS | LIST | FREE, Makes::Ordered(false));
        self.row(
            ROW.then(Distinct).each(ROW.with(Count, X)),
            3,
            PAIRS | LIST | FREE,
            numbers(false),
        );
        self.row(ROW.then(Stride { skip: 0, step: -1 }), 4, ORDER | PAIRS, Makes::Same);
        // What each player gets, if both take the largest that is left.
        for skip in 0..2 {
            self.row(
                ROW.then(Sorted).then(Stride { skip, step: -2 }),
                3,
                SPREAD | PAIRS,
                Makes::Ordered(true),
            );
        }
        for (skip, step) in [(0, 2), (1, 2), (0, -2), (1, -2)] {
            self.row(ROW.then(Stride { skip, step }), 3, ORDER | PAIRS, Makes::Same);
        }
        (0..3).for_each(|skip| {
            self.row(ROW.then(Stride { skip, step: 3 }), 6, ORDER | PAIRS, Makes::Same)
        });
        self.row(ROW.then(Gaps), 3, NUMBERS | ORDER | PAIRS, Makes::Numbers);
        self.row(ROW.then(Spaces), 3, NATURALS | ORDER | PAIRS | FREE, Makes::Numbers);
        self.row(ROW.then(RunLengths), 3, ORDER | PAIRS | FREE, Makes::Numbers);
        (0..2).for_each(|item| {
            self.row(ROW.with(Runs, item), 3, NUMBERS | ORDER | PAIRS | FREE, Makes::Numbers)
        });
        for (letter, more) in self.letters() {
            self.row(ROW.with(Runs, letter), 2 + more, LETTERS | ORDER | PAIRS, Makes::Numbers);
        }
    }

    fn slices(&mut self) {
        let mut cuts = vec![
            (Tail, 1.into(), 4),
            (Head, (-1).into(), 4),
            (Head, 2.into(), 6),
            (Tail, (-2).into(), 6),
        ];
        let mut places = vec![(ROW.then(Length).with(Divide, 2), 5)];
        for k in self.parameters() {
            places.extend([(k.clone(), 3), (k.clone().with(Subtract, 1), 5)]);
            places.push((ROW.then(Length).with(Subtract, k), 5));
        }
        for constant in self.data.constants() {
            places.extend([constant, -constant, 1 - constant].map(|place| (place.into(), 4)));
        }
        for (place, weight) in places {
            cuts.extend([Head, Tail].map(|op| (op, place.clone(), weight)));
        }
        for (op, place, weight) in cuts {
            self.row(ROW.with(op, place), weight, ORDER | PAIRS, Makes::Same);
        }
    }

    /// Each item with the next, with its mirror image, and with its index.
    fn pairs(&mut self) {
        let letters = self.letters();
        let mut of_letters =
            vec![(X.with(Equal, Y), 0), (X.with(NotEqual, Y), 1), (X.with(Less, Y), 2)];
        for ((one, _), (other, _)) in letters
            .iter()
            .take(3)
            .flat_map(|one| letters.iter().take(3).map(move |other| (one, other)))
        {
            of_letters
                .push((X.with(Equal, one.clone()).with(And, Y.with(Equal, other.clone())), 2));
        }
        for (other, weight) in [(ROW.with(Tail, 1), 3), (ROW.then(Stride { skip: 0, step: -1 }), 4)]
        {
            for (bodies, needs) in [(of_two(X, Y), NUMBERS), (of_letters.clone(), LETTERS)] {
                for (body, more) in bodies {
                    let term = ROW.with(Zip, other.clone()).each_with(Binding::Fields(2), body);
                    self.row(term, weight + more, needs | ORDER | PAIRS, Makes::Numbers);
                }
            }
        }
        let place = || Y.with(Add, 1);
        let numbered: [(Op, Term, u32); 7] = [
            (Subtract, Y, 3),
            (Multiply, Y, 4),
            (Add, Y, 5),
            (Equal, place(), 5),
            (Subtract, place(), 5),
            (Multiply, place(), 5),
            (Greater, Y, 6),
        ];
        for (op, other, weight) in numbered {
            self.row(
                ROW.each_with(Binding::Numbered, X.with(op, other)),
                weight,
                NUMBERS | ORDER | PAIRS,
                Makes::Numbers,
            );
        }
    }

    /// Each keeps one number, which is `Y`.
    fn folds(&mut self) {
        let sign = || linear([(2, X)], -1);
        let bodies = [
            (Y.with(Add, X), 4),
            (Y.with(Max, X), 5),
            (Y.with(BitXor, X), 5),
            (X.with(Subtract, Y), 5),
            (X.with(Subtract, Y).then(Abs), 6),
            (X.with(Subtract, Y).with(Max, 0), 6),
            (Y.with(Add, X).with(Max, 0), 6),
            (Y.with(Add, X).with(Divide, 2), 6),
            (Y.with(BitOr, X), 6),
            (Y.with(Add, X.with(Greater, Y)), 6),
            (Y.with(Add, 1).with(Min, X), 7),
            (Y.with(Add, 1).with(Max, X), 7),
        ];
        for (body, weight) in bodies {
            self.row(
                ROW.each_with(Binding::Running, body),
                weight,
                NUMBERS | ORDER | PAIRS,
                Makes::Numbers,
            );
        }
        // The depth of brackets, with and without a floor.
        let depth = Y.with(Add, sign().with(Min, 1).with(Max, -1));
        for (body, weight) in [(depth.clone(), 4), (depth.with(Max, 0), 5)] {
            self.row(
                ROW.each_with(Binding::Running, body),
                weight,
                NUMBERS | ORDER | PAIRS,
                Makes::Numbers,
            );
        }
    }
}
