//! The classes of characters that the methods of `str` ask for.

use std::ops::RangeInclusive;

/// The letters whose case has changed or been assigned since Unicode 14, which Python 3.11 has, so
/// that versions of CPython disagree on them.
const UNSETTLED_CASE: [RangeInclusive<u32>; 15] = [
    0x295..=0x295,
    0x10fc..=0x10fc,
    0x1c89..=0x1c8a,
    0xa7cb..=0xa7cf,
    0xa7d2..=0xa7d2,
    0xa7d4..=0xa7d4,
    0xa7da..=0xa7dc,
    0xa7f1..=0xa7f4,
    0xab69..=0xab69,
    0x10d50..=0x10d65,
    0x10d70..=0x10d85,
    0x16ea0..=0x16eb8,
    0x16ebb..=0x16ed3,
    0x1df25..=0x1df2a,
    0x1e030..=0x1e06d,
];

/// Bits 0 to 4 say whether a code point is lower case, upper or title case, numeric, white space,
/// and of a case that depends on the version of Unicode.
pub(crate) fn character_class(code: i64) -> i64 {
    let Some(c) = u32::try_from(code).ok().and_then(char::from_u32) else { return 0 };
    let is_capital = c.is_uppercase() || !c.is_ascii() && c.to_lowercase().ne([c]);
    let is_space = c.is_whitespace() || ('\x1c'..='\x1f').contains(&c);
    let is_unsettled = !c.is_ascii() && UNSETTLED_CASE.iter().any(|run| run.contains(&c.into()));
    let classes = [c.is_lowercase(), is_capital, c.is_numeric(), is_space, is_unsettled];
    (0..).zip(classes).map(|(bit, is_set)| i64::from(is_set) << bit).sum()
}

#[cfg(test)]
mod tests {
    use super::character_class;

    const CLASSES_IN_CPYTHON: &str = "
def classes(c):
    return c.islower() + 2 * (not ('a' + c).islower()) + 4 * c.isdigit() + 8 * (not c.split())
print(''.join(chr(65 + classes(chr(code))) for code in range(0x110000)), end='')";

    #[test]
    fn every_code_point_has_the_classes_that_cpython_gives_it() {
        let python =
            std::process::Command::new("python3").args(["-c", CLASSES_IN_CPYTHON]).output();
        let printed = python.unwrap().stdout;
        assert_eq!(printed.len(), 0x110000);
        for (code, letter) in (0..).zip(printed) {
            let (ours, theirs) = (character_class(code), i64::from(letter - 65));
            assert!(ours & 16 != 0 || ours & 3 == theirs & 3, "the case of U+{code:04X}");
            // `isdigit` refuses whatever is numeric beyond ASCII.
            assert!(ours & 4 >= theirs & 4, "the digit U+{code:04X}");
            assert_eq!(ours & 8, theirs & 8, "the space U+{code:04X}");
        }
    }
}
