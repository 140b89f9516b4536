//! What the table shows of the arguments, before any formula.

use grundy_terms::Term;

use super::row::Type;

#[derive(Clone, Default)]
pub(in crate::fit) struct Facts {
    /// The places of the numbers that are not just the length of another argument.
    pub(in crate::fit) parameters: Vec<usize>,
    /// The largest group of numbers whose order makes no difference.
    pub(in crate::fit) symmetric: Vec<usize>,
    /// The places of the rows and words whose order makes none.
    pub(in crate::fit) unordered: Vec<usize>,
    /// Letters that behave alike.
    pub(in crate::fit) letter_classes: Vec<Vec<char>>,
    /// Rows that are all that matters of the arguments that they read. The coarsest is first.
    pub(in crate::fit) sufficient: Vec<(Term, Type)>,
}
