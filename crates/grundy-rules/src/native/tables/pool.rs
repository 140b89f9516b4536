//! The life of a table, which ends some time after its buffer's memory is given back.

use std::ptr::NonNull;

use super::Table;
use crate::native::header;

const MAX_SPARE_TABLES: usize = 16;

/// A table whose address compiled code may hold.
struct Pinned(NonNull<Table>);

// SAFETY: it owns its table, as the box that it came from did.
unsafe impl Send for Pinned {}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: the table came from a box, and no live buffer names it.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// All the tables of one arena.
#[derive(Default)]
pub(in crate::native) struct Tables {
    used: Vec<Pinned>,
    /// How many of those belong to the top level, and so last.
    lasting: usize,
    /// How many there may be before the next search for dead ones.
    due: usize,
    spare: Vec<Pinned>,
}

impl Tables {
    /// Gives a buffer an empty table.
    ///
    /// # Safety
    /// `buffer` is live, and as for [`Self::sweep`].
    #[cold]
    pub(in crate::native) unsafe fn attach<'a>(
        &mut self,
        buffer: usize,
        top: usize,
    ) -> &'a mut Table {
        if self.used.len() >= self.due {
            // SAFETY: the caller's promise.
            unsafe { self.sweep(top) };
        }
        let pinned =
            self.spare.pop().unwrap_or_else(|| Pinned(Box::leak(Box::<Table>::default()).into()));
        let mut table = pinned.0;
        self.used.push(pinned);
        // SAFETY: the buffer has a header, and nothing else refers to the table.
        unsafe {
            *Self::field(buffer) = table.as_ptr().expose_provenance();
            table.as_mut().buffer = buffer;
            table.as_mut()
        }
    }

    fn field(buffer: usize) -> *mut usize {
        (buffer + header::CAPACITY as usize) as *mut usize
    }

    /// Drops the tables whose buffers have been given back, and perhaps written over since.
    ///
    /// # Safety
    /// Every buffer that has had a table is in the present arena, in which nothing lives from `top` on.
    unsafe fn sweep(&mut self, top: usize) {
        let is_dead = |Pinned(table): &mut Pinned| {
            // SAFETY: the table is ours, and the field is an initialised word of the arena.
            unsafe {
                let buffer = table.as_ref().buffer;
                buffer >= top || *Self::field(buffer) != table.addr().get()
            }
        };
        for mut dead in self.used.extract_if(self.lasting.., is_dead) {
            if self.spare.len() < MAX_SPARE_TABLES {
                // SAFETY: nothing else refers to it now.
                unsafe { dead.0.as_mut() }.recycle();
                self.spare.push(dead);
            }
        }
        self.due = self.used.len() + (self.used.len() - self.lasting) / 2;
    }

    /// Keeps for good the tables whose buffers are below `top`, and drops the others.
    ///
    /// # Safety
    /// As for [`Self::sweep`], and the memory below `top` is never given back.
    #[inline]
    pub(in crate::native) unsafe fn settle(&mut self, top: usize) {
        if self.used.len() > self.lasting {
            // SAFETY: the caller's promise.
            unsafe { self.sweep(top) };
            self.lasting = self.used.len();
        }
    }
}
