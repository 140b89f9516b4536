//! The stone game as plain rules for the general search.

use std::ops::ControlFlow;

use grundy_core::Game;

/// A position is the non-empty heaps, sorted.
pub(super) struct Rules;

impl Game for Rules {
    type Position = Vec<u32>;

    fn for_each_option(
        &self,
        heaps: &Vec<u32>,
        mut visit: impl FnMut(&[Vec<u32>]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut option = [Vec::new()];
        for source in (0..heaps.len()).filter(|&i| heaps.get(i + 1) != Some(&heaps[i])) {
            // Empty the source, then put back fewer stones than it held, on any of the heaps.
            let mut least = heaps.clone();
            let mut spare = std::mem::take(&mut least[source]) - 1;
            let mut after = least.clone();
            'options: loop {
                option[0].clear();
                option[0].extend(after.iter().filter(|&&heap| heap > 0));
                option[0].sort_unstable();
                visit(&option)?;
                for (heap, &floor) in after.iter_mut().zip(&least) {
                    if spare > 0 {
                        (*heap, spare) = (*heap + 1, spare - 1);
                        continue 'options;
                    }
                    spare += std::mem::replace(heap, floor) - floor;
                }
                break;
            }
        }
        ControlFlow::Continue(())
    }

    fn heap_bytes(&self, heaps: &Vec<u32>) -> usize {
        size_of_val(&heaps[..])
    }
}
