//! Asks for memory ahead of its use, so that the wait for it overlaps with other work.

/// The first and the last byte of `items[index]`, which need not exist. They may lie in two cache lines.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let item = items.as_ptr().wrapping_add(index);
    branches::prefetch_read_data::<_, 0>(item);
    if size_of::<T>() > align_of::<T>() {
        branches::prefetch_read_data::<_, 0>(item.wrapping_add(1).wrapping_byte_sub(1));
    }
}
