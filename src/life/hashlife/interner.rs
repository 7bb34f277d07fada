//! A hash index over items that live in an array elsewhere.
//!
//! HashLife spends its time waiting for this table to come from memory. A slot is one word, the
//! item's number below some bits of its hash, so a look-up reads one line of the table and then one
//! item.

use crate::prefetch::prefetch;

/// A search starts at a multiple of this many slots, which never straddle two cache lines.
const BUCKET: usize = 4;
const FIRST_SLOTS: usize = 16;

/// Item 0 is never entered, so an empty slot is 0.
#[derive(Clone)]
pub struct Interner {
    slots: Vec<u32>,
}

impl Default for Interner {
    fn default() -> Self {
        Self { slots: vec![0; FIRST_SLOTS] }
    }
}

impl Interner {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        self.slots.len() as u32 - 1
    }

    #[inline(always)]
    fn bucket_of(&self, hash: u64) -> usize {
        (hash as u32 & self.mask()) as usize / BUCKET * BUCKET
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.slots, self.bucket_of(hash));
    }

    /// The item that `hash` most likely belongs to, or 0.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let (mask, tag) = (self.mask(), (hash >> 32) as u32 & !self.mask());
        let bucket = &self.slots[self.bucket_of(hash)..][..BUCKET];
        let least = bucket.iter().fold(u32::MAX, |least, slot| least.min(slot ^ tag));
        std::hint::select_unpredictable(least <= mask, least, 0)
    }

    /// The number of the item that `equals`. If there is none, `new` is entered and returned.
    #[inline(always)]
    pub fn intern(&mut self, hash: u64, new: usize, equals: impl Fn(usize) -> bool) -> usize {
        let mask = self.mask();
        let (first, tag) = (self.bucket_of(hash), (hash >> 32) as u32 & !mask);
        // How far a bucket is filled is a toss-up, so the slots of other items are skipped without a branch.
        let mut others = 0_u32;
        for (index, &slot) in self.slots[first..][..BUCKET].iter().enumerate() {
            others |= u32::from((slot != 0) & (slot ^ tag > mask)) << index;
        }
        let mut at = first as u32 + others.trailing_ones();
        loop {
            let slot = &mut self.slots[(at & mask) as usize];
            if *slot == 0 {
                *slot = tag | new as u32;
                return new;
            }
            if *slot ^ tag <= mask && equals((*slot ^ tag) as usize) {
                return (*slot ^ tag) as usize;
            }
            at = at.wrapping_add(1);
        }
    }

    /// Makes sure that there is room for one more than `items`.
    #[inline(always)]
    pub fn reserve<T>(&mut self, items: &[T], hash: impl Fn(&T) -> u64) {
        if items.len() * 8 > self.slots.len() * 5 {
            self.grow(items, hash);
        }
    }

    #[cold]
    fn grow<T>(&mut self, items: &[T], hash: impl Fn(&T) -> u64) {
        // The old table goes first, so the two never take memory together.
        let slots = 2 * std::mem::take(&mut self.slots).len();
        self.slots.resize(slots, 0);
        let mut hashes = [0; 64];
        for (first, group) in (1..).step_by(hashes.len()).zip(items[1..].chunks(hashes.len())) {
            let hashes = &mut hashes[..group.len()];
            for (slot, item) in hashes.iter_mut().zip(group) {
                *slot = hash(item);
                self.prefetch(*slot);
            }
            for (number, &mut hash) in (first..).zip(hashes) {
                self.intern(hash, number, |_| false);
            }
        }
    }
}
