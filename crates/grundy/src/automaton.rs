//! The automaton of a proved law, as an answer shows it.

use grundy_automata::Dfa;
use serde::Serialize;

/// An automaton that reads the digits of some numbers, the most significant first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Automaton {
    /// `[a, b]`: the place values go on as `U(n) = a U(n-1) + b U(n-2)`. With `b = 0` they are the
    /// powers of `a`, and otherwise they start with 1 and `a + 1`.
    pub recurrence: [u32; 2],
    /// The factor of `U(n-3)`, where there is one. The Tribonacci numeration has it, and starts with 1, 2, 4.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub third_factor: Option<u32>,
    /// How many numbers it reads side by side.
    pub numbers: usize,
    /// Whether each state accepts. It starts in state 0.
    pub accepting: Vec<bool>,
    /// For each state, the next for each letter. A letter is the sum of `digit * U(1)^i`, where `i`
    /// is the place of the digit's number.
    pub transitions: Vec<Vec<u32>>,
}

impl Automaton {
    pub(crate) fn of(dfa: &Dfa) -> Self {
        let [a, b, c] = dfa.numeration().recurrence();
        Self {
            recurrence: [a, b],
            third_factor: (c > 0).then_some(c),
            numbers: dfa.tracks().len(),
            accepting: dfa.accepting().into(),
            transitions: dfa.rows().map(Vec::from).collect(),
        }
    }
}
