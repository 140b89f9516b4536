//! Arithmetic, and the operations on tuples of fixed length. The prelude has all the others.

use super::{Dead, Flow, Lowerer, Val, prelude};
use crate::ir::{Checked, OnFloats, Operand, Role, Total, Ty};
use crate::syntax::{Operator, Sign};

/// The operation of the IR, for an operator on ints that is one and can fail.
pub(super) fn as_checked(operator: Operator) -> Option<Checked> {
    Some(match operator {
        Operator::Add => Checked::Add,
        Operator::Subtract => Checked::Subtract,
        Operator::Multiply => Checked::Multiply,
        Operator::Divide => Checked::Divide,
        Operator::Modulo => Checked::Modulo,
        Operator::ShiftLeft => Checked::ShiftLeft,
        Operator::ShiftRight => Checked::ShiftRight,
        Operator::Power | Operator::And | Operator::Or | Operator::Xor | Operator::Ratio => {
            return None;
        }
    })
}

impl Lowerer<'_> {
    pub(super) fn signed(&mut self, sign: Sign, val: &Val) -> Flow<Val> {
        let val = self.present(val.clone())?;
        if sign != Sign::Invert && (val.ty.may_be_float() || val.ty.is_dict()) {
            return self.call_prelude("_signed", vec![val, Val::bool(sign == Sign::Minus)]);
        }
        let word = self.int(&val)?;
        let word = match sign {
            Sign::Plus => word,
            Sign::Minus => self.checked(Checked::Subtract, Operand::Int(0), word),
            Sign::Invert => self.total(Total::Xor, word, Operand::Int(-1)),
        };
        Ok(Val::word(Ty::Int, word))
    }

    pub(super) fn binary(&mut self, operator: Operator, a: Val, b: Val) -> Flow<Val> {
        let (a, b) = (self.present(a)?, self.present(b)?);
        if a.ty.is_int() && b.ty.is_int() {
            return self.arithmetic(operator, a, b);
        }
        if a.ty.is_number() && b.ty.is_number() {
            let operands = vec![Val::int(operator as i64), a.clone(), b.clone()];
            return match (operator, OnFloats::named(operator.symbol())) {
                (_, Some(_)) => self.call_prelude("_arithmetic", operands),
                _ if a.ty == Ty::Float || b.ty == Ty::Float => {
                    Err(self.mismatch(operator.symbol(), &a, &b))
                }
                (Operator::And | Operator::Or | Operator::Xor, _) => {
                    self.call_prelude("_bitwise", operands)
                }
                _ => {
                    let (a, b) = (self.narrowed(a)?, self.narrowed(b)?);
                    self.arithmetic(operator, a, b)
                }
            };
        }
        let (a, b) = (self.narrowed(a)?, self.narrowed(b)?);
        if let (Operator::Add, Ty::Record(_), Ty::Record(_)) = (operator, &a.ty, &b.ty) {
            return self.tuple([self.fields(&a), self.fields(&b)].concat());
        }
        let symbol = self.symbol(operator, &a, &b)?;
        self.call_prelude("_binary", vec![symbol, a, b])
    }

    /// The character by which the prelude knows an operator on collections.
    pub(super) fn symbol(&mut self, operator: Operator, a: &Val, b: &Val) -> Flow<Val> {
        match *operator.symbol().as_bytes() {
            [symbol] => Ok(Val::word(Ty::Character, Operand::Int(symbol.into()))),
            _ => Err(self.mismatch(operator.symbol(), a, b)),
        }
    }

    pub(super) fn mismatch(&mut self, symbol: &str, a: &Val, b: &Val) -> Dead {
        let help = match () {
            () if a.ty.is_dict_or_view() || b.ty.is_dict_or_view() => {
                "dicts take only `|` with other dicts; did you mean one value, as in `d[key]`?"
            }
            () if a.ty.is_set() || b.ty.is_set() => {
                "sets take `|`, `&`, `-` and `^` with other sets, as in `s - {x}`"
            }
            () if a.ty.is_str() || b.ty.is_str() => "convert with `int(text)` or `str(number)`",
            () if a.ty == Ty::Truth || b.ty == Ty::Truth => prelude::TRUTH_ONLY,
            () if a.ty == Ty::None || b.ty == Ty::None => "does a function lack its `return`?",
            () if a.ty.is_number() && b.ty.is_number() => prelude::WHOLE,
            () => "arithmetic is on numbers; work on one item at a time",
        };
        let (a, b) = (self.describe(a), self.describe(b));
        self.refuse(format!("`{symbol}` does not apply to {a} and {b}"), help)
    }

    pub(super) fn arithmetic(&mut self, operator: Operator, a: Val, b: Val) -> Flow<Val> {
        let (x, y) = (a.first(), b.first());
        let mut bitwise = |op| {
            let ty = match (&a.ty, &b.ty) {
                (Ty::Bool, Ty::Bool) => Ty::Bool,
                (Ty::Int, _) | (_, Ty::Int) => Ty::Int,
                _ => Ty::IntOrBool,
            };
            Ok(Val::word(ty, self.total(op, x, y)))
        };
        match (operator, as_checked(operator)) {
            (_, Some(op)) => Ok(Val::word(Ty::Int, self.checked(op, x, y))),
            (Operator::And, _) => bitwise(Total::And),
            (Operator::Or, _) => bitwise(Total::Or),
            (Operator::Xor, _) => bitwise(Total::Xor),
            (Operator::Ratio, _) => Ok(self.on_floats(OnFloats::Ratio, x, y)),
            _ if matches!(y, Operand::Int(..0)) => {
                let base = self.call_prelude("float", vec![a])?;
                self.binary(operator, base, b)
            }
            _ => self.power(x, y),
        }
    }

    fn power(&mut self, base: Operand, exponent: Operand) -> Flow<Val> {
        let folded = |a: i64, b: i64| a.checked_pow(b.try_into().ok()?);
        let word = match (base, exponent) {
            (Operand::Int(a), Operand::Int(b)) if let Some(power) = folded(a, b) => {
                Operand::Int(power)
            }
            (_, Operand::Int(times @ 0..=4)) => (0..times)
                .fold(Operand::Int(1), |power, _| self.checked(Checked::Multiply, power, base)),
            _ => {
                return self.call_prelude(
                    "_power",
                    [base, exponent].map(|word| Val::word(Ty::Int, word)).into(),
                );
            }
        };
        Ok(Val::word(Ty::Int, word))
    }

    /// A container and an index, as far as they must be unwrapped.
    pub(super) fn item_of(&mut self, container: Val, index: Val) -> Flow<(Val, Val)> {
        let container = self.present(container)?;
        let index = if container.ty.is_dict() { index } else { self.narrowed(index)? };
        Ok((container, index))
    }

    pub(super) fn index(&mut self, container: Val, index: Val) -> Flow<Val> {
        let (container, index) = self.item_of(container, index)?;
        let (Ty::Record(types), Some(i)) = (&container.ty, index.known_int()) else {
            return self.call_prelude("_index", vec![container, index]);
        };
        let length = types.len() as i64;
        if !(-length..length).contains(&i) {
            return Err(self.fail(Role::Index, [Operand::Int(i), Operand::Int(length)]));
        }
        Ok(self.fields(&container).swap_remove(i.rem_euclid(length) as usize))
    }

    /// `parts` are the container, the start, the stop and the step.
    pub(super) fn slice(&mut self, parts: Vec<Val>) -> Flow<Val> {
        let is_known = |bound: &Val| bound.ty == Ty::None || bound.known_int().is_some();
        let step = parts[3].known_int().unwrap_or(1);
        if !matches!(parts[0].ty, Ty::Record(_)) || !parts[1..].iter().all(is_known) || step == 0 {
            return self.call_prelude("_slice", parts);
        }
        let fields = self.fields(&parts[0]);
        let length = fields.len() as i64;
        let (lowest, highest) = if step < 0 { (-1, length - 1) } else { (0, length) };
        let bound = |part: &Val, default| {
            part.known_int()
                .map_or(default, |i| if i < 0 { i + length } else { i }.clamp(lowest, highest))
        };
        let (first, last) = if step < 0 { (highest, lowest) } else { (lowest, highest) };
        let (start, stop) = (bound(&parts[1], first), bound(&parts[2], last));
        let places = std::iter::successors(Some(start), |i| i.checked_add(step));
        let places = places.take_while(|&i| if step < 0 { i > stop } else { i < stop });
        Ok(Val::record(places.map(|i| fields[i as usize].clone())))
    }
}
