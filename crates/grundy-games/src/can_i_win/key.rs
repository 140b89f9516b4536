//! Exact names for the positions of a search, kept up to date move by move.

use grundy_core::{Budget, Reservation, Result};

use super::goal::{Aim, Goal};
use super::stock::{Rank, Stock};

/// From here up, the goal leaves no room for a byte of the pool in the first word of a key.
const MAX_SHARING_HEAD: i64 = 1 << 55;

/// How a key says which numbers are left.
enum Form {
    /// The copies left of each number, in a field of just enough bits. The field of rank r runs
    /// from bit `ends[r - 1]` to bit `ends[r]`.
    Counts { ends: Vec<u32>, fields: u128 },
    /// The sorted ranks that are used, for a pool too varied for the fields. Only short games of
    /// such a pool can be searched at all, so these are few.
    Used(Vec<u32>),
}

/// Names the positions of one pool. Numbers that are out of play are left out of a name, so
/// positions that differ only in them share it.
pub(super) struct Keys {
    form: Form,
    key: Vec<i64>,
    held: Reservation,
}

impl Keys {
    /// Starts from what is left of the stock now.
    pub(super) fn new(stock: &Stock, budget: &Budget) -> Result<Self> {
        let mut held = Reservation::default();
        let (mut ends, mut fields, mut end) = (vec![0], 0, 0);
        for rank in stock.ranks() {
            fields |= u128::from(stock.left(rank)) << end;
            end += stock.copies(rank).ilog2() + 1;
            if end >= u128::BITS {
                break;
            }
            ends.push(end);
        }
        let form = if end < u128::BITS {
            Form::Counts { ends, fields }
        } else {
            let mut used = Vec::new();
            for rank in stock.ranks() {
                let copies = (stock.copies(rank) - stock.left(rank)) as usize;
                held.make_room(&mut used, copies, budget)?;
                used.extend(std::iter::repeat_n(rank as u32, copies));
            }
            Form::Used(used)
        };
        Ok(Self { form, key: Vec::new(), held })
    }

    /// Follows [`Stock::take`].
    pub(super) fn take(&mut self, rank: Rank, budget: &Budget) -> Result<()> {
        match &mut self.form {
            Form::Counts { ends, fields } => *fields -= 1 << ends[rank - 1],
            Form::Used(used) => {
                self.held.make_room(used, 1, budget)?;
                used.insert(used.partition_point(|&other| other as Rank <= rank), rank as u32);
            }
        }
        Ok(())
    }

    /// Follows [`Stock::put_back`].
    pub(super) fn put_back(&mut self, rank: Rank) {
        match &mut self.form {
            Form::Counts { ends, fields } => *fields += 1 << ends[rank - 1],
            Form::Used(used) => {
                used.remove(used.partition_point(|&other| other as Rank <= rank) - 1);
            }
        }
    }

    /// About how many steps it takes to make a key.
    pub(super) fn cost(&self) -> usize {
        self.key.len()
    }

    /// The name of the present position.
    pub(super) fn of(&mut self, goal: Goal, budget: &Budget) -> Result<&[i64]> {
        let used = match &self.form {
            Form::Counts { .. } => &[][..],
            Form::Used(used) => &used[..used.partition_point(|&rank| rank as Rank <= goal.top)],
        };
        let key = &mut self.key;
        key.clear();
        self.held.make_room(key, used.len() + 6, budget)?;
        let head = (goal.missing as i64) << 1 | i64::from(goal.aim == Aim::Reach);
        match &self.form {
            // A key takes the least room in the table as few words of up to 31 bits.
            Form::Counts { ends, fields } => {
                let in_play = fields & ((1 << ends[goal.top]) - 1);
                let (first, mut rest) = match head {
                    ..MAX_SHARING_HEAD => (head << 8 | i64::from(in_play as u8), in_play >> 8),
                    _ => (!head, in_play),
                };
                key.push(first);
                while rest > 0 {
                    key.push(rest as i64 & i64::from(i32::MAX));
                    rest >>= 31;
                }
            }
            Form::Used(_) => {
                key.extend([head, goal.top as i64]);
                key.extend(used.iter().copied().map(i64::from));
            }
        }
        Ok(key)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::testing::budget;

    #[test]
    fn goals_of_every_size_have_keys_of_their_own() {
        let stock = Stock::new(&[1, 2, 3], &budget()).unwrap();
        let (mut keys, mut seen) = (Keys::new(&stock, &budget()).unwrap(), HashSet::new());
        for missing in (2..62).flat_map(|bit| [1 << bit, (1 << bit) + 1]) {
            for aim in [Aim::Reach, Aim::StayShort] {
                let key = keys.of(Goal { aim, missing, top: 3 }, &budget()).unwrap();
                assert!(seen.insert(key.to_vec()), "{missing}");
            }
        }
    }
}
