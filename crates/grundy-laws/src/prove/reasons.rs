//! Why rules that logic can read still have no proof, in their author's terms.

use grundy_automata::Numeration;
use grundy_core::Convention;
use grundy_rules::Logic;

/// For rules with no ranking.
pub(super) const ENDLESS: &str = "the prover cannot show that play always ends";

/// For rules whose law would have to be of Grundy values, which they lack.
pub(super) fn no_values(convention: Convention, has_sums: bool) -> String {
    let setting = if convention.is_misere() { "in misère play" } else { "with `end`" };
    match has_sums {
        true => format!("the rules use `Sum` {setting}, where the parts have no values to add"),
        false => format!("a game {setting} has no Grundy values"),
    }
}

/// For rules that work in the digits of two bases, or of one that is too large.
pub(super) fn no_numeration(logic: &Logic) -> String {
    match &bases(logic)[..] {
        [one, other, ..] => format!("the rules use both {one} and {other}"),
        [only] => format!("the rules use {only}, which is too large for the prover"),
        [] => "the rules use digits that the prover cannot read".into(),
    }
}

/// For a formula that suits only these numerations, of which the rules allow none.
pub(super) fn formula_unsuited(suited: &[Numeration], logic: &Logic) -> String {
    match (suited.first(), bases(logic).first()) {
        (Some(own), Some(base)) => format!("the formula needs {own}, and the rules use {base}"),
        _ => "the formula has bases or square roots that the prover cannot use together".into(),
    }
}

fn bases(logic: &Logic) -> Vec<String> {
    logic.bases.iter().map(|(base, line)| format!("base {base} (line {line})")).collect()
}
