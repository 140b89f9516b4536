//! What the table in `operations` must say of each operation, and the macro that reads the table.

use crate::bound::{Bound, Operands};
use crate::syntax::Syntaxes;

/// All that is known of an operation, apart from its value.
#[derive(Clone, Copy)]
pub struct Definition {
    /// What it gives.
    pub result: ResultKind,
    /// Whether it is linear or logical: it keeps what is periodic periodic, where its other
    /// operands are constants.
    pub is_linear: bool,
    /// Whether it depends on the order of a row, so that exported code must sort a bag first.
    pub reads_order: bool,
    /// How large its result can get, so that exported code uses integers that are wide enough.
    pub bound: fn(&Operands) -> Bound,
    /// How each language writes it.
    pub syntax: Syntaxes,
}

/// What an operation gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    /// An integer.
    Number,
    /// `True` or `False`.
    Truth,
    /// A row of integers.
    Row,
    /// A row of pairs, or of rows.
    Table,
}

/// Makes the enum `Op`, and every `match` over it, from one entry for each operation.
///
/// An entry's section says what its operands are, and names them for its `value`. The rest of the
/// entry is its [`Definition`]. Each `value` becomes an arm of a plain `match`, so a loop over one
/// operation compiles as if that were written out.
macro_rules! operations {
    (
        unary($x:ident) {$(
            $(#[$unary_doc:meta])*
            $unary:ident => { value: $unary_value:expr, $($unary_rest:tt)* }
        )*}
        binary($a:ident, $b:ident) {$(
            $(#[$binary_doc:meta])*
            $binary:ident => { value: $binary_value:expr, $($binary_rest:tt)* }
        )*}
        reductions($row:ident, $other:ident) {$(
            $(#[$reduction_doc:meta])*
            $reduction:ident $(($setting:ident: $setting_type:ty))?
                => { value: $reduction_value:expr, $($reduction_rest:tt)* }
        )*}
        transforms($items:ident, $item:ident) {$(
            $(#[$transform_doc:meta])*
            $transform:ident $({ $($field:ident: $field_type:ty),* })?
                => { value: $transform_value:expr, $($transform_rest:tt)* }
        )*}
        expansions($new:ident, $first:ident, $second:ident) {$(
            $(#[$expansion_doc:meta])*
            $expansion:ident => { value: $expansion_value:expr, $($expansion_rest:tt)* }
        )*}
        of_trees($tree:ident, $vertex:ident) {$(
            $(#[$of_tree_doc:meta])*
            $of_tree:ident => { value: $of_tree_value:expr, $($of_tree_rest:tt)* }
        )*}
        special_forms {$(
            $(#[$form_doc:meta])*
            $form:ident => { $($form_rest:tt)* }
        )*}
    ) => {
        /// An operation. Those that Python has mean what they do there.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Op {
            $($(#[$unary_doc])* $unary,)*
            $($(#[$binary_doc])* $binary,)*
            $($(#[$reduction_doc])* $reduction $(($setting_type))?,)*
            $($(#[$transform_doc])* $transform $({ $($field: $field_type),* })?,)*
            $($(#[$expansion_doc])* $expansion,)*
            $($(#[$of_tree_doc])* $of_tree,)*
            $($(#[$form_doc])* $form,)*
        }

        /// The section of the table that an operation is in.
        pub(crate) enum Section {
            Unary,
            Binary,
            Reduction,
            Transform,
            Expansion,
            OfTree,
            $($form,)*
        }

        impl Op {
            /// The name of every operation.
            pub const NAMES: &[&str] = &[
                $(stringify!($unary),)*
                $(stringify!($binary),)*
                $(stringify!($reduction),)*
                $(stringify!($transform),)*
                $(stringify!($expansion),)*
                $(stringify!($of_tree),)*
                $(stringify!($form),)*
            ];

            /// Its entry in the table.
            pub fn definition(self) -> Definition {
                match self {
                    $(Self::$unary => Definition { $($unary_rest)* },)*
                    $(Self::$binary => Definition { $($binary_rest)* },)*
                    $(Self::$reduction $(($setting))? => Definition { $($reduction_rest)* },)*
                    $(Self::$transform $({ $($field),* })? => Definition { $($transform_rest)* },)*
                    $(Self::$expansion => Definition { $($expansion_rest)* },)*
                    $(Self::$of_tree => Definition { $($of_tree_rest)* },)*
                    $(Self::$form => Definition { $($form_rest)* },)*
                }
            }

            #[inline]
            pub(crate) fn section(self) -> Section {
                match self {
                    $(Self::$unary)|* => Section::Unary,
                    $(Self::$binary)|* => Section::Binary,
                    $(Self::$reduction { .. })|* => Section::Reduction,
                    $(Self::$transform { .. })|* => Section::Transform,
                    $(Self::$expansion)|* => Section::Expansion,
                    $(Self::$of_tree)|* => Section::OfTree,
                    $(Self::$form => Section::$form,)*
                }
            }
        }

        /// An operation on one number. `None` is an overflow of 64 bits, or an error in Python.
        #[inline]
        pub fn unary(op: Op, $x: i64) -> Option<i64> {
            Some(match op {
                $(Op::$unary => $unary_value,)*
                _ => return None,
            })
        }

        /// The same for an operation on two numbers.
        #[inline]
        pub fn binary(op: Op, $a: i64, $b: i64) -> Option<i64> {
            Some(match op {
                $(Op::$binary => $binary_value,)*
                _ => return None,
            })
        }

        #[inline]
        pub(crate) fn reduce(op: Op, $row: &[i64], $other: i64) -> Option<i64> {
            Some(match op {
                $(Op::$reduction $(($setting))? => $reduction_value,)*
                _ => return None,
            })
        }

        #[inline]
        pub(crate) fn transform(op: Op, $items: &mut [i64], $item: i64) -> Option<usize> {
            Some(match op {
                $(Op::$transform $({ $($field),* })? => $transform_value,)*
                _ => return None,
            })
        }

        pub(crate) fn expand(op: Op, $new: &mut Vec<i64>, $first: i64, $second: i64) -> Option<()> {
            match op {
                $(Op::$expansion => $expansion_value,)*
                _ => return None,
            }
            Some(())
        }

        pub(crate) fn of_tree(op: Op, $tree: &Tree, $vertex: i64) -> Option<Vec<i64>> {
            Some(match op {
                $(Op::$of_tree => $of_tree_value,)*
                _ => return None,
            })
        }
    };
}

pub(crate) use operations;
