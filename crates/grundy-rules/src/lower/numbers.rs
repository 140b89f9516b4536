//! Floats, and numbers whose type varies. `prelude/numbers.py` has most of their operations.

use super::{Dead, Flow, Lowerer, Val, prelude};
use crate::ir::{OnFloats, Op, Operand, Role, Tag, Total, Ty};

impl Val {
    pub(super) fn float(number: f64) -> Self {
        Self::word(Ty::Float, Operand::Int(number.to_bits() as i64))
    }
}

impl Lowerer<'_> {
    pub(super) fn on_floats(&mut self, op: OnFloats, a: Operand, b: Operand) -> Val {
        let ty = if op.gives_int() { Ty::Int } else { Ty::Float };
        if let (Operand::Int(a), Operand::Int(b)) = (a, b)
            && let Ok(word) = op.on_words(a, b)
        {
            return Val::word(ty, Operand::Int(word));
        }
        let site = self.site(Role::Floats);
        Val::word(ty.clone(), self.compute(ty, Op::OnFloats(op, a, b, site)))
    }

    /// `float(text)`, for a text that is written out.
    pub(super) fn float_of_text(&mut self, text: &Val) -> Flow<Val> {
        let words = match text.first() {
            Operand::Literal(id) => &self.program.literals[id as usize].words,
            _ => &text.words,
        };
        let character = |word: &Operand| match *word {
            Operand::Int(code) => char::from_u32(code.try_into().ok()?),
            _ => None,
        };
        let text: Option<String> = words.iter().map(character).collect();
        match text.and_then(|text| text.parse::<f64>().ok()).filter(|number| !number.is_nan()) {
            Some(number) => Ok(Val::float(number)),
            None => Err(self.refuse(
                "`float` takes only a str that is written out, and is a number or `inf`",
                "write `float(\"inf\")`, or read a whole number with `int(text)`",
            )),
        }
    }

    /// Gives up on this inference, for one that never blurs an int and a bool.
    pub(super) fn need_bools(&mut self) -> Dead {
        self.hints.needs_bools = !self.hints.types.keeps_bools;
        self.refuse(
            "this is a bool at one call and an int at another, and a cache takes `True` for 1",
            "pass the same type at each call",
        )
    }

    /// What a number holds, as a [`Tag`].
    pub(super) fn tag(&mut self, number: &Val) -> Flow<Operand> {
        Ok(Operand::Int(match number.ty {
            Ty::Number { .. } => return Ok(number.words[1]),
            Ty::IntOrBool => return Err(self.need_bools()),
            Ty::Bool => Tag::Bool,
            Ty::Float => Tag::Float,
            _ => Tag::Int,
        } as i64))
    }

    /// 1 if a value is a bool, or 0.
    pub(super) fn holds_bool(&mut self, val: &Val) -> Flow<Operand> {
        let tag = self.tag(val)?;
        Ok(self.total(Total::Equal, tag, Operand::Int(Tag::Bool as i64)))
    }

    /// 1 if a value is a float, or 0.
    pub(super) fn holds_float(&mut self, val: &Val) -> Operand {
        match val.ty {
            Ty::Number { may_be_float: true } => {
                self.total(Total::Equal, val.words[1], Operand::Int(Tag::Float as i64))
            }
            _ => Operand::Int((val.ty == Ty::Float).into()),
        }
    }

    /// A value that may be an int on some paths, as that int. It fails on the others.
    pub(super) fn narrowed(&mut self, val: Val) -> Flow<Val> {
        let val = self.present(val)?;
        if !matches!(val.ty, Ty::Number { .. }) {
            return Ok(val);
        }
        let is_float = self.holds_float(&val);
        let role = Role::Message("an int is due here, not a float".into(), prelude::WHOLE.into());
        self.fail_if(is_float, role, [Operand::Int(0); 2])?;
        Ok(Val::word(Ty::Int, val.first()))
    }

    /// A value as an int or a bool.
    pub(super) fn whole(&mut self, val: Val) -> Flow<Val> {
        let val = self.narrowed(val)?;
        let help = match () {
            () if val.ty.is_int() => return Ok(val),
            () if val.ty == Ty::Float => prelude::WHOLE,
            () if val.ty.is_str() => "`int(text)` reads a number",
            () if val.ty.is_sized() => "did you mean its `len`, or one item?",
            () if val.ty == Ty::Truth => prelude::TRUTH_ONLY,
            () => "pass a whole number",
        };
        Err(self.refuse(format!("an int is due here, not {}", self.describe(&val)), help))
    }

    /// A word that is 0 exactly when a number is. A float may be `-0.0`.
    pub(super) fn truth_of_number(&mut self, number: &Val) -> Operand {
        let is_float = self.holds_float(number);
        if is_float == Operand::Int(0) {
            return number.first();
        }
        let size = self.total(Total::And, number.first(), Operand::Int(i64::MAX));
        self.select(is_float, size, number.first())
    }
}
