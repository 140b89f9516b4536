//! Random changes that take a solved position to where a table is weakest: all its numbers large at
//! once, numbers and lengths that the rules mention, long collections and many letters.

use fastrand::Rng;
use grundy_core::Kind;
use grundy_terms::{Value, is_number};

use super::Table;
use super::alphabet::palette;
use super::probes::{MAX_MARKED_LENGTH, landmark, make_rising};
use super::walks::{MAX_NUMBER, follow, paths};

/// The length to which a collection grows, unless a landmark is larger.
const MAX_LENGTH: usize = 64;
/// How many values of one number are looked through for a change in a law's result.
const LINE: i64 = 48;

pub(crate) struct Variants {
    pub(crate) random: Rng,
    kind: Kind,
    alphabet: Vec<char>,
    landmarks: Vec<i64>,
}

impl Variants {
    pub(crate) fn new(table: &Table<'_>, mut landmarks: Vec<i64>, seed: u64) -> Self {
        landmarks.retain(|&number| number < MAX_NUMBER as i64);
        let (kind, alphabet) = (table.oracle.kind.clone(), table.shells.alphabet().into());
        Self { random: Rng::with_seed(seed), kind, alphabet, landmarks }
    }

    /// A position a few changes away, unless that is too large for terms to be worked out on.
    pub(crate) fn of(&mut self, base: &Value) -> Option<Value> {
        let (mut position, kind) = (base.clone(), self.kind.clone());
        let is_small = |position: &Value| {
            position.extent(&kind).number <= MAX_NUMBER
                && position.count() <= 4 * MAX_MARKED_LENGTH as usize
        };
        for _ in 0..self.random.u8(1..4) {
            if !is_small(&position) {
                return None;
            }
            let collections =
                paths(&position, &kind, &|kind| *kind == Kind::Str || kind.item().is_some());
            match self.random.choice(&collections) {
                Some(path) if self.random.bool() || position.extent(&kind).number == 0 => {
                    self.change_items(follow(&mut position, &kind, path));
                }
                _ => self.change_numbers(&mut position, &kind),
            }
        }
        position.normalise(&kind);
        Some(position).filter(is_small)
    }

    /// Runs one number of a position through a range, and gives the first two neighbours between
    /// which `result` changes.
    pub(crate) fn across_a_border(
        &mut self,
        base: &Value,
        mut result: impl FnMut(&Value) -> Option<i64>,
    ) -> Option<[Value; 2]> {
        let path = self.random.choice(paths(base, &self.kind, &is_number))?;
        let end = (2 * base.extent(&self.kind).number).min(MAX_NUMBER) as i64;
        let first = self.random.i64(0..=(end - LINE).max(0));
        let mut line = (first..first + LINE).map(|number| {
            let mut position = base.clone();
            *follow(&mut position, &self.kind, &path).0 = Value::Int(number);
            position.normalise(&self.kind);
            (result(&position), position)
        });
        let mut before = line.next()?;
        line.find_map(|next| {
            let before = std::mem::replace(&mut before, next.clone());
            (before.0 != next.0).then_some([before.1, next.1])
        })
    }

    fn change_numbers(&mut self, position: &mut Value, kind: &Kind) {
        let (numbers, largest) =
            (paths(position, kind, &is_number), position.extent(kind).number as i64);
        let random = &mut self.random;
        let (chosen, are_all) = (random.choice(&numbers), random.bool());
        // Mostly up to twice as far out, and otherwise of any magnitude.
        let top = if random.u8(..4) > 0 {
            2 * largest + 4
        } else {
            2 << random.u32(..MAX_NUMBER.ilog2())
        };
        let (action, common) = (random.u8(..8), random.i64(1..=top));
        let spread = random.i64(0..2);
        for path in numbers.iter().filter(|&path| are_all || Some(path) == chosen) {
            let (number, kind) = follow(position, kind, path);
            let (old, nudge) = (number.int().abs(), [-1, 0, 0, 1][random.usize(..4)]);
            let new = match action {
                0 | 1 => landmark(&self.landmarks, random).unwrap_or(old) + nudge,
                2 => common + spread * nudge,
                3 => old + common,
                4 => 2 * old + nudge,
                5 => (old as u64 + 1).next_power_of_two() as i64 + nudge,
                6 => random.i64(common / 2..=common),
                _ => old + random.i64(-2..=2),
            };
            let is_negative = *kind == Kind::Signed && (number.int() < 0) != (random.u8(..4) == 0);
            *number = Value::Int(if is_negative { -new } else { new.max(0) });
        }
        if let Some(path) = random.choice(paths(position, kind, &|kind| *kind == Kind::Bool)) {
            *follow(position, kind, &path).0 = Value::Int(random.bool().into());
        }
    }

    fn change_items(&mut self, (collection, kind): (&mut Value, &Kind)) {
        let (Value::List(items), random) = (collection, &mut self.random) else { return };
        let (length, is_text) = (items.len(), *kind == Kind::Str);
        let short = self.landmarks.partition_point(|&length| length <= MAX_MARKED_LENGTH);
        let marked = landmark(&self.landmarks[..short], random).unwrap_or(0) as usize;
        let wanted = match random.u8(..8) {
            0 | 1 => marked + random.usize(..3),
            2 => random.usize(length..=(2 * length + 2).min(MAX_LENGTH).max(length)),
            3 => length + 1,
            4 => length.saturating_sub(1),
            5 => random.usize(..=MAX_LENGTH),
            _ => length,
        };
        while items.len() > wanted {
            items.remove(random.usize(..items.len()));
        }
        // Copies of one small item keep a long position cheap to solve.
        let filler = items.iter().min().cloned().filter(|_| random.bool());
        while items.len() < wanted {
            let fresh =
                if is_text { self.alphabet.first().map(|&c| Value::Int(c as i64)) } else { None };
            let item = match kind {
                Kind::Set(item) if is_number(item) => Some(Value::Int(items.len() as i64)),
                _ => filler.clone().or_else(|| random.choice(&*items).cloned()).or(fresh),
            };
            let Some(item) = item else { break };
            items.insert(random.usize(..=items.len()), item);
        }
        if kind.item().is_some_and(is_number) && random.u8(..4) == 0 {
            make_rising(items, random);
        } else if is_text && random.bool() {
            let (letters, odds) = (palette(&self.alphabet, random), random.u8(1..4));
            for item in items.iter_mut() {
                if random.u8(..odds) == 0 {
                    *item = Value::Int(letters[random.usize(..letters.len())] as i64);
                }
            }
        } else if wanted == length && length > 1 {
            items.swap(random.usize(..length), random.usize(..length));
        }
    }
}
