//! The features of collections and of text.

use grundy_core::Kind;
use grundy_terms::compose::mapped;
use grundy_terms::{Binding, Each, MAX_ITEMS, Op, Term, is_plain};

use super::Leaves;

/// How many fields a record has, if a comprehension can take them all.
pub(in crate::fit) fn plain_fields(kind: &Kind) -> Option<usize> {
    match kind {
        Kind::Record(fields) if fields.iter().all(is_plain) => {
            Some(fields.len()).filter(|width| (2..MAX_ITEMS).contains(width))
        }
        _ => None,
    }
}

/// The rows that may be the heaps of a game in disguise: the items, their gaps, and every other one
/// of either. Each has its weight.
pub(in crate::fit) fn views(row: &Term, kind: &Kind) -> Vec<(Term, u32)> {
    let ordered = in_order(row, kind);
    let gaps = ordered.clone().then(Op::Gaps);
    let mut views = vec![(row.clone(), 0), (gaps.clone(), 4)];
    for (whole, weight) in [(ordered, 3), (gaps, 4)] {
        for (skip, step) in [(0, 2), (1, 2), (0, -2), (1, -2)] {
            views.push((whole.clone().then(Op::Stride { skip, step }), weight));
        }
    }
    views
}

pub(in crate::fit) fn in_order(row: &Term, kind: &Kind) -> Term {
    if matches!(kind, Kind::Set(_)) { row.clone().then(Op::Sorted) } else { row.clone() }
}

impl Leaves {
    pub(super) fn of_row(&mut self, row: &Term, kind: &Kind, parameters: &[Term]) {
        let ordered = in_order(row, kind);
        self.of_any_order(row, &ordered, parameters);
        for number in 0..2 {
            self.add(ordered.clone().with(Op::LeadingRun, number), 5);
            let reversed = ordered.clone().then(Op::Stride { skip: 0, step: -1 });
            self.add(reversed.with(Op::LeadingRun, number), 6);
        }
        for (index, weight) in [(0, 4), (-1, 4), (1, 5), (-2, 5), (2, 7), (-3, 7)] {
            self.add(ordered.clone().then(Op::Nth(index)), weight);
        }
        let mut views = views(row, kind).split_off(1);
        if matches!(kind, Kind::Row(_)) {
            self.add(row.clone().then(Op::Inversions), 6);
            let sorted = self::views(&row.clone().then(Op::Sorted), &Kind::Bag);
            views.extend(sorted.into_iter().skip(1).map(|(view, weight)| (view, weight + 2)));
            let (item, index) = (Term::Item(0), Term::Item(1));
            let weighed = |by: Term| index.clone().with(Op::Multiply, by);
            let odd = item.clone().with(Op::Modulo, 2);
            for body in
                [weighed(item.clone()), weighed(odd), item.with(Op::Subtract, index.clone())]
            {
                self.summaries(&mapped(row.clone(), Binding::Numbered, body), 5);
            }
        }
        views.push((row.clone().then(Op::Distinct), 4));
        for (view, weight) in views {
            for (function, more) in
                item_functions(parameters).into_iter().filter(|&(_, more)| more <= 4)
            {
                self.summaries(&mapped(view.clone(), Binding::Item, function), weight + more);
            }
        }
    }

    /// The features that the order of the items has no bearing on. `listed` has a method `count`.
    pub(super) fn of_any_order(&mut self, row: &Term, listed: &Term, parameters: &[Term]) {
        let of = |op| row.clone().then(op);
        self.add(of(Op::Length), 2);
        self.add(of(Op::Distinct).then(Op::Length), 4);
        // How many multiples of the items' common divisor there are, up to the greatest.
        let divisor = of(Op::CommonDivisor);
        self.add(of(Op::Greatest).with(Op::Divide, divisor.clone().with(Op::Max, 1)), 7);
        self.add(divisor, 5);
        for item in [of(Op::Greatest), of(Op::Least), 0.into(), 1.into()] {
            self.add(listed.clone().with(Op::Count, item), 4);
        }
        (0..2).for_each(|least| self.add(row.clone().with(Op::Mex, least), 5));
        for (function, weight) in item_functions(parameters) {
            self.summaries(&mapped(row.clone(), Binding::Item, function), weight);
        }
        // How far the items with one remainder outnumber those with another.
        let class = |modulus: i64, rest: i64| {
            row.clone()
                .each(Term::Item(0).with(Op::Modulo, modulus).with(Op::Equal, rest))
                .then(Op::Sum)
        };
        for modulus in 2..=3 {
            for (first, second) in
                (0..modulus).flat_map(|second| (0..second).map(move |first| (first, second)))
            {
                let lead = class(modulus, first).with(Op::Subtract, class(modulus, second));
                self.add(lead.clone().then(Op::Abs), 6);
                self.add(lead, 6);
            }
        }
        // How often each item occurs, and how many items have each bit.
        let copies = listed.clone().with(Op::Count, Term::Item(0));
        let body = Term::Item(1).with(Op::Bit, Term::Item(0));
        let bits = Each { over: row.clone(), binding: Binding::Item, first: 1, body };
        let places = of(Op::Greatest).then(Op::BitLength).then(Op::Range);
        let columns = Term::Each(Box::new(bits)).then(Op::Sum);
        self.add(row.clone().each(copies.clone()).then(Op::Greatest), 5);
        self.add(of(Op::Distinct).each(copies.clone().with(Op::Modulo, 2)).then(Op::Sum), 6);
        for (over, count, weight) in [(row.clone(), copies, 2), (places, columns, 5)] {
            let moduli = (2..6).map(|modulus| (Term::Int(modulus), modulus as u32));
            let varying =
                parameters.iter().map(|parameter| (parameter.clone().with(Op::Add, 1), 3));
            for (modulus, more) in moduli.chain(varying) {
                let is_even = count.clone().with(Op::Modulo, modulus).with(Op::Equal, 0);
                self.add(over.clone().each(is_even).then(Op::All), weight + more);
            }
        }
    }

    fn summaries(&mut self, row: &Term, weight: u32) {
        let is_of_truths = matches!(row, Term::Each(each) if each.body.is_truth());
        let ops: &[(Op, u32)] = match is_of_truths {
            true => &[(Op::Sum, 2), (Op::All, 3)],
            false => &[(Op::Sum, 2), (Op::Xor, 2), (Op::Greatest, 2), (Op::Least, 3)],
        };
        ops.iter().for_each(|&(op, more)| self.add(row.clone().then(op), weight + more));
    }

    pub(super) fn of_records(&mut self, row: &Term, item: &Kind) {
        self.add(row.clone().then(Op::Length), 2);
        let Some(width) = plain_fields(item) else { return };
        let mut bodies: Vec<(Term, u32)> = (0..width).map(|field| (Term::Item(field), 1)).collect();
        for op in [
            Op::Add,
            Op::Subtract,
            Op::BitXor,
            Op::Multiply,
            Op::Min,
            Op::Max,
            Op::Modulo,
            Op::Equal,
        ] {
            bodies.push((Term::Item(0).with(op, Term::Item(1)), 4));
        }
        for (body, weight) in bodies {
            self.summaries(&mapped(row.clone(), Binding::Fields(width), body), weight);
        }
    }

    pub(super) fn of_text(&mut self, text: &Term, alphabet: &[char]) {
        self.add(text.clone().then(Op::Length), 2);
        for &c in alphabet.iter().take(10) {
            let of = |row: Term, op| row.with(op, Term::Character(c));
            let stride = |skip, step| text.clone().then(Op::Stride { skip, step });
            self.add(of(text.clone(), Op::Count), 3);
            self.add(of(text.clone(), Op::LeadingRun), 5);
            self.add(of(stride(0, -1), Op::LeadingRun), 5);
            (0..2).for_each(|skip| self.add(of(stride(skip, 2), Op::Count), 6));
            let runs = of(text.clone(), Op::Runs);
            self.add(runs.clone().then(Op::Length), 5);
            for (function, weight) in
                item_functions(&[]).into_iter().filter(|&(_, weight)| weight <= 4)
            {
                self.summaries(&mapped(runs.clone(), Binding::Item, function), 3 + weight);
            }
        }
    }
}

/// Functions of one item, each with its weight.
fn item_functions(parameters: &[Term]) -> Vec<(Term, u32)> {
    let of = |op, number: i64| Term::Item(0).with(op, number);
    let mut functions = vec![
        (Term::Item(0), 0),
        (of(Op::Subtract, 1), 4),
        (of(Op::Modulo, 2), 3),
        (of(Op::Greater, 0), 2),
        (of(Op::Greater, 1), 3),
        (of(Op::Equal, 2), 5),
        (of(Op::Add, 1), 4),
        (of(Op::Divide, 2), 4),
        (of(Op::Add, 1).with(Op::Divide, 2), 6),
    ];
    functions
        .extend((3..=10).map(|modulus| (of(Op::Modulo, modulus), if modulus < 5 { 3 } else { 5 })));
    for (modulus, weight) in [(3, 2), (4, 5)] {
        functions.extend(
            (0..modulus).map(|rest| (of(Op::Modulo, modulus).with(Op::Equal, rest), weight)),
        );
    }
    functions.extend(
        [Op::BitCount, Op::BitLength, Op::FactorCount].map(|op| (Term::Item(0).then(op), 6)),
    );
    functions.push((of(Op::Valuation, 2), 6));
    for parameter in parameters {
        let with = |op, other: Term| (Term::Item(0).with(op, other), 4);
        functions.extend(
            [Op::Modulo, Op::Divide, Op::Greater, Op::Equal].map(|op| with(op, parameter.clone())),
        );
        functions.push(with(Op::Modulo, parameter.clone().with(Op::Add, 1)));
    }
    functions
}
