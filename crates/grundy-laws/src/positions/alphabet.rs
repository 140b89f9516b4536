//! The letters beyond those that the rules mention. A law speaks of all valid text, so it is tested
//! on these too.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_core::wording::listed;

/// Text tends to keep to one of these.
const GROUPS: [&[u8]; 4] =
    [b"abcdefghijklmnopqrstuvwxyz", b"0123456789", b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", b"#()*+-._"];

fn group(random: &mut Rng) -> &'static [u8] {
    GROUPS[[0, 0, 0, 0, 1, 1, 2, 3][random.usize(..8)]]
}

pub(super) fn any_letter(random: &mut Rng) -> char {
    let group = group(random);
    group[random.usize(..group.len())].into()
}

/// The letters for one position: some of the game's own, some others, or both. There is at least one.
pub(super) fn palette(own: &[char], random: &mut Rng) -> Vec<char> {
    let style = random.u8(..8);
    let mut some_of = |mut letters: Vec<char>| {
        // Few letters repeat and line up, and many make each one rare.
        let count = if random.bool() { random.usize(2..=6) } else { letters.len() };
        random.shuffle(&mut letters);
        letters.truncate(count);
        letters
    };
    let mut letters = if style < 6 { some_of(own.into()) } else { Vec::new() };
    match style {
        0..3 if !letters.is_empty() => {}
        3 => letters.push(any_letter(random)),
        _ => {
            let mut others: Vec<char> = group(random).iter().map(|&c| c.into()).collect();
            random.shuffle(&mut others);
            others.truncate(1 << random.u8(1..=5));
            letters.extend(others);
        }
    }
    letters
}

/// Letters for people: `'+', 'a' to 'f' and 'x'`.
pub(super) fn in_words(letters: &BTreeSet<char>) -> String {
    const MAX_SHOWN: usize = 12;
    let letters: Vec<char> = letters.iter().copied().collect();
    let follows = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && *a as u32 + 1 == *b as u32
    };
    let show = |run: &[char]| match run {
        [first, _, .., last] => vec![format!("{first:?} to {last:?}")],
        _ => run.iter().map(|c| format!("{c:?}")).collect(),
    };
    let shown: Vec<String> = letters.chunk_by(follows).flat_map(show).collect();
    if shown.len() > MAX_SHOWN {
        format!("{} different ones", letters.len())
    } else {
        listed(shown, "and")
    }
}
