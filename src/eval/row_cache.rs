//! Sums of first-layer rows that recur, such as all those of one board in one class and role.
//!
//! A table of every such sum would take hundreds of megabytes and seconds to fill. One search
//! meets few of them, and each thread keeps those within its processor's own cache.

use super::network::Row;

/// A row for each mirror image.
pub type Images = [Row; 8];

const CAPACITY: usize = 512;
const SLOT_BITS: u32 = 12;
/// A slot holds a tag above the index of its sum.
const INDEX_BITS: u32 = 16;

pub struct RowCache {
    slots: Box<[u64; 1 << SLOT_BITS]>,
    sums: Vec<Images>,
}

impl RowCache {
    pub fn new() -> Self {
        Self { slots: bytemuck::zeroed_box(), sums: Vec::with_capacity(CAPACITY) }
    }

    #[inline(always)]
    const fn slot(tag: u64) -> usize {
        (tag.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
    }

    /// Makes sure that the next `count` insertions leave the places of earlier sums as they are.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) {
        if self.sums.len() + count > CAPACITY {
            self.sums.clear();
            self.slots.fill(0);
        }
    }

    /// The place of the sum with this tag, which must be nonzero and fit 48 bits.
    #[inline(always)]
    pub fn find(&self, tag: u64) -> Option<u16> {
        let slot = self.slots[Self::slot(tag)];
        (slot >> INDEX_BITS == tag).then_some(slot as u16)
    }

    #[inline(always)]
    pub fn at(&self, place: u16) -> &Images {
        &self.sums[usize::from(place)]
    }

    /// Returns the new sum's place.
    #[inline(always)]
    pub fn insert(&mut self, tag: u64, sum: &Images) -> u16 {
        let place = self.sums.len() as u16;
        self.slots[Self::slot(tag)] = tag << INDEX_BITS | u64::from(place);
        self.sums.push(*sum);
        place
    }
}
