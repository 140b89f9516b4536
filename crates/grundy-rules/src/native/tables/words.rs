//! How keys and values are held, in either kind of store.

/// Each key is handed over with so many further bytes, which mean nothing.
pub(in crate::native) const PADDING: usize = 24;

/// A value. It is 0 for none, and if even, says where the value is among the wide ones. The odd cells
/// are the small numbers 0, 1, -1, 2 and so on, so that a bool takes the fewest bits.
pub(super) type Cell = u32;

#[inline(always)]
pub(super) fn word_at(bytes: &[u8], place: usize) -> u64 {
    u64::from_le_bytes(bytes[place..place + 8].try_into().expect("it has eight bytes"))
}

/// The first `length` of some bytes, up to [`PADDING`], with no branch on that length.
#[inline(always)]
pub(super) fn head(bytes: &[u8], length: usize) -> [u64; 3] {
    static MASKS: [[u8; PADDING]; 2] = [[u8::MAX; PADDING], [0; PADDING]];
    let masks = &MASKS.as_flattened()[PADDING.saturating_sub(length)..][..PADDING];
    let bytes = &bytes[..PADDING];
    [
        word_at(bytes, 0) & word_at(masks, 0),
        word_at(bytes, 8) & word_at(masks, 8),
        word_at(bytes, 16) & word_at(masks, 16),
    ]
}
