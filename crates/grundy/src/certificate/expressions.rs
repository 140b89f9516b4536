//! What the expressions and the claims of each kind of proof have in common.

use grundy_core::Result;
use grundy_core::wording::abridged;
use grundy_proofs::syntax::Expression;

use super::damage::damaged;

/// How claims are worded. It must rise with any change to their text: only those of this edition are
/// compared with the ones that the rules give.
pub(super) const EDITION: u32 = 2;
/// The flaw where they differ.
pub(super) const OTHER_CLAIMS: &str = "its claims are not those that its rules and its law give";
/// The most bytes of an expression.
const LONGEST_EXPRESSION: usize = 1 << 20;

pub(super) fn parsed(text: &str) -> Result<Expression> {
    let expression =
        Some(text).filter(|text| text.len() <= LONGEST_EXPRESSION).and_then(Expression::parse);
    expression
        .ok_or_else(|| damaged(format_args!("`{}` is no expression, or too long", abridged(text))))
}
