//! How each operation is written in each language.
//!
//! `{0}` is an operand, and `{0:5}` one that needs brackets if it binds less tightly than level 5.
//! `{v}` and `{w}` are names that are not in use.

use grundy_terms::Op;

use super::Language;

/// How tightly an expression binds. One scale serves all three languages: where they differ, as on
/// `a ^ b == c`, it asks for brackets.
pub(super) type Level = u8;

pub(super) const CHOICE: Level = 0;
pub(super) const OR: Level = 1;
pub(super) const AND: Level = 2;
pub(super) const NOT: Level = 3;
pub(super) const COMPARISON: Level = 4;
pub(super) const BITS: Level = 5;
pub(super) const SUM: Level = 6;
pub(super) const PRODUCT: Level = 7;
pub(super) const SIGN: Level = 8;
pub(super) const ATOM: Level = 9;

/// The template of an operation with a fixed number of operands.
pub(super) fn template(op: Op, language: Language) -> (&'static str, Level) {
    let (is_python, is_rust) = (language == Language::Python, language == Language::Rust);
    match op {
        Op::Add => ("{0:6} + {1:6}", SUM),
        Op::Subtract => ("{0:6} - {1:7}", SUM),
        Op::Multiply => ("{0:7} * {1:8}", PRODUCT),
        Op::Divide if is_python => ("{0:7} // {1:8}", PRODUCT),
        Op::Divide => ("{0:7} / {1:8}", PRODUCT),
        Op::Modulo => ("{0:7} % {1:8}", PRODUCT),
        Op::Equal => ("{0:6} == {1:6}", COMPARISON),
        Op::NotEqual => ("{0:6} != {1:6}", COMPARISON),
        Op::Less => ("{0:6} < {1:6}", COMPARISON),
        Op::LessOrEqual => ("{0:6} <= {1:6}", COMPARISON),
        Op::Greater => ("{0:6} > {1:6}", COMPARISON),
        Op::GreaterOrEqual => ("{0:6} >= {1:6}", COMPARISON),
        Op::LowestBit => ("{0:9} & -{0:9}", BITS),
        _ if is_python => python(op),
        Op::Not => ("!{0:9}", SIGN),
        Op::Square => ("{0:8} * {0:8}", PRODUCT),
        Op::Choice => ("{0:1} ? {1:1} : {2}", CHOICE),
        Op::Index => ("{0:9}[{1}]", ATOM),
        Op::Abs if is_rust => ("Int::abs({0})", ATOM),
        Op::Isqrt if is_rust => ("Int::isqrt({0})", ATOM),
        _ => (helper(op), ATOM),
    }
}

fn python(op: Op) -> (&'static str, Level) {
    let call = match op {
        Op::Not => return ("not {0:5}", NOT),
        Op::Choice => return ("{1:1} if {0:1} else {2}", CHOICE),
        Op::In => return ("{0:6} in {1}", COMPARISON),
        Op::NotIn => return ("{0:6} not in {1}", COMPARISON),
        Op::Bit => return ("({0:9} >> {1:9}) & 1", BITS),
        Op::Square => return ("{0:9} ** 2", SIGN),
        Op::PowerAbove => return ("2 ** {0:9}.bit_length()", SIGN),
        Op::TriangularRoot => return ("(isqrt(8 * {0:8} + 1) - 1) // 2", PRODUCT),
        Op::IsSquare => return ("isqrt({0}) ** 2 == {0:6}", COMPARISON),
        Op::IsPower => return ("{0:6} == {1:9} ** valuation({0}, {1})", COMPARISON),
        Op::Abs => "abs({0})",
        Op::BitLength => "{0:9}.bit_length()",
        Op::BitCount => "{0:9}.bit_count()",
        Op::Valuation => "valuation({0}, {1})",
        Op::Isqrt => "isqrt({0})",
        Op::Root => "isqrt({0:7} * {1:9} ** 2)",
        Op::DigitSum => "sum(map(int, str({0})))",
        Op::DigitCount => "len(str({0}))",
        Op::FactorCount => "len(prime_factors({0}))",
        Op::DistinctFactorCount => "len(set(prime_factors({0})))",
        Op::DivisorCount => "len(divisors({0}))",
        Op::LeastFactor => "min(prime_factors({0}), default=1)",
        Op::PrimesUpTo => "sum(map(is_prime, range({0:6} + 1)))",
        Op::IsPrime => "is_prime({0})",
        Op::IsFibonacci => {
            "any(isqrt(5 * {0:9} ** 2 + {v}) ** 2 == 5 * {0:9} ** 2 + {v} for {v} in (4, -4))"
        }
        Op::Range => "range({0})",
        Op::Sorted => "sorted({0})",
        Op::Distinct => "set({0})",
        Op::Gaps => "[{w} - {v} for {v}, {w} in zip((0, *{0:9}), {0})]",
        Op::Runs => {
            "[len({w}) for {w} in ''.join('x' if {v} == {1} else ' ' for {v} in {0}).split()]"
        }
        Op::Index => "{0:9}[{1}]",
        Op::Length => "len({0})",
        Op::Count => "{0:9}.count({1})",
        Op::Sum => "sum({0})",
        Op::Xor => "xor({0})",
        Op::Least => "min({0}, default=0)",
        Op::Greatest => "max({0}, default=0)",
        Op::CommonDivisor => "gcd(*{0:9})",
        Op::All => "all({0})",
        Op::Any => "any({0})",
        Op::Mex => "min({v} for {v} in range({1}, len({0}) + 2) if {v} not in {0})",
        Op::LeadingRun => "([{v} == {1} for {v} in {0}] + [False]).index(False)",
        Op::Inversions => "sum({v} > {w} for {v}, {w} in combinations({0}, 2))",
        _ => unreachable!("the writer spells {op:?} itself"),
    };
    (call, ATOM)
}

/// The call of a function that `helpers.cpp` and `helpers.rs` both define.
fn helper(op: Op) -> &'static str {
    match op {
        Op::Abs => "magnitude({0})",
        Op::Bit => "bit_at({0}, {1})",
        Op::BitLength => "bit_length({0})",
        Op::BitCount => "bit_count({0})",
        Op::PowerAbove => "power_above({0})",
        Op::Valuation => "valuation({0}, {1})",
        Op::Isqrt => "isqrt({0})",
        Op::Root => "root_of_product({0}, {1})",
        Op::TriangularRoot => "triangular_root({0})",
        Op::DigitSum => "digit_sum({0})",
        Op::DigitCount => "digit_count({0})",
        Op::FactorCount => "factor_count({0})",
        Op::DistinctFactorCount => "distinct_factor_count({0})",
        Op::DivisorCount => "divisor_count({0})",
        Op::LeastFactor => "least_factor({0})",
        Op::PrimesUpTo => "primes_up_to({0})",
        Op::IsPrime => "is_prime({0})",
        Op::IsSquare => "is_square({0})",
        Op::IsFibonacci => "is_fibonacci({0})",
        Op::IsPower => "is_power({0}, {1})",
        Op::Range => "below({0})",
        Op::Sorted => "sorted({0})",
        Op::Distinct => "distinct({0})",
        Op::Gaps => "gaps({0})",
        Op::Runs => "runs({0}, {1})",
        Op::Length => "length({0})",
        Op::Count => "count_of({0}, {1})",
        Op::Sum => "sum_of({0})",
        Op::Xor => "xor_of({0})",
        Op::Least => "least_of({0})",
        Op::Greatest => "greatest_of({0})",
        Op::CommonDivisor => "common_divisor({0})",
        Op::All => "all_hold({0})",
        Op::Any => "any_holds({0})",
        Op::Mex => "mex({0}, {1})",
        Op::LeadingRun => "leading_run({0}, {1})",
        Op::Inversions => "inversions({0})",
        _ => unreachable!("the writer spells {op:?} itself"),
    }
}
