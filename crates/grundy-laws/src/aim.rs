//! Which positions are worth testing a law on.
//!
//! A position is *telling* if it shows the law in a way that few before it did: a subterm of a new
//! magnitude, a comparison at or beside its threshold, a new mix of conditions, or a disagreement
//! with a rival, each of those at a new shape of position. It looks only at the term, and not at how
//! that was found.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use grundy_core::Kind;
use grundy_terms::{Interpreter, Op, Term, Value};

use crate::positions::{Table, landmarks};

/// About how many positions of the table are looked at, to learn what it covers already.
const SPREAD: usize = 1000;
const MAX_SUBTERMS: usize = 24;
const MAX_RIVALS: usize = 8;
/// How many positions with one feature are enough.
const MAX_REPEATS: u8 = 3;

pub(crate) struct Aim<'a> {
    subterms: Vec<&'a Term>,
    /// Terms that differ from a law in one place and agree with it on the table, each after that law.
    rivals: Vec<(&'a Term, Term)>,
    kind: Kind,
    landmarks: Vec<i64>,
    counts: HashMap<u64, u8>,
    interpreter: Interpreter,
}

/// A term and the operations in it, outermost first, apart from those in a list or a comprehension.
pub(crate) fn subterms(term: &Term) -> Vec<&Term> {
    let (mut found, mut done) = (vec![term], 0);
    while let Some(&next) = found.get(done) {
        if let Term::Apply(_, operands) = next {
            found.extend(
                operands
                    .iter()
                    .filter(|each| matches!(each, Term::Apply(op, _) if *op != Op::Tuple)),
            );
        }
        done += 1;
    }
    found
}

/// The terms that are one small change away.
fn neighbours(term: &Term) -> Vec<Term> {
    use Op::*;
    let (op, operands) = match term {
        Term::Int(number) => {
            return [-1, 1].map(|step| Term::Int(number.saturating_add(step))).into();
        }
        Term::Each(each) => {
            let with_body =
                |body| Term::Each(Box::new(grundy_terms::Each { body, ..(**each).clone() }));
            return neighbours(&each.body).into_iter().map(with_body).collect();
        }
        Term::Apply(op, operands) if *op != Tuple => (*op, operands),
        _ => return Vec::new(),
    };
    let others: &[Op] = match op {
        Less | Equal => &[LessOrEqual],
        Greater => &[GreaterOrEqual],
        LessOrEqual => &[Less, Equal],
        GreaterOrEqual => &[Greater, Equal],
        NotEqual => &[Less, Greater],
        Add | BitXor | BitOr | Max => &[Add, BitXor, BitOr, Max],
        Sum | Xor | Greatest | Maximum => &[Sum, Xor, Greatest],
        _ => &[],
    };
    let replaced = others.iter().filter(|&&other| other != op);
    let mut found: Vec<Term> =
        replaced.map(|&other| Term::Apply(other, operands.clone())).collect();
    match op {
        And | Or | Min | Max => found.extend(operands.iter().cloned()),
        Choice => found.extend(operands[1..].iter().cloned()),
        Modulo | Abs => found.push(operands[0].clone()),
        _ => {}
    }
    for (place, operand) in operands.iter().enumerate() {
        for changed in neighbours(operand) {
            let mut operands = operands.clone();
            operands[place] = changed;
            found.push(Term::Apply(op, operands));
        }
    }
    found
}

/// The number itself while it is small, and then about its logarithm, with its sign.
fn magnitude(number: i64) -> i64 {
    let size = number.unsigned_abs();
    number.signum() * if size < 4 { size as i64 } else { 2 + i64::from(size.ilog2()) }
}

fn key(feature: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(feature)
}

impl<'a> Aim<'a> {
    pub(crate) fn new(laws: &[&'a Term], table: &Table<'_>) -> Self {
        let stride = (table.samples.len() / SPREAD) | 1;
        let spread = || table.samples.iter().step_by(stride).map(|sample| &sample.position);
        let mut interpreter = Interpreter::default();
        let mut agree = |(law, rival): &(&Term, Term)| {
            spread().all(|at| interpreter.at(law, at.items()) == interpreter.at(rival, at.items()))
        };
        let rivals =
            laws.iter().flat_map(|&law| neighbours(law).into_iter().map(move |rival| (law, rival)));
        let mut aim = Self {
            subterms: laws
                .iter()
                .flat_map(|law| subterms(law).into_iter().take(MAX_SUBTERMS))
                .collect(),
            rivals: rivals.filter(|pair| agree(pair)).take(MAX_RIVALS).collect(),
            kind: table.oracle.kind.clone(),
            landmarks: landmarks(table, &[]),
            counts: HashMap::default(),
            interpreter,
        };
        for position in spread() {
            aim.is_telling(position);
        }
        aim
    }

    /// Whether a position has a feature that few had before. It then counts as tried.
    pub(crate) fn is_telling(&mut self, position: &Value) -> bool {
        let mut is_telling = false;
        for feature in self.features(position) {
            let count = self.counts.entry(feature).or_default();
            is_telling |= *count < MAX_REPEATS;
            *count = count.saturating_add(1);
        }
        is_telling
    }

    fn features(&mut self, position: &Value) -> Vec<u64> {
        let mut at = |term| self.interpreter.at(term, position.items());
        let (mut features, mut conditions, mut events) = (Vec::new(), Vec::new(), Vec::new());
        let result = self.subterms.first().and_then(|law| at(law)).map(magnitude);
        for (place, &term) in self.subterms.iter().enumerate() {
            if let Term::Apply(
                Op::Equal
                | Op::NotEqual
                | Op::Less
                | Op::LessOrEqual
                | Op::Greater
                | Op::GreaterOrEqual,
                sides,
            ) = term
                && let [left, right] = &sides[..]
                && let Some(gap) = at(left).zip(at(right)).map(|(a, b)| a.saturating_sub(b))
            {
                conditions.push(gap.signum());
                events.extend((-1..=1).contains(&gap).then(|| key((place, gap))));
            } else if term.is_truth() {
                conditions.extend(at(term));
            } else {
                features.push(key((place, at(term).map(magnitude), result)));
            }
        }
        events.push(key((conditions, result)));
        for (place, (law, rival)) in self.rivals.iter().enumerate() {
            events.extend((at(law) != at(rival)).then(|| key(("rival", place))));
        }
        for measure in self.shape(position).into_iter().enumerate() {
            features.extend(events.iter().map(|event| key((event, measure))));
        }
        features
    }

    /// Its least and largest numbers and how close they are, its length, its letters, and the
    /// landmarks that it is at.
    fn shape(&self, position: &Value) -> [u64; 7] {
        let (extent, mut least) = (position.extent(&self.kind), i64::MAX);
        let mark = |number: i64| self.landmarks.binary_search(&number).ok().filter(|_| number > 3);
        // In a fixed list of numbers each has its own mark. A collection has only its largest one.
        let mut marks = vec![mark(extent.length as i64), mark(extent.length as i64 - 1)];
        for (argument, kind) in position.pieces(&self.kind) {
            let mut largest = None;
            argument.for_each_number(kind, &mut |number| {
                (least, largest) = (least.min(number), largest.max(mark(number.saturating_abs())));
            });
            marks.push(largest);
        }
        let mut letters = Vec::new();
        position.for_each_letter(&self.kind, &mut |c| letters.push(c));
        letters.sort_unstable();
        letters.dedup();
        [
            key(magnitude(least)),
            key((magnitude(least), (extent.number as i64).saturating_sub(least).min(3))),
            key(magnitude(extent.number as i64)),
            key(magnitude((extent.length * extent.length) as i64)),
            key(magnitude((letters.len() * letters.len()) as i64)),
            key(letters.last()),
            key(marks),
        ]
    }
}
