//! Spells keys as bytes in the free part of the arena, and looks them up.
//!
//! A number below [`SMALL`] is one byte. Any other is a byte that gives its size, and then its own
//! bytes, with the sign as the lowest bit. The highest bytes are signs.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{TRUSTED, Translator, field};
use crate::ir::{Operand, Recall, SiteId, Spelling};
use crate::native::context::{self, Stop};
use crate::native::tables::Table;

const SMALL: i64 = 232;
/// The most bytes of a number.
const LONGEST: i64 = 9;
const FIRST_SIGN: i64 = SMALL + LONGEST;

impl Translator<'_> {
    pub(super) fn spell(&mut self, spelling: Spelling, site: SiteId) {
        let end = match spelling {
            Spelling::Start => self.get(field!(top)),
            Spelling::Sign(sign) => {
                let (end, byte) = (self.room_for(None, site), self.int(FIRST_SIGN + sign as i64));
                self.b.ins().istore8(TRUSTED, byte, end, 0);
                self.b.ins().iadd_imm_s(end, 1)
            }
            Spelling::Word(word) => {
                let (end, word) = (self.room_for(None, site), self.value(word));
                self.spell_word(word, end)
            }
            Spelling::Run(operands) => self.spell_run(operands, site),
        };
        self.b.def_var(self.key_end, end);
    }

    /// The end of the key, after which there is room for one number, or so many, and the padding.
    fn room_for(&mut self, numbers: Option<Value>, site: SiteId) -> Value {
        let end = self.b.use_var(self.key_end);
        let mut wanted = self.b.ins().iadd_imm_s(end, LONGEST + Table::PADDING as i64);
        if let Some(numbers) = numbers {
            let bytes = self.b.ins().imul_imm_s(numbers, LONGEST);
            wanted = self.b.ins().iadd(wanted, bytes);
        }
        self.require_arena(wanted, site);
        end
    }

    /// It has no branch, since masks and totals are often now small and now large.
    fn spell_word(&mut self, word: Value, end: Value) -> Value {
        let (doubled, sign) = (self.b.ins().ishl_imm_u(word, 1), self.b.ins().sshr_imm_u(word, 63));
        let folded = self.b.ins().bxor(doubled, sign);
        let (zeros, all) = (self.b.ins().clz(folded), self.int(LONGEST));
        let unused = self.b.ins().ushr_imm_u(zeros, 3);
        let length = self.b.ins().isub(all, unused);
        let size = self.b.ins().iadd_imm_s(length, SMALL - 1);
        let is_small = self.b.ins().icmp_imm_s(IntCC::UnsignedLessThan, word, SMALL);
        let (first, one) = (self.b.ins().select(is_small, word, size), self.int(1));
        self.b.ins().istore8(TRUSTED, first, end, 0);
        self.store_unaligned(folded, end, 1);
        let length = self.b.ins().select(is_small, one, length);
        self.b.ins().iadd(end, length)
    }

    fn store_unaligned(&mut self, word: Value, address: Value, offset: i32) {
        let flags = cranelift_codegen::ir::MemFlagsData::new().with_notrap();
        let flags = flags.with_endianness(cranelift_codegen::ir::Endianness::Little);
        self.b.ins().store(flags, word, address, offset);
    }

    fn spell_run(&mut self, operands: [Operand; 3], site: SiteId) -> Value {
        use cranelift_codegen::ir::types::I64;
        let [buffer, start, stop] = operands.map(|each| self.value(each));
        let count = self.b.ins().isub(stop, start);
        let end = self.room_for(Some(count), site);
        self.burn(count);
        let [first, last] = [start, stop].map(|place| self.unchecked_address(buffer, place, 1));
        let [round, small, large, done] = [(); 4].map(|()| self.b.create_block());
        let (item, to) =
            (self.b.append_block_param(round, I64), self.b.append_block_param(round, I64));
        let result = self.b.append_block_param(done, I64);
        let go_on = |this: &mut Self, next: Value, to: Value| {
            let is_more = this.b.ins().icmp(IntCC::UnsignedLessThan, next, last);
            this.b.ins().brif(is_more, round, &[next.into(), to.into()], done, &[to.into()]);
        };
        go_on(self, first, end);
        self.b.switch_to_block(round);
        let (word, next) = (self.load(item, 0), self.b.ins().iadd_imm_s(item, 8));
        let is_small = self.b.ins().icmp_imm_s(IntCC::UnsignedLessThan, word, SMALL);
        self.b.ins().brif(is_small, small, &[], large, &[]);
        self.arrive(small);
        self.b.ins().istore8(TRUSTED, word, to, 0);
        let after = self.b.ins().iadd_imm_s(to, 1);
        go_on(self, next, after);
        self.b.set_cold_block(large);
        self.arrive(large);
        let after = self.spell_word(word, to);
        go_on(self, next, after);
        self.b.seal_block(round);
        self.arrive(done);
        result
    }

    pub(super) fn recall(&mut self, &Recall { table, ref results, reserves, site, .. }: &Recall) {
        let routine = if reserves { context::recall::<true> } else { context::recall::<false> };
        let (table, width) = (self.value(table), self.int(results.len() as i64 - 2));
        let end = self.b.use_var(self.key_end);
        let found = self.direct(routine, [table, end, width], site);
        self.assign(results[0], found);
        self.load_all(self.context, field!(answer), &results[1..2]);
        self.load_all(self.context, field!(results), &results[2..]);
    }

    pub(super) fn remember(
        &mut self,
        [table, slot]: [Operand; 2],
        from: &[Operand],
        limit: Option<i64>,
        site: SiteId,
    ) {
        self.store_all(self.context, field!(results), from);
        self.note_references(table, from);
        let operands = [table, slot, Operand::Int(from.len() as i64)].map(|each| self.value(each));
        let count = self.direct(context::remember, operands, site);
        if let Some(limit) = limit {
            let is_past = self.b.ins().icmp_imm_s(IntCC::SignedGreaterThan, count, limit);
            self.stop_if(is_past, Stop::Failure, site, [count; 2]);
        }
    }
}
