//! A position in a game of the user's own. Its type is the user's, so its parts are plain data.

use std::sync::Arc;

use grundy_core::Datum;
use grundy_search::{Position, Uncompared};

/// One part, or a sum of parts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct RulePosition {
    /// The list of the fields of each.
    pub(crate) parts: Vec<Datum>,
    /// Whether it is shown as a sum even if it has one part.
    pub(super) is_sum: bool,
    pub(super) format: Uncompared<Arc<dyn PartFormat>>,
}

/// How parts are shown.
pub(crate) trait PartFormat: Send + Sync {
    /// One part as a list.
    fn unpack(&self, part: &[i64]) -> Datum;

    /// The value of a lone parameter, or each of several as `a = 1`.
    fn fields(&self, part: &Datum) -> Vec<String>;

    /// The value of each parameter.
    fn values(&self, part: &Datum) -> Vec<String>;

    /// Whether each parameter is false to Python, as 0 and an empty collection are.
    fn is_blank(&self, part: &Datum) -> bool;
}

impl RulePosition {
    pub(crate) fn new(parts: Vec<Datum>, is_sum: bool, format: Arc<dyn PartFormat>) -> Self {
        Self { is_sum: is_sum || parts.len() != 1, parts, format: Uncompared(format) }
    }

    /// The same with the parts `new` in place of the one at `index`.
    pub(super) fn with(&self, index: usize, new: Vec<Datum>) -> Self {
        let (before, after) = (&self.parts[..index], &self.parts[index + 1..]);
        let parts = before.iter().cloned().chain(new).chain(after.iter().cloned()).collect();
        Self::new(parts, self.is_sum, self.format.0.clone())
    }
}

impl Position for RulePosition {
    fn datum(&self) -> Datum {
        if self.is_sum { Datum::Sum(self.parts.clone()) } else { self.parts[0].clone() }
    }

    fn caption(&self) -> String {
        if !self.is_sum {
            return self.format.values(&self.parts[0]).join(" ");
        }
        let part = |part| match &self.format.values(part)[..] {
            [only] => only.clone(),
            several => format!("({})", several.join(", ")),
        };
        format!("Sum({})", self.parts.iter().map(part).collect::<Vec<_>>().join(", "))
    }

    fn pieces(&self) -> Vec<Self> {
        let piece = |part: &Datum| Self::new(vec![part.clone()], false, self.format.0.clone());
        self.parts.iter().map(piece).collect()
    }

    fn heap_bytes(&self) -> usize {
        self.parts.iter().map(|part| size_of::<Datum>() + 16 + part.heap_bytes()).sum()
    }
}
